import { z } from "zod";
import { SetupError } from "../../src/domain/errors.ts";
import {
  type Environment,
  parseSettings,
  type SettingQuestion,
  urlSetting,
} from "../../src/infra/config/environment.ts";

export const SLACK = "slack";
export const ACTION_PREFIX = "deskhand.";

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
});

export type SlackSettings = z.infer<typeof slackSettingsSchema>;

export const SLACK_HELP: Record<keyof SlackSettings, string> = {
  SLACK_BOT_TOKEN: "Turns on Slack",
  SLACK_APP_TOKEN: "For Socket Mode",
  SLACK_SIGNING_SECRET: "For HTTP, at `/slack/events`",
  SLACK_API_URL: "Another address for the Web API",
};

export const SLACK_QUESTIONS: SettingQuestion[] = [
  { setting: "SLACK_BOT_TOKEN", ask: "Slack's Bot User OAuth Token (xoxb-…)" },
  { setting: "SLACK_APP_TOKEN", ask: "Its app-level token, for Socket Mode (xapp-…; empty for HTTP)" },
  { setting: "SLACK_SIGNING_SECRET", ask: "Its signing secret, for HTTP", unless: "SLACK_APP_TOKEN" },
];

/** Null when Slack is not set up. */
export function readSlackSettings(environment: Environment): SlackSettings | null {
  const { SLACK_BOT_TOKEN, SLACK_SIGNING_SECRET, SLACK_APP_TOKEN } = environment;
  return SLACK_BOT_TOKEN || SLACK_SIGNING_SECRET || SLACK_APP_TOKEN
    ? parseSettings(slackSettingsSchema, environment)
    : null;
}

export function readSlackId(id: string): string {
  if (id === "members" || /^[A-Z][\w-]*$/.test(id)) return id;
  throw new SetupError("Slack ids look like U0123ABC or C0123ABC; a name does not work");
}
