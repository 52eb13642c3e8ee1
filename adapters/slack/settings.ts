import { z } from "zod";
import { SetupError } from "../../src/domain/errors.ts";
import type { Mark } from "../../src/domain/message.ts";
import {
  type Environment,
  parseSettings,
  type SettingQuestion,
  urlSetting,
} from "../../src/infra/config/environment.ts";

export const SLACK = "slack";
export const ACTION_PREFIX = "deskhand.";
export const REFRESH_HOME = `${ACTION_PREFIX}refresh_home`;
/** The callback id of the message shortcut. */
export const TICKET_SHORTCUT = `${ACTION_PREFIX}open_ticket`;

const OFF = "off";

function emojiSetting(fallback: string): z.ZodType<string> {
  return z
    .string()
    .regex(/^:?[\p{L}\p{N}_+'-]+:?$/u, `must be an emoji's name in Slack, such as ${fallback}, or ${OFF}.`)
    .transform((name) => name.replaceAll(":", "").toLowerCase())
    .default(fallback);
}

const EMOJI_SETTINGS = [
  ["SLACK_TICKET_EMOJI", "open_ticket"],
  ["SLACK_CLAIM_EMOJI", "claim"],
  ["SLACK_RESOLVE_EMOJI", "resolve"],
] as const;

export const slackSettingsSchema = z.object({
  SLACK_BOT_TOKEN: z
    .string({
      error: "is needed too: copy the Bot User OAuth Token from your Slack app's OAuth & Permissions page.",
    })
    .refine(
      (token) => !token.startsWith("xapp-"),
      "holds an app-level token. It needs the one that starts with xoxb-.",
    ),
  SLACK_SIGNING_SECRET: z.string().optional(),
  SLACK_APP_TOKEN: z
    .string()
    .startsWith(
      "xapp-",
      "must be an app-level token, which starts with xapp-. Make one on your Slack app's Basic Information page.",
    )
    .optional(),
  SLACK_API_URL: urlSetting(["http", "https"], "https://slack.com/api/").default("https://slack.com/api/"),
  SLACK_TICKET_EMOJI: emojiSetting("ticket"),
  SLACK_CLAIM_EMOJI: emojiSetting("eyes"),
  SLACK_RESOLVE_EMOJI: emojiSetting("white_check_mark"),
});

export type SlackSettings = z.infer<typeof slackSettingsSchema>;

export const SLACK_HELP: Record<keyof SlackSettings, string> = {
  SLACK_BOT_TOKEN: "Turns on Slack",
  SLACK_APP_TOKEN: "For Socket Mode",
  SLACK_SIGNING_SECRET: "For HTTP, at `/slack/events`",
  SLACK_API_URL: "Another address for the Web API",
  SLACK_TICKET_EMOJI: "The reaction that makes a ticket of a message, or `off`",
  SLACK_CLAIM_EMOJI: "The reaction by which staff claim a ticket, or `off`",
  SLACK_RESOLVE_EMOJI: "The reaction by which staff resolve a ticket, or `off`",
};

export const SLACK_QUESTIONS: SettingQuestion[] = [
  { setting: "SLACK_BOT_TOKEN", ask: "Slack's Bot User OAuth Token (xoxb-…)" },
  { setting: "SLACK_APP_TOKEN", ask: "Its app-level token, for Socket Mode (xapp-…; empty for HTTP)" },
  { setting: "SLACK_SIGNING_SECRET", ask: "Its signing secret, for HTTP", unless: "SLACK_APP_TOKEN" },
];

/** What each reaction that is turned on does, by its emoji's name. */
export function emojiMeanings(settings: SlackSettings): Map<string, Mark["does"]> {
  const meanings = new Map<string, Mark["does"]>();
  for (const [setting, does] of EMOJI_SETTINGS) {
    const name = settings[setting];
    if (meanings.has(name))
      throw new SetupError(`${setting} names an emoji that already does something else.`);
    if (name !== OFF) meanings.set(name, does);
  }
  return meanings;
}

/** Null when Slack is not set up. */
export function readSlackSettings(environment: Environment): SlackSettings | null {
  const { SLACK_BOT_TOKEN, SLACK_SIGNING_SECRET, SLACK_APP_TOKEN } = environment;
  if (!SLACK_BOT_TOKEN && !SLACK_SIGNING_SECRET && !SLACK_APP_TOKEN) return null;
  const settings = parseSettings(slackSettingsSchema, environment);
  // So that a clash is reported with the other settings' mistakes, before anything starts.
  emojiMeanings(settings);
  return settings;
}

export function readSlackId(id: string): string {
  if (id === "members" || /^[A-Z][\w-]*$/.test(id)) return id;
  throw new SetupError("Slack ids look like U0123ABC or C0123ABC; a name does not work");
}
