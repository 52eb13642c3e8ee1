import { z } from "zod";
import { type Environment, parseSettings, urlSetting } from "../../src/infra/config/environment.ts";

const schema = z.object({
  SMTP_URL: urlSetting(["smtp", "smtps"], "smtps://user:password@mail.example.com"),
  SMTP_FROM: z.string().includes("@", "must be an address, such as support@example.com.").optional(),
});

export type MailSettings = z.infer<typeof schema>;

/** Null when there is no mail server. */
export function readMailSettings(environment: Environment): MailSettings | null {
  return environment.SMTP_URL ? parseSettings(schema, environment) : null;
}
