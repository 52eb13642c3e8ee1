import { firstGroups, type Groups } from "../../desk/commands/patterns.ts";
import { onlyAsks, withoutManners, withoutOpening } from "../../desk/commands/read.ts";
import { wordsToSend } from "../../domain/quotes.ts";

// The ways to write the commands about issues.

/** With no `ticketId` it is for the ticket at hand. `tracker` is a name or a kind, as it was typed. */
export type TrackerCommand =
  | { name: "trackers" }
  | { name: "draft_issue"; ticketId: number | null; tracker: string | null; words: string }
  | { name: "link_issue"; ticketId: number | null; tracker: string | null; reference: string }
  | { name: "unlink_issue"; ticketId: number | null; key: string | null };

const TICKET = String.raw`(?:(?:ticket )?#?(?<ticket>\d{1,10})|(?:it|this|that)(?: one| ticket| bug)?)`;
const ISSUE = "(?:issue|bug(?: report)?)";
/** A key such as ENG-12 or acme/app#12, or an address. */
const REFERENCE = String.raw`[a-z][a-z\d_]*-\d+|[\w.-]+/[\w.-]+#\d+|https?://\S+`;
/** A bare number could be an account's or a ticket's, so it needs a word or a mark that says what it is. */
const NUMBERED = String.raw`#\d+|(?<=issue )\d+`;

function ticketIn({ ticket }: Groups): number | null {
  return ticket ? Number(ticket) : null;
}

function filingPatterns(tracker: string): string[] {
  const where = `(?: (?:in|on|to|with|into) (?:the )?(?:${tracker}|engineering|tracker))?`;
  const create = "(?:file|create|open|raise|log|make|report)";
  return [
    `file(?: (?:an? )?${ISSUE})?(?: (?:for |from |about )?${TICKET})?${where}`,
    `${create} (?:an? )?(?:new )?bug(?: report)?(?: (?:for|from|about|on) ${TICKET})?${where}`,
    `${create} (?:an? )?(?:new )?${ISSUE} (?:for|from) ${TICKET}${where}`,
    `${create} (?:an? )?(?:new )?${ISSUE} (?:in|on) ${tracker}(?: (?:for|from|about) ${TICKET})?`,
    `${create} (?:an? )?(?:new )?${tracker}(?: ${ISSUE}| ticket)?(?: (?:for|from|about|on) ${TICKET})?`,
    `(?:file|log|report) ${TICKET} as an? ${ISSUE}${where}`,
    `(?:send|push|pass|escalate|log|report)(?: ${TICKET})? (?:to|in|into|with) (?:${tracker}|engineering|eng|the engineers|the devs)`,
    `(?:send|push|pass|escalate)(?: ${TICKET})? to engineering (?:in|on|via) ${tracker}`,
  ];
}

/** `names` are those by which the policy's trackers can be called. */
export function readTrackerCommand(text: string, names: string[]): TrackerCommand | null {
  const tracker = `(?<tracker>${[...names, "linear", "jira", "github"].join("|")})`;
  const line = withoutManners(text);
  const patterns = filingPatterns(tracker);
  const filing =
    firstGroups(line, ...patterns) ??
    firstGroups(withoutOpening(text), ...patterns.map((pattern) => `${pattern} ?:(?<words>.+)`));
  if (filing)
    return {
      name: "draft_issue",
      ticketId: ticketIn(filing),
      tracker: filing.tracker ?? null,
      words: wordsToSend(filing.words ?? ""),
    };

  const issue = `(?:${tracker} )?(?:${ISSUE} )?(?<reference>${REFERENCE}|${NUMBERED})`;
  const link = firstGroups(
    line,
    `(?:link|attach)(?: ${TICKET})?(?: (?:to|with))? ${issue}`,
    `(?:link|attach) ${issue} (?:to|with) ${TICKET}`,
    `(?:${TICKET}(?: is|'s) )?(?:(?:the )?same(?: ${ISSUE})? as|an? (?:duplicate|dupe?) of|(?:already )?(?:tracked|filed|covered) (?:in|as|by)) (?<reference>${REFERENCE})`,
  );
  if (link && !onlyAsks(text))
    return {
      name: "link_issue",
      ticketId: ticketIn(link),
      tracker: link.tracker ?? null,
      reference: link.reference ?? "",
    };
  const unlink = firstGroups(
    line,
    `unlink(?: (?:the )?${ISSUE})?(?: (?:from )?${TICKET})?`,
    `unlink(?: ${TICKET})?(?: from)? ${issue}`,
    `unlink ${issue} from ${TICKET}`,
  );
  if (unlink && !onlyAsks(text)) {
    const key = unlink.reference?.replace(/^\d+$/, "#$&") ?? null;
    return { name: "unlink_issue", ticketId: ticketIn(unlink), key };
  }
  const lists = firstGroups(
    line,
    "(?:(?:show|list)(?: me)? )?(?:the )?(?:trackers?(?: status)?|(?:linked|tracker|engineering) issues)",
    "what (?:bugs|issues) are (?:we waiting (?:on|for)(?: engineering(?: (?:on|for))?)?|with engineering)",
    "what(?:'?s| is) (?:with|waiting (?:on|for)) engineering",
    `who(?:'?s| is) (?:affected by|waiting (?:on|for)) (?:${REFERENCE})`,
  );
  return lists && { name: "trackers" };
}
