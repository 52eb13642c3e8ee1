import { TERMINAL } from "../domain/adapter.ts";
import { address, type Person } from "../domain/people.ts";

// The sample company's support team. Nothing can be sent to an address in the terminal.

function member(id: string, name: string, role: "lead" | "staff"): Person {
  return { id: address(TERMINAL, id), name, role, customerId: null };
}

/** Whoever opens the demo's console. */
export const DEMO_LEAD = member("lead", "Alex Morgan", "lead");
export const JONAS = member("jonas", "Jonas", "staff");
export const MEI = member("mei", "Mei", "staff");
