import { z } from "zod";
import { type Environment, parseSettings, urlSetting } from "../../src/infra/config/environment.ts";

export const mailSettingsSchema = z.object({
  SMTP_URL: urlSetting(["smtp", "smtps"], "smtps://user:password@mail.example.com"),
  SMTP_FROM: z.string().includes("@", "must be an address, such as support@example.com.").optional(),
});

export type MailSettings = z.infer<typeof mailSettingsSchema>;

export const MAIL_HELP: Record<keyof MailSettings, string> = {
  SMTP_URL: "A mail server, such as `smtps://user:password@host`, so that guests can verify themselves",
  SMTP_FROM: "The sender, if it is not that user",
};

/** Null when there is no mail server. */
export function readMailSettings(environment: Environment): MailSettings | null {
  return environment.SMTP_URL ? parseSettings(mailSettingsSchema, environment) : null;
}
