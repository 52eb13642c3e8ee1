import { TERMINAL } from "../../domain/adapter.ts";
import { PLUGIN_SEPARATOR } from "../../domain/tools.ts";
import { WEB } from "../../domain/web.ts";

// Pieces of SQL that several parts of an erasure use. Each argument is SQL too.

/** Null when one person is erased, so that nothing is theirs for being their account's. */
export const THE_CUSTOMER = "(select customer_id from erased)";
export const IS_ONE_PERSON = `(${THE_CUSTOMER} is null)`;

/** The one person's contact, if they have one, and their chat addresses. Null and none when a customer is erased. */
export const THE_CONTACT = "(select contact_id from erased)";
export const THE_PERSON = "(select unnest(addresses) from erased)";

/** A plug-in's ids are its own, so its customer 5 may not be ours. */
export function isBuiltIn(tool: string): string {
  return `position('${PLUGIN_SEPARATOR}' in ${tool}) = 0`;
}

/** Of a JSON object that may have a `customer_id` or a `ticket_id`. */
export function namesTheirRecord(object: string): string {
  return `coalesce(
    ${object} ->> 'customer_id' = ${THE_CUSTOMER}::text
    or ${object} ->> 'ticket_id' in (select id::text from their_tickets),
    false)`;
}

/** Of a stored `Person`: the customer for whom they acted, or null. */
export function customerOf(person: string): string {
  return `coalesce(${person} ->> 'customerId', ${person} ->> 'channelCustomerId')::int`;
}

/** Of a stored `Person`. When one of two customers goes, someone who acts for both keeps what they asked for the other. */
export function actedForThem(person: string): string {
  return `(${person} ->> 'id' in (table their_people)
    and coalesce(${customerOf(person)} = ${THE_CUSTOMER}, true))`;
}

/** Of a stored `Person`: what they are called in chat, or null where that name is ours and other people have it too. */
export function chatNameOf(person: string): string {
  return `case when split_part(${person} ->> 'id', ':', 1) not in ('${WEB}', '${TERMINAL}')
               then nullif(${person} ->> 'name', ${person} ->> 'id') end`;
}
