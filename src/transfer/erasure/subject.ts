import { readStoredAddress } from "../../../adapters/platforms.ts";
import { findContact } from "../../customers/contacts.ts";
import { requireKnownAddress } from "../../customers/known.ts";
import { SetupError } from "../../domain/errors.ts";
import type { Address } from "../../domain/people.ts";
import type { Contact } from "../../domain/records.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import type { Storage } from "../../infra/postgres/storage.ts";
import { channelsAmong, hasWritten } from "../../messaging/erasure.ts";
import { addressesOfContact, findLink } from "../../people/links.ts";
import { hasActedAsStaff } from "../../tools/erasure.ts";

/** One person, with all that they are known by. */
export interface PersonToErase {
  contact: Contact | null;
  addresses: Address[];
}

async function personOfContact(sql: Sql, id: number): Promise<PersonToErase> {
  const linked = await addressesOfContact(sql, id);
  const channels = await channelsAmong(sql, linked);
  return { contact: await findContact(sql, id), addresses: linked.filter((one) => !channels.includes(one)) };
}

async function personAt(sql: Sql, who: Address): Promise<PersonToErase> {
  if ((await channelsAmong(sql, [who])).length > 0)
    throw new SetupError(`${who} is a channel. Give one person's address, or erase the whole customer.`);
  const link = await findLink(sql, who);
  if (link?.contactId) return personOfContact(sql, link.contactId);
  if (link || (await hasWritten(sql, who))) return { contact: null, addresses: [who] };
  throw new SetupError(`${who} is not linked, and no message of theirs is kept.`);
}

async function personWithEmail(storage: Storage, email: string): Promise<PersonToErase> {
  const { customerId, contactId } = await requireKnownAddress(storage, email);
  if (contactId !== null) return personOfContact(storage.db, contactId);
  throw new SetupError(
    `${email} is the address of customer ${customerId} itself, and not a contact's. ` +
      `Erase that customer with "deskhand erase ${customerId}", or give the person's chat address.`,
  );
}

/** `given` is a chat address or a contact's email address, from the command line. */
export async function requirePersonToErase(storage: Storage, given: string): Promise<PersonToErase> {
  const isEmail = /^[^:]+@/.test(given);
  const person = isEmail
    ? await personWithEmail(storage, given.trim())
    : await personAt(storage.db, readStoredAddress(given, "--person"));
  for (const who of person.addresses)
    if (await hasActedAsStaff(storage.db, who))
      throw new SetupError(
        `${who} has worked as staff, and what they wrote is part of customers' tickets. Nothing was erased.`,
      );
  return person;
}
