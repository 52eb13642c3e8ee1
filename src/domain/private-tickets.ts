import type { Caller } from "./people.ts";

/**
 * Whether a ticket that they raise here is kept from the rest of their account. A guest's is too, since they become a
 * contact when they are linked.
 */
export function raisesPrivateTicket({ person, audience }: Caller): boolean {
  return audience.kind === "private" && (person.role === "guest" || person.privateTickets === "own");
}
