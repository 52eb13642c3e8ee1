import type { Passage } from "../../src/domain/help.ts";
import { isStaff } from "../../src/domain/people.ts";
import { type Reply, say } from "../../src/domain/reply.ts";
import { head } from "../../src/domain/text.ts";
import type { TranscriptEntry } from "../../src/domain/transcript.ts";
import type { HelpSearch, LookUp } from "./findings.ts";
import { lookUp } from "./records/subject.ts";
import { type Route, requestFor, type TurnContext } from "./state.ts";

const QUERY_LENGTH = 1000;
const CARRIES_ON = /^(?:(?:what|how) about|and (?:for|on|in|with))\b/i;
const REFERS_BACK = /\b(?:it|that|this|them|those|there)\b(?<!\b(?:is|are) there)/i;
const FOLLOW_UP_WORDS = 12;
const WORDS_TO_STAND_ALONE = 8;
const QUESTION_WORD = /\b(?:how|where|what|when|which|can i|does|do you)\b/i;
const NEXT_QUESTION = new RegExp(
  `(?:\\?| and| also|, plus) (?:and |also,? )?(?=${QUESTION_WORD.source})`,
  "i",
);
const MOST_QUESTIONS = 3;
const HOW_TO = /\bhow (?:do|can|to|does)\b/i;

/** A problem that may have a fix in the pages, and that nobody has said is pressing. */
export function mayHaveFix(route: Route, { input }: TurnContext): boolean {
  const problem = requestFor(route, "report_problem");
  const wantsMore =
    route.urgent ||
    route.isChosen ||
    route.details.ticketIds.length > 0 ||
    requestFor(route, "human", "billing_dispute");
  return problem !== undefined && problem.topic !== "again" && !wantsMore && !isStaff(input.caller.person);
}

/** Also a how-to that reads like a request: "how do I change my plan?", "does my plan include SSO?". */
export function wantsHelp(route: Route, turn: TurnContext): boolean {
  if (route.isChosen) return false;
  const { text } = turn.input.content;
  const question = requestFor(route, "question", "report");
  const isTask = question && isStaff(turn.input.caller.person) && question.topic !== "general";
  const isHowTo =
    requestFor(route, "account_info", "change_plan", "update_contact", "ticket_status") &&
    !isStaff(turn.input.caller.person) &&
    route.details.claimedId === null &&
    (HOW_TO.test(text) || (route.details.otherWords.length > 0 && text.includes("?")));
  return Boolean((question && !isTask) || isHowTo || mayHaveFix(route, turn));
}

function wordCount(text: string): number {
  return text.split(/\s+/).length;
}

function isFollowUp(text: string): boolean {
  return wordCount(text) <= FOLLOW_UP_WORDS && (CARRIES_ON.test(text) || REFERS_BACK.test(text));
}

/** The passages that answer the questions, each once. */
export function answersIn(help: HelpSearch[]): Passage[] {
  const best = help.flatMap(({ confident, passages }) => (confident ? passages.slice(0, 1) : []));
  return [...new Map(best.map((passage) => [passage.text, passage])).values()];
}

async function search(query: string, { tools }: TurnContext): Promise<HelpSearch> {
  const found = await lookUp(tools, "search_help", { query: head(query, QUERY_LENGTH) });
  const { result } = found;
  return {
    lookUp: found,
    passages: result.success ? (result.data as Passage[]) : [],
    confident: result.success && result.confident === true,
  };
}

/**
 * One search for each question in the message. A follow-up is searched with the question that it follows, unless it is
 * long enough to find an answer by itself.
 */
export async function findHelp(
  history: TranscriptEntry[],
  turn: TurnContext,
): Promise<[HelpSearch, ...HelpSearch[]]> {
  const { content, caller } = turn.input;
  const { text } = content;
  const [first = text, ...others] = text.split(NEXT_QUESTION).filter((part) => QUESTION_WORD.test(part));
  const more = others.filter((question) => !REFERS_BACK.test(question)).slice(0, MOST_QUESTIONS - 1);
  if (more.length > 0)
    return Promise.all([search(first, turn), ...more.map((question) => search(question, turn))]);

  const before = history.findLast(
    (entry) => entry.wasGraphTurn && entry.sender === caller.person.id && !isFollowUp(entry.text),
  )?.text;
  if (before === undefined || !isFollowUp(text)) return [await search(text, turn)];
  const alone = wordCount(text) >= WORDS_TO_STAND_ALONE ? await search(text, turn) : null;
  return [alone?.confident ? alone : await search(`${text} ${before}`, turn)];
}

export function quote({ title, heading, text }: Passage, { line }: TurnContext): Reply {
  return [
    line("from_help", { page: heading && heading !== title ? `${title}: ${heading}` : title }),
    { type: "markdown", text },
  ];
}

export function sourceLines(passages: Passage[]): Reply {
  return passages.map(({ title, url, path }) =>
    url ? { type: "link", label: `Source: ${title}`, url } : say(`Source: ${title} (${path})`),
  );
}

/** The pages behind a model's answer: those that it names, and the best of each search that was sure. */
export function sourcesOf(prose: string, lookUps: LookUp[]): Passage[] {
  const searches = lookUps.flatMap(({ tool, result }) =>
    tool === "search_help" && result.success ? [result] : [],
  );
  const all = searches.flatMap(({ data }) => data as Passage[]);
  const named = all.filter(
    ({ title, url }) => prose.includes(title) || (url !== null && prose.includes(url)),
  );
  const best = searches.flatMap(({ confident, data }) => (confident ? (data as Passage[]).slice(0, 1) : []));
  return [...new Map([...best, ...named].map((passage) => [passage.path, passage])).values()];
}
