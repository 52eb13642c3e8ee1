import type { ScoredIntent } from "../../../src/domain/intent.ts";
import { isStaff } from "../../../src/domain/people.ts";
import type { Customer } from "../../../src/domain/records.ts";
import type { Page, ToolArguments } from "../../../src/domain/tools.ts";
import type { ToolSession } from "../../../src/tools/session.ts";
import type { Findings, LookUp } from "../findings.ts";
import type { AboutPerson } from "../memory.ts";
import { present } from "../present.ts";
import type { TurnContext } from "../state.ts";
import type { Details } from "../understand/details.ts";
import type { Search } from "./search.ts";

const MOST_NAMES_TRIED = 4;
const MOST_COLLEAGUES = 3;
const FULL_NAME = /\p{Lu}[\p{Ll}-]+(?: \p{Lu}[\p{L}'-]*\p{Ll})+/gu;
/** "Only the open ones" is about the customer just discussed. */
const CONTINUES = /^(?:and|any|only|just|(?:what|how) about)\b|\bones?\b|\bon (?:that|it)\b/i;

export type RecordRequest = Pick<ScoredIntent, "intent" | "topic">;

interface Message {
  requests: RecordRequest[];
  details: Details;
  search: Search;
}

interface Subject {
  /** None when the message names none. */
  customerIds: number[];
  isByName?: boolean;
  /** The phrases of the search that name no customer. */
  unread: string[];
  /** One of them that is written as a name. */
  unknownName?: string | undefined;
}

/** One request, with the customers that it has been found to be about. */
export interface Ask extends Subject, Omit<Message, "requests"> {
  request: RecordRequest;
  /** The list that it narrows, as "any of those" does. */
  narrows?: ToolArguments | undefined;
  /** The ticket just shown, which "it" means. */
  lastTicketId?: number | null | undefined;
}

/** What to say when it cannot be settled who is meant. */
type Unsettled = { instead: Partial<Findings> };

export function idAsList(id: number | null | undefined): number[] {
  return typeof id === "number" ? [id] : [];
}

export function withoutUnset(args: ToolArguments): ToolArguments {
  return Object.fromEntries(Object.entries(args).filter(([, value]) => value !== undefined));
}

export async function lookUp(tools: ToolSession, tool: string, given: ToolArguments): Promise<LookUp> {
  const args = withoutUnset(given);
  return { tool, args, result: await tools.call(tool, args) };
}

/** The same words whether or not the account in question exists. */
export function notLinked({ input: { caller }, character, line }: TurnContext): Partial<Findings> {
  const canLinkSelf = caller.person.role === "guest" && character.canVerify;
  const howToLink = line(canLinkSelf ? "not_linked_verify" : "not_linked", {
    chat_id: caller.person.id,
  });
  return { lines: [howToLink], offerLabel: "label_person", obstacle: "not_linked" };
}

export function noMatch(query: string, { line }: TurnContext): Partial<Findings> {
  return { lines: [line("no_match", { query })] };
}

async function findCustomers(
  query: string,
  { tools }: TurnContext,
): Promise<LookUp & { matches: Customer[] }> {
  const found = await lookUp(tools, "search_customers", { query, limit: 10 });
  return { ...found, matches: found.result.success ? (found.result as unknown as Page<Customer>).data : [] };
}

async function findByName(
  { requests, details, search }: Message,
  turn: TurnContext,
): Promise<Subject | Unsettled> {
  const onlyReads = requests.every(({ intent }) => intent !== "update_contact" && intent !== "change_plan");
  const isNewValue = (text: string): boolean =>
    !onlyReads && `${details.newName} ${details.newValue} ${details.newEmail}`.includes(text);
  const phrases = [...details.emails, ...search.phrases].filter((phrase) => !isNewValue(phrase));
  // A message's first word has its capital whether or not it is a name.
  const opens = (phrase: string): boolean => details.wording.startsWith(phrase);
  const isWrittenAsName = (phrase: string): boolean =>
    phrase.includes("@") || (/^\p{Lu}/u.test(phrase) && (!opens(phrase) || phrase.includes(" ")));
  const names = phrases.filter(isWrittenAsName);
  const queries = (names.length > 0 ? names : phrases).flatMap((phrase) => {
    // Without capitals, any word of a phrase may be the name. With them, only the opening word is in doubt.
    if (names.length === 0) return onlyReads ? [phrase, ...phrase.split(" ")] : [phrase];
    return opens(phrase) ? [phrase, phrase.replace(/^\S+ /, "")] : [phrase];
  });

  let several: Unsettled | undefined;
  for (const query of [...new Set(queries)].slice(0, MOST_NAMES_TRIED)) {
    const { matches: all, ...found } = await findCustomers(query, turn);
    const matches = all.filter(({ name, company, email }) => {
      const words = ` ${name} ${company} `.toLowerCase();
      // An account is also found by its contacts, but a change for one of them is not a change to the account.
      if (!onlyReads && !`${words}${email}`.toLowerCase().includes(query.toLowerCase())) return false;
      // A stray lower-case word is a name only if it is a whole word of one, and so is a word like "SSO".
      return (names.length > 0 && /\p{Ll}/u.test(query)) || words.includes(` ${query.toLowerCase()} `);
    });
    const areColleagues =
      matches.length <= MOST_COLLEAGUES &&
      matches.every(({ company }) => company && company === matches[0]?.company);
    if (matches.length === 1 || (matches.length > 1 && areColleagues && onlyReads)) {
      const known = JSON.stringify(matches).toLowerCase();
      const unread = phrases.filter(
        (phrase) => !phrase.includes(query) && !known.includes(phrase.toLowerCase()),
      );
      return { customerIds: matches.map(({ id }) => id), isByName: true, unread };
    }
    if (matches.length > 1)
      several ??= {
        instead: { lines: [turn.line("several_customers")], records: present(found, turn), lookUps: [found] },
      };
  }
  if (several) return several;
  if (names[0] && !onlyReads) return { instead: noMatch(names[0], turn) };
  return { customerIds: [], unread: phrases, unknownName: names[0] };
}

/** Who staff mean: by id, by name, or by "their". */
async function subjectOfStaff(
  message: Message,
  about: AboutPerson,
  turn: TurnContext,
): Promise<Subject | Unsettled> {
  const { requests, details, search } = message;
  const { customerIds, ticketIds, bareNumbers, mentionsCustomers, wording } = details;
  if (customerIds.length > 0 || ticketIds.length > 0) return { customerIds, unread: search.phrases };
  const numberIsCustomer = requests.some(
    ({ topic }) =>
      topic === "record" || topic === "status" || (topic === "list" && search.phrases.length === 0),
  );
  const isNumberRead = search.limit ?? search.period ?? search.about;
  if (numberIsCustomer && !mentionsCustomers && !isNumberRead && bareNumbers.length > 0)
    return { customerIds: bareNumbers, unread: [] };

  const named = await findByName(message, turn);
  if ("instead" in named || named.isByName || named.unknownName || mentionsCustomers) return named;
  const continues = CONTINUES.test(wording) && !search.filters.tier && !/\ball\b/i.test(wording);
  return { ...named, customerIds: details.refersBack || continues ? idAsList(about.focus?.customerId) : [] };
}

export async function subjectOf(
  message: Message,
  about: AboutPerson,
  turn: TurnContext,
): Promise<Subject | Unsettled> {
  const { person } = turn.input.caller;
  const { claimedId, customerIds } = message.details;
  // "I'm customer 5" is a claim, whoever makes it.
  const named = isStaff(person) ? idAsList(claimedId) : customerIds;
  if (named.some((id) => id !== person.customerId)) return { instead: notLinked(turn) };
  if (isStaff(person)) return subjectOfStaff(message, about, turn);
  return { customerIds: idAsList(person.customerId), unread: [] };
}

/** The customer whom staff report a problem for. A report is full of other words, so only a whole name counts. */
export async function ownerOfReport(
  details: Details,
  about: AboutPerson,
  turn: TurnContext,
): Promise<number | undefined> {
  if (!isStaff(turn.input.caller.person) || details.claimedId !== null) return undefined;
  if (details.customerIds.length > 0) return details.customerIds[0];
  const names = (turn.input.content.text.match(FULL_NAME) ?? []).map((name) => name.replace(/'s$/, ""));
  for (const query of [...details.emails, ...names].slice(0, MOST_NAMES_TRIED)) {
    const [only, ...others] = (await findCustomers(query, turn)).matches;
    if (only && others.length === 0) return only.id;
  }
  return details.refersBack ? (about.focus?.customerId ?? undefined) : undefined;
}
