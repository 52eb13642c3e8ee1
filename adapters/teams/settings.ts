import { z } from "zod";
import { SetupError } from "../../src/domain/errors.ts";
import { UUID } from "../../src/domain/ids.ts";
import {
  type Environment,
  listSetting,
  parseSettings,
  type SettingQuestion,
  urlSetting,
} from "../../src/infra/config/environment.ts";
import { isLoopback } from "../../src/infra/loopback.ts";

export const TEAMS = "teams";

const AUTH_KINDS = ["secret", "managed-identity", "off"] as const;

/** Our secret goes to these addresses, or our trust comes from them. */
function trustedUrl(fallback: string): z.ZodType<string> {
  return urlSetting(["http", "https"], fallback)
    .refine(
      (url) => url.startsWith("https:") || (URL.canParse(url) && isLoopback(new URL(url).hostname)),
      "must use https.",
    )
    .default(fallback);
}

export const teamsSettingsSchema = z
  .object({
    HOST: z.string().optional(),
    TEAMS_AUTH: z.enum(AUTH_KINDS, { error: `must be one of ${AUTH_KINDS.join(", ")}.` }).default("secret"),
    TEAMS_APP_ID: z.string().toLowerCase().optional(),
    TEAMS_TENANT_ID: z.string().toLowerCase().optional(),
    TEAMS_APP_SECRET: z.string().optional(),
    TEAMS_ALLOWED_TENANTS: listSetting(),
    TEAMS_SERVICE_HOSTS: listSetting(
      "smba.trafficmanager.net,smba.onyx.prod.teams.trafficmanager.net,smba.infra.gcc.teams.microsoft.com",
    ),
    TEAMS_POSTING: z.enum(["direct", "two-step"], { error: "must be direct or two-step." }).default("direct"),
    TEAMS_OPENID_URL: trustedUrl("https://login.botframework.com/v1/.well-known/openidconfiguration"),
    TEAMS_LOGIN_URL: trustedUrl("https://login.microsoftonline.com"),
  })
  .superRefine((settings, context) => {
    const refuse = (setting: string, message: string): void =>
      context.addIssue({ code: "custom", path: [setting], message });
    const { TEAMS_AUTH: auth, HOST: host } = settings;
    if (auth === "off") {
      if (host !== undefined && !isLoopback(host))
        refuse("TEAMS_AUTH", "can be off only when HOST is a loopback address, such as 127.0.0.1.");
      return;
    }
    // The SDK would take a missing id as leave to check nothing.
    if (!UUID.test(settings.TEAMS_APP_ID ?? ""))
      refuse("TEAMS_APP_ID", "must be the bot's Microsoft App ID, a GUID.");
    if (!UUID.test(settings.TEAMS_TENANT_ID ?? ""))
      refuse("TEAMS_TENANT_ID", "must be the app's Directory (tenant) ID, a GUID.");
    if (auth === "secret" && !settings.TEAMS_APP_SECRET) {
      refuse(
        "TEAMS_APP_SECRET",
        "is needed: make a client secret for the app, or set TEAMS_AUTH=managed-identity.",
      );
    }
    if (auth === "managed-identity" && settings.TEAMS_APP_SECRET)
      refuse("TEAMS_APP_SECRET", "must not be set with a managed identity.");
  });

export type TeamsSettings = z.infer<typeof teamsSettingsSchema>;

export const TEAMS_HELP: Record<Exclude<keyof TeamsSettings, "HOST">, string> = {
  TEAMS_APP_ID: "Turns on Teams: the bot's Microsoft App ID",
  TEAMS_TENANT_ID: "The app's Directory (tenant) ID",
  TEAMS_APP_SECRET: "The app's client secret",
  TEAMS_AUTH:
    "`managed-identity` uses the user-assigned identity with that App ID. `off` is for a local emulator: it needs a loopback `HOST`, and replies only to loopback",
  TEAMS_ALLOWED_TENANTS: "More tenants whose conversations are served. Their people are outsiders",
  TEAMS_SERVICE_HOSTS: "The hosts that may be sent the bot's token",
  TEAMS_POSTING: "`two-step` posts a placeholder and fills it in, so that an answer never shows twice",
  TEAMS_OPENID_URL: "Where signing keys come from",
  TEAMS_LOGIN_URL: "Where the bot's token comes from",
};

export const TEAMS_QUESTIONS: SettingQuestion[] = [
  { setting: "TEAMS_APP_ID", ask: "The Teams bot's Microsoft App ID" },
  { setting: "TEAMS_TENANT_ID", ask: "Its Directory (tenant) ID" },
  { setting: "TEAMS_APP_SECRET", ask: "Its client secret" },
];

/** Null when Teams is not set up. */
export function readTeamsSettings(environment: Environment): TeamsSettings | null {
  const { TEAMS_AUTH, TEAMS_APP_ID, TEAMS_TENANT_ID, TEAMS_APP_SECRET } = environment;
  return TEAMS_AUTH || TEAMS_APP_ID || TEAMS_TENANT_ID || TEAMS_APP_SECRET
    ? parseSettings(teamsSettingsSchema, environment)
    : null;
}

export function readAppId({ TEAMS_APP_ID: appId = "" }: Environment): string {
  if (UUID.test(appId)) return appId.toLowerCase();
  throw new SetupError(
    "TEAMS_APP_ID must be the bot's Microsoft App ID, a GUID. Create the Azure Bot first: see docs/teams.md.",
  );
}

/** Also takes a channel's id as it stands in a link, with `%3A` and `%40`. */
export function readTeamsId(written: string): string {
  const id = written
    .replace(/%3a/gi, ":")
    .replace(/%40/g, "@")
    .replace(/;messageid=.*/, "");
  if (UUID.test(id)) return id.toLowerCase();
  if (/^[\w.-]+$|^(?:\d+|a):\S+$/.test(id)) return id;
  throw new SetupError(
    "a person is their Entra object id, and a channel is its conversation id, such as 19:abc@thread.tacv2",
  );
}

/** Whether we may send to this address. Our token goes with every request. */
export function isAllowedService(serviceUrl: string, settings: TeamsSettings): boolean {
  if (!URL.canParse(serviceUrl)) return false;
  const { protocol, hostname, host, username } = new URL(serviceUrl);
  const isLocal = isLoopback(hostname);
  if (username || !(protocol === "https:" || (protocol === "http:" && isLocal))) return false;
  return settings.TEAMS_AUTH === "off" ? isLocal : settings.TEAMS_SERVICE_HOSTS.includes(host);
}

export function isAllowedTenant(tenant: string | undefined, settings: TeamsSettings): boolean {
  const { TEAMS_TENANT_ID: home, TEAMS_ALLOWED_TENANTS: others } = settings;
  // Only an emulator runs with no tenant set.
  if (home === undefined) return true;
  return [home, ...others].some((allowed) => allowed.toLowerCase() === tenant?.toLowerCase());
}
