import { z } from "zod";
import {
  type Environment,
  listSetting,
  parseSettings,
  type SettingQuestion,
} from "../../src/infra/config/environment.ts";

export const webSettingsSchema = z.object({
  WEB_CHAT_ORIGINS: listSetting()
    .transform((sites) => sites.map((site) => site.replace(/\/$/, "")))
    .refine(
      (origins) => origins.every((origin) => /^https?:\/\/[\w.-]+(?::\d+)?$/.test(origin)),
      "must list sites such as https://www.example.com, with no path.",
    ),
  WEB_CHAT_SECRET: z
    .string()
    .min(32, "must be at least 32 characters, such as the output of `openssl rand -hex 32`.")
    .optional(),
});

export type WebSettings = z.infer<typeof webSettingsSchema>;

export const WEB_HELP: Record<keyof WebSettings, string> = {
  WEB_CHAT_ORIGINS: "Turns on the web chat, for these sites",
  WEB_CHAT_SECRET: "The key with which your site signs its customers' tokens: 32 characters or more",
};

export const WEB_QUESTIONS: SettingQuestion[] = [
  { setting: "WEB_CHAT_ORIGINS", ask: "Your site's address, such as https://www.example.com" },
];

export function readWebSettings(environment: Environment): WebSettings {
  return parseSettings(webSettingsSchema, environment);
}
