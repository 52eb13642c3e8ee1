import { SetupError } from "../../src/domain/errors.ts";
import type { Person } from "../../src/domain/people.ts";

export type Persona = Pick<Person, "role" | "customerId">;

/** Reads `--as`. Whoever can run the command can read the database, so their word is enough. */
export function parsePersona(text: string): Persona {
  const role = text.toLowerCase();
  if (role === "lead" || role === "staff" || role === "guest") return { role, customerId: null };
  const id = /^customer:(\d{1,10})$/.exec(role)?.[1];
  if (id) return { role: "customer", customerId: Number(id) };
  throw new SetupError(`--as must be lead, staff, guest or customer:ID, such as customer:5, not "${text}".`);
}

/** A guest is known only by their thread, so the guests of two threads are two people. */
export function userOf({ role, customerId }: Persona, thread: string): string {
  if (role === "guest") return `guest-${thread}`;
  return role === "customer" ? `customer-${customerId}` : role;
}

export function personaOf(user: string): Persona {
  return parsePersona(user.startsWith("guest-") ? "guest" : user.replace("-", ":"));
}
