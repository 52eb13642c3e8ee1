import { readMailSettings } from "../../adapters/mail/settings.ts";
import { type OpenPlatform, PLATFORMS, readAddress } from "../../adapters/platforms.ts";
import { readWebSettings, type WebSettings } from "../../adapters/web/settings.ts";
import { openPolicyFile, type PolicyFile } from "../desk/policy/file.ts";
import type { Policy } from "../desk/policy/schema.ts";
import type { Adapter, Platform } from "../domain/adapter.ts";
import { missingPlugins } from "../domain/procedures.ts";
import { CONSOLE_TRIAGE } from "../domain/web.ts";
import type { Environment } from "../infra/config/environment.ts";
import { loadSettings, type Settings } from "../infra/config/settings.ts";
import type { Log } from "../infra/log.ts";
import type { Sql } from "../infra/postgres/database.ts";

export interface Config {
  settings: Settings;
  policy: Policy;
  /** Where a running service looks for a new policy; null to keep this one. */
  policyFile: PolicyFile | null;
  /** Opens the mailer; null when there is no mail server. */
  mail: (() => Promise<Adapter>) | null;
  /** The platforms that are set up. */
  platforms: OpenPlatform[];
  web: WebSettings;
  /** The settings that OpenTelemetry and LangSmith read for themselves. */
  tracing: Environment;
}

function policyFileOf(environment: Environment): PolicyFile {
  return openPolicyFile(environment, (written) => readAddress(written, "it"));
}

export function readPolicy(environment: Environment): Policy {
  const { parse, text, listed } = policyFileOf(environment);
  return parse(text, listed);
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
  const mailSettings = readMailSettings(environment);
  const policyFile = policyFileOf(environment);
  return {
    settings,
    policy: policyFile.parse(policyFile.text, policyFile.listed),
    policyFile,
    mail:
      mailSettings &&
      (async () => (await import("../../adapters/mail/adapter.ts")).createMailer(mailSettings)),
    web: readWebSettings(environment),
    tracing: Object.fromEntries(
      Object.entries(environment).filter(([name]) => /^(?:OTEL|LANGSMITH)_/.test(name)),
    ),
    platforms: [...PLATFORMS.values()].flatMap((kind) => kind.configure(environment) ?? []),
  };
}

/** The same, but reaching no platform, mail server, plug-in, tracker or webhook. A procedure stays if `standIns` has its plug-ins. */
export function isolated(config: Config, standIns: Policy["mcpServers"] = {}): Config {
  const present = Object.keys(standIns);
  return {
    ...config,
    platforms: [],
    mail: null,
    policyFile: null,
    policy: {
      ...config.policy,
      routing: [],
      tickets: { ...config.policy.tickets, cards: null },
      mcpServers: standIns,
      procedures: config.policy.procedures.filter((one) => missingPlugins(one, present).length === 0),
      webhooks: {},
      trackers: {},
    },
    settings: { ...config.settings, DESKHAND_TRIAGE: undefined, ANALYTICS_DATABASE_URL: undefined },
  };
}

export function openPlatforms({ platforms }: Config, sql: Sql, log: Log): Promise<Platform[]> {
  return Promise.all(platforms.map((open) => open(sql, log)));
}

/** The demo's page has a triage of its own, unless there is a real one. */
export function withDemoTriage(config: Config): Config {
  const { settings, platforms } = config;
  return platforms.length > 0
    ? config
    : { ...config, settings: { ...settings, DESKHAND_TRIAGE: settings.DESKHAND_TRIAGE ?? CONSOLE_TRIAGE } };
}
