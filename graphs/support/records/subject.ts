import { isStaff } from "../../../src/domain/people.ts";
import type { Customer } from "../../../src/domain/records.ts";
import { say } from "../../../src/domain/reply.ts";
import type { Page, ToolArguments } from "../../../src/domain/tools.ts";
import type { ToolSession } from "../../../src/tools/session.ts";
import type { AboutPerson } from "../memory.ts";
import { present } from "../present.ts";
import { type Draft, type LookUp, type Route, requestFor, type TurnContext } from "../state.ts";
import { TALK_TO_A_PERSON, WORDING } from "../wording.ts";

const MOST_NAME_WORDS = 3;

/** The customers that a request is about; none when it names none. Or the answer, when that cannot be settled. */
export type Subject = { customerIds: number[]; byName?: boolean } | { answer: Partial<Draft> };

export async function lookUp(tools: ToolSession, tool: string, given: ToolArguments): Promise<LookUp> {
  const args = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  return { tool, args, result: await tools.call(tool, args) };
}

/** The same words whether or not the account in question exists. */
export function notLinked({ input }: TurnContext): Partial<Draft> {
  return { lines: [say(WORDING.notLinked(input.caller.person))], offer: TALK_TO_A_PERSON, final: true };
}

/** Words that may be a customer's name. With `strictly`, only capitalised ones that do not start the message. */
function nameIn({ details }: Route, text: string, strictly: boolean): string | null {
  const capitalised = details.otherWords.filter(
    (word) => /^\p{Lu}/u.test(word) && (!text.startsWith(word) || text.startsWith(`${word}'`)),
  );
  const words = capitalised.length > 0 || strictly ? capitalised : details.otherWords;
  return words.length > 0 && words.length <= MOST_NAME_WORDS ? words.join(" ") : null;
}

async function findByName(route: Route, { input, tools, model }: TurnContext): Promise<Subject | null> {
  const { details } = route;
  const { text } = input.content;
  const changing = requestFor(route, "update_contact");
  const email = details.emails.length > (changing ? 1 : 0) ? details.emails[0] : undefined;
  const named = {
    ...route,
    details: {
      ...details,
      otherWords: details.otherWords.filter((word) => !(changing && details.newValue?.includes(word))),
    },
  };
  const query = email ?? nameIn(named, text, false);
  if (!query) return null;

  const search = await lookUp(tools, "search_customers", { query, limit: 10 });
  const matches = search.result.success ? (search.result as unknown as Page<Customer>).data : [];
  if (matches.length === 1) return { customerIds: matches.map(({ id }) => id), byName: true };
  if (matches.length > 1)
    return {
      answer: { lines: [say(WORDING.severalCustomers)], records: present(search), lookUps: [search] },
    };
  const wasMeantAsName = email !== undefined || nameIn(named, text, true) !== null;
  if (!wasMeantAsName) return null;
  return {
    answer:
      route.needsModel && model.isAvailable
        ? { lookUps: [search] }
        : { lines: [say(WORDING.noMatch(query))] },
  };
}

/** Who staff mean: by id, by name, or by "their". */
async function subjectOfStaff(route: Route, about: AboutPerson, turn: TurnContext): Promise<Subject> {
  const { details } = route;
  if (details.customerIds.length > 0) return { customerIds: details.customerIds };
  const request = requestFor(route, "account_info", "ticket_status", "update_contact");
  const numberIsCustomer = request?.intent === "account_info" || request?.topic === "list";
  if (
    numberIsCustomer &&
    !details.mentionsCustomers &&
    details.otherWords.length === 0 &&
    details.bareNumbers.length > 0
  ) {
    return { customerIds: details.bareNumbers };
  }
  const answersOurQuestion = request?.intent === "update_contact" && about.awaiting;
  if (answersOurQuestion) return { customerIds: [answersOurQuestion.customerId] };
  if (details.refersBack && !details.mentionsCustomers) {
    const customerId = about.focus?.customerId ?? null;
    if (customerId !== null) return { customerIds: [customerId] };
  }
  const byName = details.ticketIds.length === 0 && (await findByName(route, turn));
  return byName || { customerIds: [] };
}

export async function subjectOf(route: Route, about: AboutPerson, turn: TurnContext): Promise<Subject> {
  const { person } = turn.input.caller;
  const { claimedId, customerIds } = route.details;
  // "I'm customer 5" is a claim, whoever makes it.
  const named = isStaff(person) ? [claimedId ?? []].flat() : customerIds;
  if (named.some((id) => id !== person.customerId)) return { answer: notLinked(turn) };
  if (isStaff(person)) return subjectOfStaff(route, about, turn);
  return { customerIds: person.customerId === null ? [] : [person.customerId] };
}
