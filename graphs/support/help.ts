import type { Found, Passage } from "../../src/domain/help.ts";
import { isStaff } from "../../src/domain/people.ts";
import { type Reply, say } from "../../src/domain/reply.ts";
import { head } from "../../src/domain/text.ts";
import type { Memory } from "./memory.ts";
import { lookUp } from "./records/subject.ts";
import { type LookUp, type Route, requestFor, type TurnContext } from "./state.ts";

const QUERY_LENGTH = 1000;
const FOLLOW_UP = /^(?:and|also|but|(?:what|how) about)\b|\b(?:it|that|this|them|those|there)\b/i;
const FOLLOW_UP_WORDS = 12;
const ASKS = /\bhow (?:do|can|to|does)\b|\?/i;

export interface Help extends Found {
  lookUp: LookUp;
}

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
  const question = requestFor(route, "question", "report");
  const isTask = question && isStaff(turn.input.caller.person) && question.topic !== "general";
  const isHowTo =
    requestFor(route, "account_info", "change_plan", "update_contact", "ticket_status") &&
    !isStaff(turn.input.caller.person) &&
    route.details.claimedId === null &&
    route.details.otherWords.length > 0 &&
    ASKS.test(turn.input.content.text);
  return Boolean((question && !isTask) || isHowTo || mayHaveFix(route, turn));
}

async function search(query: string, { tools }: TurnContext): Promise<Help> {
  const found = await lookUp(tools, "search_help", { query: head(query, QUERY_LENGTH) });
  const { result } = found;
  return {
    lookUp: found,
    passages: result.success ? (result.data as Passage[]) : [],
    confident: result.success && result.confident === true,
  };
}

/** A short follow-up that finds nothing alone is searched again with the question before it. */
export async function findHelp({ history }: Memory, turn: TurnContext): Promise<Help> {
  const { text } = turn.input.content;
  const alone = await search(text, turn);
  const before = history.findLast(({ by }) => by === turn.input.caller.person.name)?.text;
  const isFollowUp =
    before !== undefined && FOLLOW_UP.test(text) && text.split(/\s+/).length <= FOLLOW_UP_WORDS;
  return alone.confident || !isFollowUp ? alone : search(`${text} ${before}`, turn);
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

/** The pages behind a model's answer: those that it names, or else the best of a search that was sure. */
export function sourcesOf(prose: string, lookUps: LookUp[]): Passage[] {
  const searches = lookUps.flatMap(({ tool, result }) =>
    tool === "search_help" && result.success ? [result] : [],
  );
  const all = searches.flatMap(({ data }) => data as Passage[]);
  const named = all.filter(
    ({ title, url }) => prose.includes(title) || (url !== null && prose.includes(url)),
  );
  const best =
    (searches.findLast(({ confident }) => confident)?.data as Passage[] | undefined)?.slice(0, 1) ?? [];
  return [...new Map([...best, ...named].map((passage) => [passage.path, passage])).values()];
}
