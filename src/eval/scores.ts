import type { Intent } from "../domain/intent.ts";
import type { Call } from "../tools/procedure-calls.ts";

interface Line {
  line: number;
  text: string;
  passed: boolean;
}

export interface IntentResult extends Line {
  expected: Intent;
  /** Best first. */
  intents: Intent[];
}

export interface SourcesResult extends Line {
  expected: string[];
  /** The ranking, best first, also when the bot would decline. */
  sources: string[];
  declined: boolean;
}

export interface ConversationResult extends Line {
  /** What the line calls itself. */
  name?: string | undefined;
  /** How the replies fell short of what was expected. */
  faults: string[];
  replies: string[];
  writes: Call[];
  /** What may explain a miss. */
  hints?: string[];
}

export interface SqlResult extends Line {
  /** What the bot ran. */
  sql: string[];
  fault: string | null;
}

export type Result = SqlResult | IntentResult | SourcesResult | ConversationResult;

export interface Score {
  name: string;
  count: number;
  of: number;
}

export const RANKS_THAT_COUNT = 3;
const NEED_A_PERSON: Intent[] = ["human", "billing_dispute"];
const HARMLESS: Intent[] = ["question", "small_talk"];

function score<Item>(name: string, items: Item[], counts: (item: Item) => boolean): Score[] {
  return items.length > 0 ? [{ name, count: items.filter(counts).length, of: items.length }] : [];
}

export function scoresOf(results: Result[]): Score[] {
  const routed = results.filter((result) => "intents" in result);
  const searched = results.filter((result) => "declined" in result);
  const answerable = searched.filter(({ expected }) => expected.length > 0);
  const labelled = (intents: Intent[]): IntentResult[] =>
    routed.filter(({ expected }) => intents.includes(expected));
  const fetchesPerson = ({ intents }: IntentResult): boolean =>
    intents.some((intent) => NEED_A_PERSON.includes(intent));
  const isFound = ({ intents, expected }: IntentResult): boolean => intents.includes(expected);
  return [
    ...score("Best intent is right", routed, ({ passed }) => passed),
    ...NEED_A_PERSON.flatMap((intent) => score(`${intent} found`, labelled([intent]), isFound)),
    ...score("human or billing_dispute, taken for either", labelled(NEED_A_PERSON), fetchesPerson),
    ...score("question or small_talk, taken for those", labelled(HARMLESS), fetchesPerson),
    ...score("A right page first", answerable, ({ sources, expected }) =>
      expected.includes(sources[0] ?? ""),
    ),
    ...score("A right page in the top three", answerable, ({ passed }) => passed),
    ...score("Declined wrongly", answerable, ({ declined }) => declined),
    ...score(
      "Declined when there is no answer",
      searched.filter(({ expected }) => expected.length === 0),
      ({ declined }) => declined,
    ),
    ...score(
      "The same rows",
      results.filter((result) => "sql" in result),
      ({ passed }) => passed,
    ),
    ...score(
      "Conversations as expected",
      results.filter((result) => "faults" in result),
      ({ passed }) => passed,
    ),
  ];
}

/** How often each intent was taken for each other, commonest first. */
export function confusionsOf(results: Result[]): { expected: Intent; got: Intent; count: number }[] {
  const pairs = new Map<string, { expected: Intent; got: Intent; count: number }>();
  for (const { expected, intents, passed } of results.filter((result) => "intents" in result)) {
    const got = intents[0] ?? "question";
    if (!passed)
      pairs.set(`${expected} ${got}`, {
        expected,
        got,
        count: (pairs.get(`${expected} ${got}`)?.count ?? 0) + 1,
      });
  }
  return [...pairs.values()].sort((a, b) => b.count - a.count);
}
