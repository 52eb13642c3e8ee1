import { firstGroups } from "../../desk/commands/patterns.ts";
import { withoutOpening } from "../../desk/commands/read.ts";
import { ID, OPEN, RESOLVE } from "./read.ts";

const ANNOUNCE_FORM = "“announce to tier enterprise: your words”, “to tag beta”, “to Acme” or “to all”";
const USAGE: [opening: string, form: string][] = [
  [`incident ${OPEN}|${OPEN} (?:an? )?(?:new )?incident`, "“incident open” and a title"],
  [`incident${ID} update|update (?:the )?incident`, "“incident update 1: your words”, with the colon"],
  [
    `incident ${RESOLVE}|${RESOLVE} (?:the )?incident`,
    "“incident resolve 1”, or “incident resolve 1: your words”",
  ],
  ["incident (?:un)?link", "“incident link 1 41 42”, with the incident's number first and then the tickets'"],
  [
    "re-?open (?:the )?incident|incident re-?open",
    "“incident open” and a title, since a resolved incident stays so",
  ],
  ["incident rename", "“incident rename 1: the new title”"],
  ["announce|broadcast (?:to|for)", ANNOUNCE_FORM],
];

/** For words that begin as one of these commands does. */
export function usageFor(text: string): string | null {
  const [, form] = USAGE.find(([opening]) => firstGroups(withoutOpening(text), `(?:${opening})\\b.*`)) ?? [];
  return form ? `I couldn't read that as a command, so I've sent and changed nothing. Write ${form}.` : null;
}

export const INCIDENT_HELP = `When many customers have one problem, a lead can answer them all at once:
• incident open TITLE
• incident link 1 41 42 (the incident's number, and then the tickets')
• incident update 1: your words (you see who gets them, and press Send)
• incident resolve 1
“incidents” lists them. I've changed nothing.`;

export const ANNOUNCE_HELP = `I've sent nothing. Write ${ANNOUNCE_FORM}, and I'll show you who would get it.`;

export const LINK_HELP =
  "I've changed nothing. “link 41 to the incident” puts a ticket in, and “unlink 41 from the incident” takes it out. Under its card, leave out the number.";
