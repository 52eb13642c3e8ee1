import type { CustomerStatus, Priority, TicketStatus } from "../../../src/domain/records.ts";

// These words fill in a request's details. Which request it is, is the classifier's decision.

export function words(list: string): string[] {
  return list.trim().split(/\s+/);
}

function meaning<Value>(groups: [Value, string][]): Map<string, Value> {
  return new Map(groups.flatMap(([value, list]) => words(list).map((word) => [word, value] as const)));
}

export const PRIORITY_WORDS = meaning<Priority>([
  ["high", "high highest urgent critical important"],
  ["medium", "medium normal"],
  ["low", "low lowest"],
]);

export const TICKET_STATUS_WORDS = meaning<TicketStatus | "unresolved">([
  ["unresolved", "open unresolved outstanding pending unsolved ongoing backlog"],
  ["in_progress", "progress"],
  ["resolved", "resolved closed solved"],
]);

export const CUSTOMER_STATUS_WORDS = meaning<CustomerStatus>([
  ["active", "active enabled enable activate reactivate unsuspend"],
  ["disabled", "disabled inactive deactivated suspended disable deactivate suspend"],
]);

export const TIER_WORDS = meaning([
  ["premium", "premium vip"],
  ["standard", "standard"],
]);

export const TICKET_NOUNS = new Set(words("ticket tickets case cases issue issues request requests"));
export const CUSTOMER_PLURALS = new Set(words("customers clients accounts users everyone anyone"));
export const BACK_REFERENCES = new Set(words("their theirs them they his her hers him he she"));
export const SELF_REFERENCES = new Set(words("my mine"));

/** Words that add nothing to a look-up or a change of details. Any other word may, so it goes to the model. */
const FILLER = new Set(
  words(`
    a about account address again all also am an and any anything are as at be been belong belonging bring by called can
    cell change check client contact could current currently cust customer data detail details did display do does e e-mail email
    every fetch file filed find for from full get give go going got has have having hello hey hi history how i i'd i'm i've id ids
    im in info information into is it it's just kindly know latest let like list logged look looking lookup mail may me
    mobile more name named need new news now number of on one ones only open or our out overview past phone plan please pls
    previous priority profile pull raised recent record records reported retrieve right same search see set should show so
    state status statuses still submitted support telephone tell than thank thanks that the there these this those tier to too
    u up update updates us use user view want was we what what's whats where which who who's whose with would you your`),
);

export function isAccountedFor(word: string): boolean {
  const lists = [FILLER, TICKET_NOUNS, CUSTOMER_PLURALS, BACK_REFERENCES, SELF_REFERENCES];
  const meanings = [PRIORITY_WORDS, TICKET_STATUS_WORDS, CUSTOMER_STATUS_WORDS, TIER_WORDS];
  return [...lists, ...meanings].some((list) => list.has(word));
}

export const NEGATIONS = new Set(words("no not non without except excluding"));

const WORTH_MENDING = [
  ...[PRIORITY_WORDS, TICKET_STATUS_WORDS, CUSTOMER_STATUS_WORDS, TIER_WORDS].flatMap((list) => [
    ...list.keys(),
  ]),
  ...words(
    "customer customers client clients account accounts ticket tickets priority status details history email phone",
  ),
];

/** One letter added, dropped, changed or swapped with the next. */
function isOneSlipFrom(typed: string, word: string): boolean {
  if (Math.abs(typed.length - word.length) > 1) return false;
  const at = [...typed].findIndex((letter, index) => letter !== word[index]);
  if (at === -1) return true;
  const swapped = typed.slice(0, at) + typed.charAt(at + 1) + typed.charAt(at) + typed.slice(at + 2);
  // In a short word, any other slip is as likely to be a different word.
  const slips = [
    typed.slice(at + 1) === word.slice(at),
    typed.slice(at) === word.slice(at + 1),
    typed.slice(at + 1) === word.slice(at + 1),
  ];
  return swapped === word || (word.length >= 6 && slips.includes(true));
}

/** Mends a slip in a word that carries a detail. A capitalised word may be a name, and is left. */
export function respell(typed: string): string {
  if (!/^[a-z]{4,}$/.test(typed) || isAccountedFor(typed)) return typed;
  return WORTH_MENDING.find((word) => isOneSlipFrom(typed, word)) ?? typed;
}
