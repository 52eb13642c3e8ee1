import type { Adapters } from "../domain/adapter.ts";
import { whenUnavailable } from "../domain/directory.ts";
import { splitAddress } from "../domain/people.ts";
import type { Database } from "../infra/postgres/database.ts";
import { transaction } from "../infra/postgres/database.ts";
import { TIMER } from "../tickets/actor.ts";
import type { HandlingCommands } from "../tickets/handling.ts";
import { unnamedAskers } from "../tickets/participants.ts";

const AT_ONCE = 2;

/** Fills in the names of askers who wrote while their platform would not say. It takes a few at a time, to spare the rate limit. */
export async function nameAskers(
  db: Database,
  adapters: Adapters,
  tickets: Pick<HandlingCommands, "nameAsker">,
): Promise<void> {
  for (const id of await unnamedAskers(db, [...adapters.keys()], AT_ONCE)) {
    const { platform, id: user } = splitAddress(id);
    const profile = await adapters.get(platform)?.profile(user).catch(whenUnavailable(null));
    if (profile) await transaction(db, (tx) => tickets.nameAsker(tx, TIMER, { id, name: profile.name }));
  }
}
