import type { Manifest, ManifestOptions, Platform } from "../src/domain/adapter.ts";
import { SetupError } from "../src/domain/errors.ts";
import { type Address, address, splitAddress } from "../src/domain/people.ts";
import { CONSOLE_TRIAGE, WEB } from "../src/domain/web.ts";
import type { Environment, SettingQuestion } from "../src/infra/config/environment.ts";
import type { Log } from "../src/infra/log.ts";
import type { Sql } from "../src/infra/postgres/database.ts";
import { adapterStore } from "../src/messaging/adapter-store.ts";
import { readSlackId, readSlackSettings, SLACK, SLACK_HELP, SLACK_QUESTIONS } from "./slack/settings.ts";
import { readTeamsId, readTeamsSettings, TEAMS, TEAMS_HELP, TEAMS_QUESTIONS } from "./teams/settings.ts";

export type OpenPlatform = (sql: Sql, log: Log) => Promise<Platform>;

interface PlatformKind {
  /** The id in its usual spelling. Throws a `SetupError` that says what is wrong with it. */
  readId(id: string): string;
  /** Whether an id is a channel's or a group chat's, and not a person's. */
  isChannel(id: string): boolean;
  /** Its settings, with their meanings. */
  help: Environment;
  /** What `init` asks. */
  questions: SettingQuestion[];
  /** Whether its adapter can find a post that it has sent. */
  canReadBack: boolean;
  /** Null when the platform is not set up. Its SDK is slow to load, and is loaded only when opened. */
  configure(environment: Environment): OpenPlatform | null;
  manifest(options: ManifestOptions, environment: Environment): Promise<Manifest>;
}

/** The rest of the source learns of the platforms here, and names none. */
export const PLATFORMS: ReadonlyMap<string, PlatformKind> = new Map<string, PlatformKind>([
  [
    SLACK,
    {
      readId: readSlackId,
      isChannel: (id) => /^[CG]/.test(id),
      help: SLACK_HELP,
      questions: SLACK_QUESTIONS,
      canReadBack: true,
      configure(environment) {
        const settings = readSlackSettings(environment);
        return (
          settings &&
          (async (sql, log) =>
            (await import("./slack/platform.ts")).createSlack(settings, adapterStore(sql, SLACK), log))
        );
      },
      manifest: async (options) => (await import("./slack/manifest.ts")).slackManifest(options),
    },
  ],
  [
    TEAMS,
    {
      readId: readTeamsId,
      isChannel: (id) => id.startsWith("19:"),
      help: TEAMS_HELP,
      questions: TEAMS_QUESTIONS,
      canReadBack: false,
      configure(environment) {
        const settings = readTeamsSettings(environment);
        return (
          settings &&
          (async (sql, log) =>
            (await import("./teams/platform.ts")).createTeams(settings, adapterStore(sql, TEAMS), log))
        );
      },
      manifest: async (options, environment) =>
        (await import("./teams/manifest.ts")).teamsManifest(options, environment),
    },
  ],
]);

export const EXAMPLE_PERSON = address(SLACK, "U0123");
/** Where people can write to the bot. Each has a page in the manual. */
export const WAYS_IN = [...PLATFORMS.keys(), WEB];
export const SETUP_PAGES = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(
  WAYS_IN.map((name) => `docs/${name}.md`),
);

/** Checks a person's or a channel's address, as an operator wrote it in `where`. */
export function readAddress(written: string, where: string): Address {
  if (written === CONSOLE_TRIAGE) return written;
  const { platform, id } = splitAddress(written);
  const kind = written.includes(":") ? PLATFORMS.get(platform) : undefined;
  const prefixes = [...PLATFORMS.keys()].map((name) => `${name}:`).join(" or ");
  try {
    if (!kind) throw new SetupError(`it must start with ${prefixes}, as in ${EXAMPLE_PERSON}`);
    return address(platform, kind.readId(id));
  } catch (error) {
    throw error instanceof SetupError
      ? new SetupError(`${where} cannot hold "${written}": ${error.message}.`)
      : error;
  }
}

/** For looking someone up. An address that Deskhand gave out itself, as to a visitor or a colleague, is taken as it is. */
export function readStoredAddress(written: string, where: string): Address {
  const isOurOwn = /^[a-z\d]+:\S+$/.test(written) && !PLATFORMS.has(splitAddress(written).platform);
  return isOurOwn ? written : readAddress(written, where);
}

export function isChannelAddress(written: Address): boolean {
  const { platform, id } = splitAddress(written);
  return PLATFORMS.get(platform)?.isChannel(id) ?? false;
}
