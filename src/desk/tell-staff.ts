import { say } from "../domain/reply.ts";
import type { Transaction } from "../infra/postgres/database.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import { staffPost } from "../messaging/outbox/staff-posts.ts";
import { namedLeads, type Roster } from "../people/roster.ts";

/** For news of the desk itself. It goes to triage or, where there is none, to the leads. */
export async function tellStaff(
  tx: Transaction,
  { outbox, roster }: { outbox: Outbox; roster: Roster },
  text: string,
): Promise<void> {
  if (roster.triage) await outbox.post(tx, staffPost(roster.triage, "alert", [say(text)]));
  else await outbox.alert(tx, namedLeads(roster), text);
}
