import type { Mode } from "../../domain/modes.ts";
import type { WaitingOn } from "../../domain/records.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../infra/time.ts";
import type { Addressing } from "../../tickets/recipients.ts";

/** What can be done to a ticket by a button, in words, or in the console. */
export type TicketAction =
  | { name: "claim" | "assign" | "resolve" | "hand_back" | "reopen" | "rate_good" | "rate_bad" }
  | { name: "reply"; text: string; to: Addressing }
  | { name: "link_customer"; text: string; participantId: string | null }
  | { name: "waiting"; waitingOn: Exclude<WaitingOn, "snoozed"> }
  | { name: "snooze"; forMs: number };

/** With no number, it is for the ticket of the card or conversation that it is typed in. */
export type TypedTicketAction = TicketAction & { ticketId: number | null };

/** Something that is typed to the desk, in its exact form. Anything else is for the graph. */
export type Command =
  | TypedTicketAction
  | { name: "approval"; id: string; approves: boolean }
  | { name: "approvals" }
  | { name: "console" }
  | { name: "mode"; mode: Mode }
  | { name: "pause"; paused: boolean };

const TICKET = String.raw`(?: (?:ticket )?#?(\d{1,10})| (?:it|this|my ticket|the ticket|this ticket))?`;
/** "Reply to this: …" names nobody, and so stays private talk. */
const REPLY =
  /^reply(?: (?:to )?(?:ticket )?#?(\d{1,10}))?(?: to (?!this\b|that\b)([^:\n]{1,80}?))? ?:(.*)$/is;
/** As in "*reply:* Hello". */
const BOLD_OPENING = /^([*_]+)([^*_\n]+)\1/;
const VERBS = {
  claim: "claim",
  resolve: "resolve",
  close: "resolve",
  "hand back": "hand_back",
  reopen: "reopen",
} as const;
const TURNS = {
  us: "us",
  customer: "customer",
  "someone else": "third_party",
  "third party": "third_party",
} as const;
const UNITS_MS = { m: MINUTE_MS, h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS };

function numberIn(digits: string | undefined): number | null {
  return digits ? Number(digits) : null;
}

const FORMS: [form: string, read: (groups: string[]) => Command][] = [
  [
    `(${Object.keys(VERBS).join("|")})${TICKET}`,
    ([verb, ticket]) => ({ name: VERBS[verb as keyof typeof VERBS], ticketId: numberIn(ticket) }),
  ],
  [`assign${TICKET} to (?:me|myself)`, ([ticket]) => ({ name: "assign", ticketId: numberIn(ticket) })],
  [
    `waiting${TICKET} (?:on|for) (?:the |a )?(${Object.keys(TURNS).join("|")})`,
    ([ticket, turn]) => ({
      name: "waiting",
      waitingOn: TURNS[turn as keyof typeof TURNS],
      ticketId: numberIn(ticket),
    }),
  ],
  [
    String.raw`snooze${TICKET} (?:for )?(\d{1,4}) ?(m|min|minutes?|h|hours?|d|days?|w|weeks?)`,
    ([ticket, count, unit = ""]) => ({
      name: "snooze",
      forMs: Number(count) * UNITS_MS[unit.charAt(0) as keyof typeof UNITS_MS],
      ticketId: numberIn(ticket),
    }),
  ],
  [
    String.raw`(approve|decline) #?(\d{1,10})`,
    ([verb, id = ""]) => ({ name: "approval", id, approves: verb === "approve" }),
  ],
  ["(?:show |list )?(?:pending )?approvals", () => ({ name: "approvals" })],
  ["(?:open |sign in to |log in to )?(?:the )?console(?: link)?", () => ({ name: "console" })],
  [
    "(?:set )?(?:this |the )?(?:channel(?: mode)?|mode):? (?:to )?(auto|mention|draft|off)(?: mode)?",
    ([mode]) => ({ name: "mode", mode: mode as Mode }),
  ],
  [
    "(pause|resume|unpause)(?: (?:the bot|answering|all answering|everything))?",
    ([verb]) => ({ name: "pause", paused: verb === "pause" }),
  ],
];

const PATTERNS = FORMS.map(
  ([form, read]) => [new RegExp(`^(?:please |pls )?${form}(?:,? (?:please|pls))?[.!]?$`), read] as const,
);

export function readCommand(text: string): Command | null {
  const [isReply, ticket, name, words = ""] = REPLY.exec(text.trim().replace(BOLD_OPENING, "$2")) ?? [];
  if (isReply)
    return { name: "reply", ticketId: numberIn(ticket), text: words.trim(), to: name ? { name } : null };
  const typed = text.toLowerCase().replace(/\s+/g, " ");
  for (const [pattern, read] of PATTERNS) {
    const match = pattern.exec(typed);
    if (match) return read(match.slice(1));
  }
  return null;
}
