import type { Action } from "../domain/message.ts";
import type { Mode } from "../domain/modes.ts";

/** Something that is typed to the desk, in its exact form. Anything else is for the graph. */
export type Command =
  /** With no ticket, it is for the escalation of the thread that it is typed in. */
  | { name: "escalation"; action: Action; ticketId: number | null; text: string }
  | { name: "assign"; ticketId: number }
  | { name: "approval"; id: string; approves: boolean }
  | { name: "approvals" }
  | { name: "console" }
  | { name: "mode"; mode: Mode }
  | { name: "pause"; paused: boolean };

const TICKET = String.raw`(?: (?:ticket )?#?(\d{1,10})| (?:it|this|my ticket|the ticket|this ticket))?`;
const REPLY = /^reply(?: #?(\d{1,10}))? ?:(.*)$/is;

const VERBS: Record<string, Action> = {
  claim: "claim",
  resolve: "resolve",
  close: "resolve",
  "hand back": "hand_back",
  reopen: "reopen",
};

const FORMS: [form: string, read: (first: string, second: string) => Command][] = [
  [
    `(${Object.keys(VERBS).join("|")})${TICKET}`,
    (verb, ticket) => ({
      name: "escalation",
      action: VERBS[verb] ?? "claim",
      ticketId: ticket ? Number(ticket) : null,
      text: "",
    }),
  ],
  [
    String.raw`assign (?:ticket )?#?(\d{1,10}) to (?:me|myself)`,
    (ticket) => ({ name: "assign", ticketId: Number(ticket) }),
  ],
  [
    String.raw`(approve|decline) #?(\d{1,10})`,
    (verb, id) => ({ name: "approval", id, approves: verb === "approve" }),
  ],
  ["(?:show |list )?(?:pending )?approvals", () => ({ name: "approvals" })],
  ["(?:open |sign in to |log in to )?(?:the )?console(?: link)?", () => ({ name: "console" })],
  [
    "(?:set )?(?:this |the )?(?:channel(?: mode)?|mode):? (?:to )?(auto|mention|draft|off)(?: mode)?",
    (mode) => ({ name: "mode", mode: mode as Mode }),
  ],
  [
    "(pause|resume|unpause)(?: (?:the bot|answering|all answering|everything))?",
    (verb) => ({ name: "pause", paused: verb === "pause" }),
  ],
];

const PATTERNS = FORMS.map(
  ([form, read]) => [new RegExp(`^(?:please )?${form}(?:,? please)?[.!]?$`), read] as const,
);

export function isReplyCommand(text: string): boolean {
  return REPLY.test(text.trim());
}

export function readCommand(text: string): Command | null {
  const [isReply, ticket, words = ""] = REPLY.exec(text) ?? [];
  if (isReply)
    return {
      name: "escalation",
      action: "reply",
      ticketId: ticket ? Number(ticket) : null,
      text: words.trim(),
    };
  const typed = text.toLowerCase().replace(/\s+/g, " ");
  for (const [pattern, read] of PATTERNS) {
    const [matched, first = "", second = ""] = pattern.exec(typed) ?? [];
    if (matched) return read(first, second);
  }
  return null;
}
