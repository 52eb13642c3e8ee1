import type { Priority, WaitingOn } from "../../domain/records.ts";
import type { Form, TicketAction } from "./command.ts";
import type { Groups } from "./patterns.ts";
import { isTime, readLength } from "./times.ts";

// The ways to write each command on a ticket. The first form that fits the whole message is taken.

const NUMBER = String.raw`(?:(?:ticket|case|issue) )?(?:no\.? |number )?#?(?<ticket>\d{1,10})`;
const THIS_ONE = "(?:it|this|that)(?: one| ticket)?|(?:my|the) ticket";
/** A ticket, by its number or as the one at hand. */
const TICKET = `(?:${NUMBER}|${THIS_ONE})`;
const MAYBE_TICKET = `(?: ${TICKET})?`;
const OF_TICKET = `(?: (?:of |on |for |to )?${TICKET})?`;
const OTHER_TICKET = String.raw`(?:(?:ticket|case|issue) )?#?(?<other>\d{1,10})`;
const IS = "(?: is|'s)";
const SET_TO = "(?: ?(?::|=|->|→) ?| to | is | as | at | should be | )";
/** A mention, an address, or a name of up to four words. */
export const PERSON = String.raw`(?<who>@?\p{L}[^\s,]*(?: \p{L}[^\s,]*){0,3}?)`;
const NO_PERSON = new RegExp(`^(?:${THIS_ONE}|to|(?:my|an?|the) .*)$`, "i");
/** As in "tag 41", "tag is wrong" and "tag billing and resolve it". */
const NO_TAGS = new RegExp(`^${TICKET}$|^(?:is|was|should|looks|seems) | (?:it|this|that)$`, "i");
const TAGS = String.raw`(?<tags>[^\s,]+(?:(?:,? |,)[^\s,]+){0,11}?)`;
const DUPLICATE = "(?:(?:an? )?(?:duplicate|dupe?|copy) of|(?:the )?same (?:issue |problem |thing )?as)";

const PRIORITY_WORDS: Record<string, Priority> = {
  low: "low",
  lowest: "low",
  minor: "low",
  p3: "low",
  p4: "low",
  medium: "medium",
  med: "medium",
  normal: "medium",
  p2: "medium",
  high: "high",
  highest: "high",
  top: "high",
  urgent: "high",
  critical: "high",
  p0: "high",
  p1: "high",
};
const PRIORITY_OF_WORD = new Map(Object.entries(PRIORITY_WORDS));
const LEVEL = `(?<priority>${Object.keys(PRIORITY_WORDS).join("|")})`;
const PRIORITY = "(?:priority|prio|pri)";
const CHANGE =
  "(?:set|make|mark|change|bump|raise|increase|lower|drop|move|put|downgrade|upgrade|update|flag)";

export function priorityMeant(word: string): Priority | undefined {
  return PRIORITY_OF_WORD.get(word.trim().toLowerCase());
}

const TURNS: [RegExp, Exclude<WaitingOn, "snoozed">][] = [
  [/^(?:us|me|our (?:side|end|team)|support)$/i, "us"],
  [/^(?:customer|client|user|requester|asker|them|their|her|him|reply|response|answer)\b/i, "customer"],
  [/^(?:someone else|(?:third|3rd).party)$/i, "third_party"],
];

function form(patterns: string[], read: (groups: Groups) => TicketAction | null): Form {
  return [
    patterns,
    (groups) => {
      const action = read(groups);
      return action && { ...action, ticketId: groups.ticket ? Number(groups.ticket) : null };
    },
  ];
}

export function assigning(who: string): TicketAction {
  if (/^(?:me|myself)$/i.test(who)) return { name: "assign" };
  return /^(?:nobody|no[ -]?one|none)$/i.test(who) ? { name: "unassign" } : { name: "assign_to", who };
}

function waiting({ who }: Groups): TicketAction {
  const waitingOn = who ? TURNS.find(([words]) => words.test(who))?.[1] : "customer";
  return waitingOn ? { name: "waiting", waitingOn } : { name: "waiting_for", who: who ?? "" };
}

function snoozing({ until = "" }: Groups): TicketAction | null {
  const forMs = readLength(until);
  if (forMs !== null) return { name: "snooze", forMs };
  return isTime(until) ? { name: "snooze_until", until } : null;
}

const SNOOZE = "(?:snooze|park|postpone|defer|hold|hide|remind me(?: about| of)?|put off|bring back)";
const AFTER_AMOUNT =
  "(?:[mhdw]|mins?|hrs?|wks?|(?:minute|hour|day|week|month)s?|[ap]m)\\b|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec";
const UNTIL = "(?:for |until |till? |to )?(?<until>.{1,40})";
const WAITING_ON = `(?: (?:on|for|to hear (?:back )?from) (?:the |an? )?${PERSON})?`;
const DONE = "(?:resolved|solved|done|closed|fixed|sorted|completed?)";

export const TICKET_FORMS: Form[] = [
  form(
    [
      `(?:claim)${MAYBE_TICKET}`,
      `(?:(?:i'?ll|i will|i can|let me) )?(?:take|grab|handle|pick up) ${TICKET}`,
      `(?:i'?m )?(?:taking|grabbing|claiming|picking up|on) ${TICKET}`,
      `mine(?: ${NUMBER})?`,
      `i(?:'ve| have)? got ${TICKET}`,
      `${TICKET}${IS} mine`,
    ],
    () => ({ name: "claim" }),
  ),
  form(
    [
      `(?:resolve|close|solve)(?: out)?${MAYBE_TICKET}(?: out)?`,
      `(?:mark|set|close)${MAYBE_TICKET}(?: as| to)? ${DONE}`,
      `(?:${TICKET}(?:${IS}| can be)? |all )?${DONE}(?:,? (?:so |you can )?close it(?: out)?)?`,
    ],
    () => ({ name: "resolve" }),
  ),
  form([`hand ?back${MAYBE_TICKET}`, `(?:hand|give) ${TICKET} back(?: to the bot)?`], () => ({
    name: "hand_back",
  })),
  form([`re-?open${MAYBE_TICKET}`, `open ${TICKET} (?:back up|again)`], () => ({ name: "reopen" })),
  form(
    [`dismiss${MAYBE_TICKET}`, `not a request${MAYBE_TICKET}`, `${TICKET}(?:${IS} not| isn't) a request`],
    () => ({ name: "dismiss" }),
  ),
  form(
    [
      `(?:merge|combine|fold)${MAYBE_TICKET} (?:into|in to|in|with|to|and|->) ${OTHER_TICKET}`,
      `(?:${TICKET}${IS}? )?${DUPLICATE} ${OTHER_TICKET}(?:,? (?:so |please )?(?:merge|combine)(?: it| them)?)?`,
      `(?:close|mark)${MAYBE_TICKET} as ${DUPLICATE} ${OTHER_TICKET}`,
    ],
    ({ other }) => ({ name: "merge", intoId: Number(other) }),
  ),
  form(
    [
      `(?:${CHANGE} (?:the |its )?)?${PRIORITY}${OF_TICKET}${SET_TO}${LEVEL}`,
      `(?:${CHANGE} (?:the )?)?${PRIORITY}${SET_TO}${LEVEL}${OF_TICKET}`,
      `${CHANGE} ${TICKET}(?:'s)?(?: ${PRIORITY})?(?: up| down)?(?: to| as| at)?(?: an?)? ${LEVEL}(?:[ -]${PRIORITY})?`,
      `${CHANGE}(?: to| as)? ${LEVEL}(?:[ -]${PRIORITY})?`,
      `${TICKET}(?:'s)? ${PRIORITY}${SET_TO}${LEVEL}`,
      `${TICKET}(?:${IS}| should be| can be)?(?: an?)? ${LEVEL}(?:[ -]${PRIORITY})?`,
      `(?!top \\d)${LEVEL}(?:[ -]${PRIORITY})?(?: (?:for |on )?${TICKET})?`,
      `${TICKET} (?:isn't|is not|is) \\p{L}+, ${CHANGE} it(?: up| down)? to ${LEVEL}(?:[ -]${PRIORITY})?`,
    ],
    ({ priority = "" }) => ({ name: "priority", priority }),
  ),
  form([`un-?assign(?: me from)?${MAYBE_TICKET}`, `unclaim${MAYBE_TICKET}`], () => ({ name: "unassign" })),
  form([`(?:un-?snooze|wake(?: up)?)${MAYBE_TICKET}(?: up)?`], () => ({ name: "unsnooze" })),
  form(
    [
      `(?:we(?:'re| are) )?(?:waiting|pending)${WAITING_ON} (?:for|on) ${NUMBER}`,
      `(?:waiting|pending)${MAYBE_TICKET}${WAITING_ON}`,
      `(?:pending|awaiting) (?:the |an? )?${PERSON}`,
      `(?:mark|set|move|put)${MAYBE_TICKET}(?: as| to| on)? (?:waiting|pending)${WAITING_ON}`,
      `(?:${TICKET}${IS}?|we(?:'re| are)) (?:waiting|pending|blocked)${WAITING_ON}`,
    ],

    waiting,
  ),
  // A number is a ticket's unless a unit or a month follows it, as in "snooze 3 days".
  form([`${SNOOZE} (?!\\d+ (?!${AFTER_AMOUNT}))${UNTIL}`], snoozing),
  form(
    [`${SNOOZE} ${TICKET} ${UNTIL}`, `(?:put|bring|push) ${TICKET} (?:off|back|on hold) ${UNTIL}`],
    snoozing,
  ),
  form(
    [
      `untag ${TICKET} ${TAGS}`,
      `take (?:the )?${TAGS} (?:tag|label) off(?: (?:of )?${TICKET})?`,
      `untag ${TAGS}(?: from ${TICKET})?`,
      `(?:remove|drop|delete) (?:the )?(?:tags?|labels?) ${TAGS}(?: (?:from|on) ${TICKET})?`,
      `(?:remove|drop|delete) (?:the )?${TAGS} (?:tags?|labels?)(?: (?:from|on) ${TICKET})?`,
    ],
    ({ tags = "" }) => ({ name: "untag", tags }),
  ),
  form(
    [
      `(?:tag|label) ${TICKET}:?(?: as| with)? ${TAGS}`,
      `(?:file|categori[sz]e|classify) ${TICKET} (?:under|as) ${TAGS}`,
      `(?:(?:add|put) (?:the |an? )?)?(?:tags?|labels?):?(?: as| with)? ${TAGS}(?: (?:to|on) ${TICKET})?`,
      `(?:add|put) (?:the |an? )?${TAGS} (?:tags?|labels?)(?: (?:to|on) ${TICKET})?`,
    ],
    ({ tags = "" }) => (NO_TAGS.test(tags) ? null : { name: "tag", tags }),
  ),
  form(
    [
      `(?:re-?)?assign ${PERSON} (?:to )?${TICKET}`,
      `(?:re-?)?assign${MAYBE_TICKET}(?: over)?(?: to| ?->| ?→)? ${PERSON}`,
      `(?:give|hand|pass|move|transfer) ${TICKET}(?: over| on| off)? to ${PERSON}`,
      `${TICKET} (?:goes to|should go to|->|→) ${PERSON}`,
      `(?:set|change) (?:the )?(?:owner|assignee)(?: (?:of|on|for) (?:${THIS_ONE}|(?:ticket |#)(?<ticket>\\d{1,10})))? to ${PERSON}`,
      `(?<who>@\\S+(?: \\p{L}+)?|\\p{L}+)(?:'ll| will| should| can| is going to) (?:take|handle) ${TICKET}`,
      `put ${PERSON} on ${TICKET}`,
      `${TICKET}${IS} for (?<who>@\\S+(?: \\p{L}+)?|\\p{L}+)`,
      `(?:let|have|can|could) (?!you |we |i )${PERSON} (?:take|handle) ${TICKET}`,
    ],
    ({ who = "" }) => (NO_PERSON.test(who) ? null : assigning(who)),
  ),
];

const NOTE = "(?:(?:add|leave|put|make) (?:an? )?)?(?:internal |private )?(?:note|comment|jot down)";

/** A note keeps its lines and its closing words, and so is read before those are tidied away. */
export const NOTE_FORM = form(
  [
    String.raw`${NOTE}${OF_TICKET} ?(?::|\s[-–—]\s)(?<text>.*)`,
    `${NOTE} (?:on |to |for )?${NUMBER},?(?: that| saying)? (?<text>.*)`,
    `(?:${NOTE} that|add (?:an? )?note|for the record[,:]) (?<text>.*)`,
  ],
  ({ text = "" }) => ({ name: "note", text: text.trim() }),
);
