import { SetupError } from "../domain/errors.ts";
import { errorText } from "../domain/text.ts";
import type { Bot } from "../eval/replay/run.ts";
import { SCRATCH_TABLES, StandIns } from "../eval/replay/stand-ins.ts";
import type { Log } from "../infra/log.ts";
import { openEarlierDatabase } from "../infra/postgres/earlier-database.ts";
import type { Storage } from "../infra/postgres/storage.ts";
import { CONVERSATION_HISTORY } from "../messaging/past-questions.ts";
import type { Encoder } from "../models/encoder/encoder.ts";
import { nextTicketNumber, TICKET_HISTORY } from "../tickets/past-requests.ts";
import { waitForPlugins } from "../tools/plugins/waiting.ts";
import type { Config } from "./config.ts";
import { createCore, openLastingParts } from "./core.ts";

export interface ReplayOptions {
  config: Config;
  storage: Storage;
  log: Log;
  encoder: Encoder | null;
  withoutModel: boolean;
  tell(notice: string): void;
  atEnd(close: () => Promise<void>): void;
}

/** The service's own bot, with no platform, worker or sender, on a connection that cannot write. */
export async function openReplayBot(options: ReplayOptions): Promise<Bot> {
  const { config, storage, log, encoder, withoutModel, tell, atEnd } = options;
  const earlier = openEarlierDatabase(storage.url, log, {
    histories: [TICKET_HISTORY, CONVERSATION_HISTORY],
    scratchTables: SCRATCH_TABLES,
  });
  const { db } = earlier;
  atEnd(() => db.end());
  await earlier.goBackTo({ at: new Date() }).catch((error) => {
    throw new SetupError(
      `Cannot set up the replay: ${errorText(error)}. It needs one more connection, and the right to make temporary tables.`,
    );
  });
  const standIns = new StandIns(db, await nextTicketNumber(storage.db));
  const parts = { config, db, adapters: [], wake: async () => {}, log, encoder, standIns, pluginWaitMs: 0 };
  const lasting = await openLastingParts(parts);
  const { agent, desk, gateway, model } = await createCore(
    parts,
    withoutModel ? { ...lasting, model: null } : lasting,
  );
  atEnd(() => gateway.close());
  await waitForPlugins(gateway.plugins, tell);
  for (const plugin of gateway.plugins) {
    const problem = plugin.problem();
    if (problem) tell(`Plug-in ${plugin.name} has a problem, which may change the answers: ${problem}.`);
  }
  return { agent, voices: desk.voices, earlier, standIns, modelName: model?.name ?? null };
}
