import { markdownAfter } from "../../domain/formatting.ts";
import type { Content } from "../../domain/message.ts";
import {
  fromFirstOwnLine,
  ownWords,
  startsWithQuotation,
  unreadParts,
  withoutPreviews,
  wordsToSend,
} from "../../domain/quotes.ts";
import { LONGEST_COMMAND, withOpeningMended, withoutAsides } from "./asides.ts";
import type { Command, Form, TypedTicketAction } from "./command.ts";
import { DESK_FORMS } from "./desk-forms.ts";
import { NOTE_FORM, TICKET_FORMS } from "./ticket-forms.ts";

/** "Reply to this: …" names nobody, and so stays private talk. */
const REPLY =
  /^reply(?: (?:to )?(?:ticket )?#?(\d{1,10}))?(?: to (?!this\b|that\b)([^:\n]{1,80}?))? ?:(.*)$/is;
/** Neither "decline 2 :wave:" nor "decline 2:30" gives a reason. */
const DECLINE = /^decline #?(\d{1,10})(?::(?!\d)| :(?=\s))(.*)$/is;
const UP_TO_THE_WORDS = /^.*?reply[^:]*:/is;
/** As in "*reply:* Hello", or a command that was copied with its backticks. */
const MARKED_OPENING = /^([*_`]+)([^*_`\n]+)\1/;
const POLITE_OPENING =
  /^(?:(?:hey|hi|ok|okay|so|also|and|just|now|actually|please|pls|plz|kindly|(?:can|could|would|will) (?:you|u|we)|(?:we|you) can|let'?s|go ahead and|i(?:'d like| want| need)(?: you)? to)[,!]? ){1,5}/i;
const POLITE_CLOSING =
  /(?:[,.!?]? (?:please|pls|plz|thanks|thank you|thx|ta|cheers|for me|for now|instead)){0,3} ?[.!?]{0,3}$/i;
const NUMBER_FIRST =
  /^(?:ticket )?#?(\d{1,10})[:,]? (assign|priority|prio|note|tag|untag|snooze|merge|resolve|close|claim|reopen)(?:s\b|\b)/i;
const ASKS_A_FAVOUR = /\b(?:(?:can|could|would|will) (?:you|u|we)|please|pls)\b/i;
const ONLY_SHOW: Command["name"][] = ["help", "queue", "team", "approvals", "autonomy", "console"];

function compile([patterns, read]: Form): [RegExp[], Form[1]] {
  return [patterns.map((pattern) => new RegExp(`^(?:${pattern})$`, "isu")), read];
}

const NOTES = [compile(NOTE_FORM)];
const OTHERS = [...DESK_FORMS, ...TICKET_FORMS].map(compile);

function firstMatch(forms: typeof OTHERS, text: string): Command | null {
  for (const [patterns, read] of forms) {
    for (const pattern of patterns) {
      const match = pattern.exec(text);
      const command = match && read(match.groups ?? {});
      if (command) return command;
    }
  }
  return null;
}

/** A quotation that it begins with is no part of a command. */
function withoutMarks(text: string): string {
  return withOpeningMended(fromFirstOwnLine(text).trim()).replace(MARKED_OPENING, "$2");
}

/** The message from its first telling word on. */
export function withoutOpening(text: string): string {
  return withoutMarks(text).replace(POLITE_OPENING, "");
}

/** On one line, with no "please" or "thanks" at either end. */
export function withoutManners(text: string): string {
  return withoutOpening(text).replace(/\s+/g, " ").replaceAll("’", "'").replace(POLITE_CLOSING, "");
}

/** "41 is resolved?" asks whether it is. */
export function onlyAsks(text: string): boolean {
  return /\?\W*$/.test(text) && !ASKS_A_FAVOUR.test(text);
}

export function readCommand(text: string): Command | null {
  const [isReply, ticket, name, words = ""] = REPLY.exec(withoutMarks(text)) ?? [];
  if (isReply)
    return {
      name: "reply",
      ticketId: ticket ? Number(ticket) : null,
      text: wordsToSend(words),
      to: name ? { name } : null,
    };
  const [, id, why = ""] = DECLINE.exec(withoutOpening(text)) ?? [];
  if (id) {
    const reason = wordsToSend(why);
    return { name: "approval", id, approves: false, ...(reason ? { reason } : { saysMore: true }) };
  }
  // "41 tag billing" is "tag 41 billing".
  const verbFirst = (words: string): string => withoutOpening(words).replace(NUMBER_FIRST, "$2 $1");
  const note = firstMatch(NOTES, verbFirst(text));
  const own = withoutAsides(ownWords(text));
  const asked = verbFirst(own);
  if (note || asked.length > LONGEST_COMMAND) return note;
  const command = firstMatch(OTHERS, withoutAsides(withoutManners(asked)));
  return command && onlyAsks(own) && !ONLY_SHOW.includes(command.name) ? null : command;
}

/** Adds what a command takes from its message besides the words. */
export function completed(
  command: TypedTicketAction,
  { text, markdown, mentions }: Content,
): TypedTicketAction {
  if (command.name === "assign_to") return { ...command, mentions };
  if (command.name !== "reply") return command;
  // Its text is what is recorded, so it comes from whatever is sent.
  const formatted = markdown ? markdownAfter(UP_TO_THE_WORDS, markdown) : null;
  const sent = formatted ?? { text: command.text, markdown: null };
  const unread = unreadParts(withoutPreviews(text)).filter((part) => !unreadParts(sent.text).includes(part));
  return { ...command, ...sent, unread, followsQuotation: startsWithQuotation(text) };
}

/** First words that are seldom said but to the desk. */
const DESK_WORD =
  /^(?:please |pls )?(?:reply|claim|resolve|close|hand back|reopen|assign|unassign|priority|tag|untag|snooze|unsnooze|merge|dismiss|queue|approve|decline|approvals|console|mode|pause|resume|waiting(?: #?\d|$| on (?:us|the customer|someone else|engineering))|note(?: #?\d+)?:)/i;

/** Whether the words are a command whoever they are said to. "I'll take this" is one only when it is said to the bot. */
export function isExactCommand(text: string): boolean {
  return DESK_WORD.test(withoutAsides(withoutMarks(text))) && readCommand(text) !== null;
}
