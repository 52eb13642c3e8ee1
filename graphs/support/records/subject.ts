import { isStaff } from "../../../src/domain/people.ts";
import type { Customer } from "../../../src/domain/records.ts";
import type { Page, ToolArguments } from "../../../src/domain/tools.ts";
import type { ToolSession } from "../../../src/tools/session.ts";
import type { Findings, LookUp } from "../findings.ts";
import type { AboutPerson } from "../memory.ts";
import { present } from "../present.ts";
import { type Route, requestFor, TALK_TO_A_PERSON, type TurnContext } from "../state.ts";

const MOST_NAME_WORDS = 3;
const FULL_NAME = /\p{Lu}[\p{Ll}-]+(?: \p{Lu}[\p{L}'-]*\p{Ll})+/gu;

/** The customers that a request is about; none when it names none. Or what to say, when that cannot be settled. */
export type Subject = { customerIds: number[] } | { instead: Partial<Findings> };

export function idAsList(id: number | null | undefined): number[] {
  return typeof id === "number" ? [id] : [];
}

export async function lookUp(tools: ToolSession, tool: string, given: ToolArguments): Promise<LookUp> {
  const args = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  return { tool, args, result: await tools.call(tool, args) };
}

/** The same words whether or not the account in question exists. */
export function notLinked({ input: { caller }, character, line }: TurnContext): Partial<Findings> {
  const canLinkSelf = caller.person.role === "guest" && character.canVerify;
  const howToLink = line(canLinkSelf ? "not_linked_verify" : "not_linked", {
    chat_id: caller.person.id,
  });
  return { lines: [howToLink], offerLabel: TALK_TO_A_PERSON, obstacle: "not_linked" };
}

async function search(query: string, { tools }: TurnContext): Promise<LookUp & { matches: Customer[] }> {
  const found = await lookUp(tools, "search_customers", { query, limit: 10 });
  return { ...found, matches: found.result.success ? (found.result as unknown as Page<Customer>).data : [] };
}

async function findByName(route: Route, turn: TurnContext): Promise<Subject | null> {
  const { details } = route;
  const { text } = turn.input.content;
  const changing = requestFor(route, "update_contact") !== undefined;
  const email = details.emails.find((one) => !changing || one !== details.newEmail);
  const words = details.otherWords.filter(
    (word) => !(changing && `${details.newName} ${details.newValue}`.includes(word)),
  );
  // A message's first word has its capital whether or not it is a name.
  const capitalised = words.filter(
    (word) => /^\p{Lu}/u.test(word) && (!text.startsWith(word) || text.startsWith(`${word}'`)),
  );
  const name = capitalised.length > 0 ? capitalised : words;
  const query = email ?? (name.length <= MOST_NAME_WORDS ? name.join(" ") : "");
  if (!query) return null;

  const { matches: all, ...found } = await search(query, turn);
  // A stray lower-case word is a name only if it is a whole word of one.
  const isMeantAsName = email !== undefined || capitalised.length > 0;
  const hasWord = (customer: Customer): boolean =>
    ` ${customer.name} ${customer.company} `.toLowerCase().includes(` ${query.toLowerCase()} `);
  const matches = isMeantAsName ? all : all.filter(hasWord);
  if (matches.length === 1) return { customerIds: matches.map(({ id }) => id) };
  if (matches.length > 1)
    return {
      instead: { lines: [turn.line("several_customers")], records: present(found), lookUps: [found] },
    };
  if (!isMeantAsName) return null;
  return {
    instead:
      route.needsModel && turn.model.isAvailable
        ? { lookUps: [found] }
        : { lines: [turn.line("no_match", { query })] },
  };
}

function customerInFocus({ details }: Route, { focus }: AboutPerson): number[] {
  const meansTheSame = (details.refersBack && !details.mentionsCustomers) || details.continues;
  return meansTheSame ? idAsList(focus?.customerId) : [];
}

/** Who staff mean: by id, by name, or by "their". */
async function subjectOfStaff(route: Route, about: AboutPerson, turn: TurnContext): Promise<Subject> {
  const { details } = route;
  if (details.customerIds.length > 0) return { customerIds: details.customerIds };
  const request = requestFor(route, "account_info", "ticket_status", "update_contact");
  const numberIsCustomer =
    request?.topic === "record" ||
    request?.topic === "status" ||
    (request?.topic === "list" && details.otherWords.length === 0);
  if (numberIsCustomer && !details.mentionsCustomers && details.bareNumbers.length > 0)
    return { customerIds: details.bareNumbers };
  const byName = details.ticketIds.length === 0 && (await findByName(route, turn));
  return byName || { customerIds: customerInFocus(route, about) };
}

export async function subjectOf(route: Route, about: AboutPerson, turn: TurnContext): Promise<Subject> {
  const { person } = turn.input.caller;
  const { claimedId, customerIds } = route.details;
  // "I'm customer 5" is a claim, whoever makes it.
  const named = isStaff(person) ? idAsList(claimedId) : customerIds;
  if (named.some((id) => id !== person.customerId)) return { instead: notLinked(turn) };
  if (isStaff(person)) return subjectOfStaff(route, about, turn);
  return { customerIds: person.customerId === null ? [] : [person.customerId] };
}

/** The customer whom staff report a problem for. A report is full of other words, so only a whole name counts. */
export async function ownerOfReport(
  route: Route,
  about: AboutPerson,
  turn: TurnContext,
): Promise<number | undefined> {
  const { details } = route;
  if (!isStaff(turn.input.caller.person) || details.claimedId !== null) return undefined;
  if (details.customerIds.length > 0) return details.customerIds[0];
  const names = (turn.input.content.text.match(FULL_NAME) ?? []).map((name) => name.replace(/'s$/, ""));
  for (const query of [...details.emails, ...names].slice(0, MOST_NAME_WORDS)) {
    const [only, ...others] = (await search(query, turn)).matches;
    if (only && others.length === 0) return only.id;
  }
  return details.refersBack ? customerInFocus(route, about)[0] : undefined;
}
