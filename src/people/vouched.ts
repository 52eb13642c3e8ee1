import { findAddressee } from "../customers/addressees.ts";
import { addContact } from "../customers/contacts.ts";
import { customerOfDomain } from "../customers/domains.ts";
import { customersWithEmail } from "../customers/store.ts";
import type { Directory } from "../domain/directory.ts";
import { whenUnavailable } from "../domain/directory.ts";
import { Refused } from "../domain/errors.ts";
import type { Person } from "../domain/people.ts";
import { filedUnder, splitAddress } from "../domain/people.ts";
import type { Database } from "../infra/postgres/database.ts";
import { transaction } from "../infra/postgres/database.ts";
import { type GuestCommands, link, linkedCustomers, lockLink } from "./links.ts";

export interface VouchedOptions {
  db: Database;
  tickets: GuestCommands;
}

/** Links an outsider whose platform vouches for an address of an account, or at one of its domains. False if nobody was linked. */
export async function linkByVouchedAddress(
  { db, tickets }: VouchedOptions,
  adapter: Directory,
  person: Person,
): Promise<boolean> {
  const isUnlinked = person.role === "guest" || person.viaChannel;
  if (!isUnlinked || person.isMember || person.isUnnamed) return false;
  const profile = await adapter.profile(splitAddress(person.id).id).catch(whenUnavailable(null));
  const email = profile?.standing === "outsider" ? profile.email : undefined;
  if (!email) return false;
  const [holder, ...others] = await customersWithEmail(db, email);
  const customerId = holder ?? (await customerOfDomain(db, email));
  // In one customer's channel, a link to another would close that channel to records.
  if (customerId === null || others.length > 0 || (filedUnder(person) ?? customerId) !== customerId)
    return false;
  return transaction(db, async (tx) => {
    await lockLink(tx, person.id);
    if ((await linkedCustomers(tx, [person.id])).size > 0) return true;
    const known = await findAddressee(tx, email);
    const contactId = known
      ? known.contactId
      : (await addContact(tx, customerId, { name: person.name, email })).id;
    await link(tx, tickets, { person, origin: "chat" }, { who: person.id, customerId, contactId });
    return true;
  }).catch((error) => {
    if (error instanceof Refused) return false;
    throw error;
  });
}
