import { findCustomer } from "../../customers/store.ts";
import { type Address, audienceFromKey, type Caller, type Person } from "../../domain/people.ts";
import { accountInReadersKey } from "../../domain/transcript.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import type { Opener } from "../../messaging/past-questions.ts";
import { findLink } from "../../people/links.ts";
import type { PastRequest } from "../../tickets/past-requests.ts";

// Who asked, and who could read the place, from what was stored then. No platform is asked.

const NOBODY: Address = "replay:asker";

async function personOf(sql: Sql, id: Address, customerId: number | null): Promise<Person> {
  const customer = customerId === null ? null : await findCustomer(sql, customerId);
  return customer
    ? { id, name: customer.name, role: "customer", customerId }
    : { id, name: "Guest", role: "guest", customerId: null };
}

/** Someone of whom only the account is known. They read no ticket that one of its contacts raised in private. */
export async function unknownAsker(sql: Sql, customerId: number | null, id = NOBODY): Promise<Caller> {
  const person = await personOf(sql, id, customerId);
  return {
    person: person.role === "customer" ? { ...person, privateTickets: "own" } : person,
    audience: { kind: "private" },
  };
}

export async function askerOfTicket(
  sql: Sql,
  { asker, customerId, requester }: PastRequest,
): Promise<Caller> {
  if (!asker) return unknownAsker(sql, customerId, requester ?? NOBODY);
  const isDirect = asker.audience === "private" || asker.place?.kind === "direct";
  return { person: asker.person, audience: audienceFromKey(asker.audience, isDirect) };
}

/** A private chat recorded its writer's account, or that they had none. Elsewhere, today's link says whose they are. */
export async function askerOfMessage(sql: Sql, { sender, place, audience: key }: Opener): Promise<Caller> {
  const audience = audienceFromKey(key, place.kind === "direct");
  const link = await findLink(sql, sender);
  if (audience.kind === "customer") {
    const person = await personOf(sql, sender, link?.customerId ?? audience.customerId);
    return { person: { ...person, viaChannel: link === null, privateTickets: "none" }, audience };
  }
  const recorded = accountInReadersKey(key);
  const customerId = recorded === undefined ? (link?.customerId ?? null) : recorded;
  const person = await personOf(sql, sender, customerId);
  if (link?.customerId !== customerId) return { person, audience };
  const reach = link.seesAll ? {} : { privateTickets: "own" as const };
  return { person: { ...person, isContact: link.contactId !== null, ...reach }, audience };
}
