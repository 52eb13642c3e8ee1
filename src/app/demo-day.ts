import { moveDayToToday } from "../demo/day/clock.ts";
import { keepAsSample, playScenes, unplayedScenes } from "../demo/day/play.ts";
import type { Scene } from "../demo/day/scene.ts";
import { parsePolicy } from "../desk/policy/load.ts";
import { CONSOLE_TRIAGE } from "../domain/web.ts";
import type { Log } from "../infra/log.ts";
import { type Database, lockKeyForSession, withClient } from "../infra/postgres/database.ts";
import type { Storage } from "../infra/postgres/storage.ts";
import { type Config, isolated } from "./config.ts";
import { createCore } from "./core.ts";

/** The standard lines name a time, which would be wrong once the day has moved. */
const TIMELESS_LINES = {
  reply_due: "You can expect a reply here.",
  ticket_reply_due: "Ticket #{ticket} is with our team.",
};

/** The standard policy, whose desk is always open, with no model and nobody to call. */
function sampleCompany(given: Config): Config {
  const config = isolated(given);
  const standard = parsePolicy("the standard policy", "", (written) => written, {});
  return {
    ...config,
    policy: { ...standard, bot: given.policy.bot, templates: TIMELESS_LINES },
    settings: {
      ...config.settings,
      DESKHAND_TRIAGE: CONSOLE_TRIAGE,
      DESKHAND_LEADS: [],
      DESKHAND_STAFF: [],
      DESKHAND_PHRASES: undefined,
      OPENAI_API_KEY: undefined,
      OPENAI_BASE_URL: undefined,
      OPENAI_EMBEDDING_MODEL: undefined,
    },
  };
}

async function play(config: Config, db: Database, scenes: Scene[], log: Log): Promise<void> {
  const { desk, inbox, runner, sender, gateway } = await createCore({
    config: sampleCompany(config),
    db,
    adapters: [],
    wake: async () => {},
    log: log.child({}, { level: log.isLevelEnabled("warn") ? "warn" : log.level }),
    subscribers: [keepAsSample],
  });
  try {
    await playScenes({ ...desk, inbox, runner, sender }, scenes, log);
  } finally {
    await gateway.close();
  }
}

/**
 * Gives the sample data its day at the desk, or brings that day up to now. It does nothing to real data.
 * Call it before the service starts, whose workers would otherwise answer the day's messages.
 */
export async function openDemoDay(config: Config, { db, url, isDemo }: Storage, log: Log): Promise<void> {
  if (!isDemo) return;
  await withClient(url, async (client) => {
    await lockKeyForSession(client, "the demo's day");
    await moveDayToToday(db);
    const scenes = await unplayedScenes(db);
    if (scenes.length > 0) await play(config, db, scenes, log);
  });
}
