import type { CustomerStatus, Priority, TicketStatus } from "../../src/domain/records.ts";

// These words fill in a request's details. Which request it is, is the classifier's decision.

function words(list: string): string[] {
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
  ["active", "active enabled"],
  ["disabled", "disabled inactive deactivated suspended"],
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
    cell change check client contact could current currently customer data detail details did display do does e e-mail email
    every fetch file filed find for from full get give go going got has have having hello hey hi history how i i'd i'm i've id ids
    im in info information into is it it's just kindly know latest let like list logged look looking lookup mail may me
    mobile more name named need new news no now number of on one ones open or our out overview past phone plan please pls
    previous priority profile pull raised recent record records reported retrieve right same search see set should show so
    state status statuses still submitted support telephone tell than thank thanks that the there these this those tier to too
    u up update updates us use user view want was we what what's whats where which who who's whose with would you your`),
);

export function isAccountedFor(word: string): boolean {
  const lists = [FILLER, TICKET_NOUNS, CUSTOMER_PLURALS, BACK_REFERENCES, SELF_REFERENCES];
  const meanings = [PRIORITY_WORDS, TICKET_STATUS_WORDS, CUSTOMER_STATUS_WORDS, TIER_WORDS];
  return [...lists, ...meanings].some((list) => list.has(word));
}

const YES = new Set(words("yes y yep yeah yup ok okay sure confirm confirmed correct proceed ahead do 👍"));
const NO = new Set(words("no n nope nah cancel don't dont stop never nevermind"));
const COURTESY = new Set(
  words("please pls thanks thank you go it that that's is thing change pass on mind i"),
);

/** Only a message that says nothing else counts: "yes, but use the other address" does not. */
export function yesOrNo(text: string): "yes" | "no" | null {
  if (text.length > 60 || text.includes("?")) return null;
  const said =
    text
      .toLowerCase()
      .replaceAll("’", "'")
      .match(/[\p{L}\p{N}']+|👍/gu) ?? [];
  const telling = said.filter((word) => !COURTESY.has(word));
  if (telling.length === 0) return null;
  if (telling.every((word) => YES.has(word))) return "yes";
  return telling.every((word) => NO.has(word) || word === "do") ? "no" : null;
}
