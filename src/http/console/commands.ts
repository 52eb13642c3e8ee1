import { audited } from "../../desk/commands/audited.ts";
import type { Outcome } from "../../domain/outcome.ts";
import type { Person } from "../../domain/people.ts";
import type { ToolArguments } from "../../domain/tools.ts";
import { type Database, type TransactionStep, transaction } from "../../infra/postgres/database.ts";
import { ONLY_LEADS } from "../../tickets/actor.ts";
import { audit } from "../../tools/audit.ts";
import { onceForKey } from "../../tools/writes.ts";
import { Refusal } from "../browser-rules.ts";

/** As in chat, who tried is part of the record. */
export async function refuseUnlessLead(db: Database, person: Person, action: string): Promise<void> {
  if (person.role === "lead") return;
  await audit(db, { actor: person, action, outcome: "refused" });
  throw new Refusal(403, ONLY_LEADS);
}

/** Runs `step` in a transaction, unless this person has sent the key before. Then it gives the result that was kept. */
export function onceForRequest<Result extends Record<string, unknown>>(
  db: Database,
  person: Person,
  { key, action }: { key: string; action: string },
  step: TransactionStep<Result>,
  isKept?: (result: Result) => boolean,
): Promise<Result> {
  const once = { key: `console:${person.id}:${key}`, turn: null, tool: action };
  return transaction(db, (tx) => onceForKey(tx, once, () => step(tx), isKept));
}

/** Runs and logs one of the desk's commands. With a `key`, it runs once. `args` are the ids of its records. */
export function runCommand(
  db: Database,
  person: Person,
  { action, args, key }: { action: string; args?: ToolArguments; key?: string },
  step: TransactionStep<Outcome>,
): Promise<Outcome> {
  const logged: TransactionStep<Outcome> = (tx) =>
    audited(tx, { person, origin: "console" }, { action, ...(args && { args }) }, () => step(tx));
  if (key === undefined) return transaction(db, logged);
  // An erasure finds the stored answer by its `data`.
  return onceForRequest(db, person, { key, action }, async (tx) => ({ data: args, ...(await logged(tx)) }));
}

/** What a route answers with. A refusal is thrown. */
export function answerFor({ text, refused }: Outcome): { text: string } {
  if (refused) throw new Refusal(409, text);
  return { text };
}
