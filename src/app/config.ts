import type { Environment } from "../infra/config/environment.ts";
import { loadSettings, type Settings } from "../infra/config/settings.ts";
import { type OpenPlatform, PLATFORMS, readAddress } from "./platforms.ts";

export interface Config {
  settings: Settings;
  /** The platforms that are set up. */
  platforms: OpenPlatform[];
}

/** Validates every setting, once, before anything starts. */
export function loadConfig(environment: Environment): Config {
  const given = loadSettings(environment);
  const settings = {
    ...given,
    DESKHAND_TRIAGE: given.DESKHAND_TRIAGE && readAddress(given.DESKHAND_TRIAGE, "DESKHAND_TRIAGE"),
    DESKHAND_LEADS: given.DESKHAND_LEADS.map((entry) => readAddress(entry, "DESKHAND_LEADS")),
    DESKHAND_STAFF: given.DESKHAND_STAFF.map((entry) => readAddress(entry, "DESKHAND_STAFF")),
  };
  return {
    settings,
    platforms: [...PLATFORMS.values()].flatMap((kind) => kind.configure(environment) ?? []),
  };
}
