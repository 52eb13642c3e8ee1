import type { LeadsDecision } from "../../domain/approvals.ts";
import { isSlipFor } from "../../domain/slips.ts";
import { withoutOpening } from "./read.ts";

/** By first word, the right form of each command. */
const USAGE: Record<string, string> = {
  reply: "“reply {ticket}: your words”, with the colon",
  claim: "“claim {ticket}”",
  "hand back": "“hand back {ticket}”",
  assign: "“assign {ticket} to @name”, “to me” or “to nobody”",
  priority: "“priority {ticket} low”, “medium” or “high”",
  note: "“note {ticket}: your words”",
  tag: "“tag {ticket} billing, refund”, or “untag {ticket} billing”",
  resolve: "“resolve {ticket}”, for one ticket at a time",
  reopen: "“reopen {ticket}”",
  waiting: "“waiting {ticket} on us”, “on the customer” or “on someone else”",
  snooze: "“snooze {ticket} 2d” or “snooze {ticket} until Tuesday”",
  merge: "“merge {ticket} into 40”, which closes the first and keeps the second",
  dismiss: "“dismiss {ticket}”",
};

/** Words that people type for a command's first. */
const SPELLINGS: Record<string, string> = {
  "replay:": "reply",
  close: "resolve",
  handback: "hand back",
  unsnooze: "waiting",
  reassign: "assign",
  unassign: "assign",
  prio: "priority",
  prioritise: "priority",
  prioritize: "priority",
  deprioritise: "priority",
  deprioritize: "priority",
  untag: "tag",
  label: "tag",
};

/** No question or report begins with one of these, so with no ticket in sight they still mean a command. */
const ONLY_COMMANDS = ["assign", "snooze", "merge", "tag"];
/** Shorter words, and "reply", are one slip from too many others. */
const CORRECTED = ["assign", "priority", "snooze", "merge", "resolve", "reopen", "claim"];
/** As in a reply, "to this" or "to that" makes it talk. */
const OPENING =
  /^(hand back|replay:|\p{L}+)(?!\p{L})(?! to (?:this|that)\b)(?: (?:to |on |of )?(?:ticket )?#?(\d{1,10})\b)?/u;
const EXAMPLE_TICKET = 41;

/** Words that begin as a command on a ticket does. */
export interface AttemptedCommand {
  verb: string;
  ticketId: number | null;
  /** They can be nothing else, also with no ticket in sight. */
  isUnmistakable: boolean;
}

function verbOf(word: string, hasNumber: boolean): string | undefined {
  if (Object.hasOwn(USAGE, word)) return word;
  if (Object.hasOwn(SPELLINGS, word)) return SPELLINGS[word];
  return hasNumber ? CORRECTED.find((verb) => isSlipFor(verb, word)) : undefined;
}

export function attemptedCommand(text: string): AttemptedCommand | null {
  const [, word, number] = OPENING.exec(withoutOpening(text).toLowerCase()) ?? [];
  const verb = word && verbOf(word, number !== undefined);
  if (!verb) return null;
  return { verb, ticketId: number ? Number(number) : null, isUnmistakable: ONLY_COMMANDS.includes(verb) };
}

/** What to tell someone whose words are not quite that command. */
export function usageOf(verb: string, ticketId: number | null): string {
  const form = USAGE[verb]?.replaceAll("{ticket}", String(ticketId ?? EXAMPLE_TICKET));
  return `I couldn't read that as a command, so I've sent and changed nothing. Write ${form}. “help” lists the commands.`;
}

export function usageOfDecision({ id, approves }: LeadsDecision): string {
  return approves
    ? `I can't pass on more words, so I've decided nothing. Write “approve ${id}” alone.`
    : `I've decided nothing. Write “decline ${id}” alone, or “decline ${id}: your reason”, with the colon. The asker will read the reason.`;
}

export const HELP = `On a ticket. Under its card, you can leave out the number and the mention.
• reply 41: your words (the customer gets them)
• note 41: your words (only staff see them)
• claim 41 · assign 41 to @name · hand back 41
• priority 41 low, medium or high
• tag 41 billing · untag 41 billing
• waiting 41 (on the customer) · waiting 41 on us · waiting 41 on engineering
• snooze 41 2d · snooze 41 until Tuesday · unsnooze 41
• merge 41 into 40 · escalate ticket 41
• resolve 41 · reopen 41 · dismiss 41 (not a request)

Engineering
• file 41 (you see the issue's text first) · link 41 to ENG-12 · unlink 41 · trackers

The desk
• queue · my queue · queue unassigned · queue billing (a tag)
• away · away until Monday · back · team (who is away or on call)
• incidents · incident 1 · approvals · autonomy (the topics that I answer without a draft) · console

Accounts
• owner of Acme is @name · add domain acme.com to Acme
• add contact Dana Lee dana@acme.com to Acme · tag account Acme: beta
• remember: Acme is self-hosted (only staff see it) · what do you remember about Acme? · my findings

For leads
• approve 7 · decline 7 · decline 7: your reason (the asker reads it)
• link this channel to Acme · mode auto, mention, draft or off · mode draft everywhere · pause · resume
• incident open TITLE · incident link 1 41 42 · incident unlink 1 41 · incident rename 1: TITLE
• incident update 1: your words · incident resolve 1 · announce to tier enterprise: your words (each shows a preview first)
• grant topic 3 · withdraw topic 3
• correct: the right answer · save answer (your last reply) · gaps · saved answers · delete answer 3

You can also ask me about tickets, customers and reports in your own words.`;
