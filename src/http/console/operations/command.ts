import { audited } from "../../../desk/commands/audited.ts";
import type { Outcome } from "../../../domain/outcome.ts";
import type { Person } from "../../../domain/people.ts";
import { type Database, type TransactionStep, transaction } from "../../../infra/postgres/database.ts";
import { ONLY_LEADS } from "../../../tickets/actor.ts";
import { audit } from "../../../tools/audit.ts";
import { Refusal } from "../../browser-rules.ts";

/** As in chat, who tried is part of the record. */
export async function refuseUnlessLead(db: Database, person: Person, action: string): Promise<void> {
  if (person.role === "lead") return;
  await audit(db, { actor: person, action, outcome: "refused" });
  throw new Refusal(403, ONLY_LEADS);
}

/** Runs and logs one of the desk's commands, and gives what to answer with. */
export async function runCommand(
  db: Database,
  person: Person,
  action: string,
  step: TransactionStep<Outcome>,
): Promise<{ text: string }> {
  const { text, refused } = await transaction(db, (tx) =>
    audited(tx, { person, origin: "console" }, { action }, () => step(tx)),
  );
  if (refused) throw new Refusal(409, text);
  return { text };
}
