import { seedDemo } from "../demo/seed.ts";
import type { Settings } from "../infra/config/settings.ts";
import type { Log } from "../infra/log.ts";
import { type DataChoice, openDatabase, type Storage } from "../infra/postgres/storage.ts";

const DEMO = { recordTables: ["customers", "tickets", "help_pages"], seed: seedDemo };

export function openStorage(settings: Settings, choice: DataChoice, log: Log): Promise<Storage> {
  return openDatabase(settings, choice, DEMO, log);
}
