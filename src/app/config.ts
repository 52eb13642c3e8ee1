import { readSlackSettings, SLACK, slackIdProblem } from "../../adapters/slack/settings.ts";
import type { Platform } from "../domain/adapter.ts";
import { SetupError } from "../domain/errors.ts";
import { type Address, splitAddress } from "../domain/people.ts";
import type { Environment } from "../infra/config/environment.ts";
import { loadSettings, type Settings } from "../infra/config/settings.ts";
import type { Log } from "../infra/log.ts";

type OpenPlatform = (log: Log) => Promise<Platform>;

interface PlatformKind {
  idProblem(id: string): string | null;
  /** Null when the platform is not set up. Its SDK is slow to load, and is loaded only when opened. */
  configure(environment: Environment): OpenPlatform | null;
}

const PLATFORMS: Record<string, PlatformKind> = {
  [SLACK]: {
    idProblem: slackIdProblem,
    configure(environment) {
      const settings = readSlackSettings(environment);
      return (
        settings &&
        (async (log) => (await import("../../adapters/slack/platform.ts")).createSlack(settings, log))
      );
    },
  },
};

export interface Config {
  settings: Settings;
  /** The platforms that are set up. */
  platforms: OpenPlatform[];
}

/** Why this cannot name a person or a channel, or null. */
export function addressProblem(value: Address): string | null {
  const { platform, id } = splitAddress(value);
  const kind = value.includes(":") && Object.hasOwn(PLATFORMS, platform) ? PLATFORMS[platform] : undefined;
  const prefixes = Object.keys(PLATFORMS).map((name) => `${name}:`);
  return kind ? kind.idProblem(id) : `it must start with ${prefixes.join(" or ")}, as in ${SLACK}:U0123`;
}

/** Validates every setting, once, before anything starts. */
export function loadConfig(environment: Environment): Config {
  const settings = loadSettings(environment);
  const { DESKHAND_TRIAGE, DESKHAND_LEADS, DESKHAND_STAFF } = settings;
  const named = { DESKHAND_TRIAGE: DESKHAND_TRIAGE ? [DESKHAND_TRIAGE] : [], DESKHAND_LEADS, DESKHAND_STAFF };
  const problems = Object.entries(named).flatMap(([setting, addresses]) =>
    addresses.flatMap((entry) => {
      const problem = addressProblem(entry);
      return problem ? [`${setting} cannot hold "${entry}": ${problem}.`] : [];
    }),
  );
  if (problems.length > 0) throw new SetupError(problems.join("\n"));
  return {
    settings,
    platforms: Object.values(PLATFORMS).flatMap((kind) => kind.configure(environment) ?? []),
  };
}
