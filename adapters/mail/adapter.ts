import { createTransport } from "nodemailer";
import { type Adapter, MAIL, type SendFailure } from "../../src/domain/adapter.ts";
import { decodeMail } from "../../src/domain/post-bodies.ts";
import { SECOND_MS } from "../../src/infra/time.ts";
import { NOBODY, PLACELESS } from "../common/placeless.ts";
import type { MailSettings } from "./settings.ts";

const LIMIT_MS = String(10 * SECOND_MS);

/** A server's own words can hold the address, so only its codes are kept. */
function toFailure({
  responseCode = 0,
  code = "no answer",
}: {
  responseCode?: number;
  code?: string;
}): SendFailure {
  const reason = `SMTP ${responseCode || code}`;
  // A wrong password is the operator's to mend, and the mail should then go.
  return { outcome: responseCode >= 500 && code !== "EAUTH" ? "refused" : "retry", reason };
}

export function createMailer({ SMTP_URL, SMTP_FROM }: MailSettings): Adapter {
  const url = new URL(SMTP_URL);
  for (const limit of ["connectionTimeout", "greetingTimeout", "socketTimeout"])
    url.searchParams.set(limit, LIMIT_MS);
  const transport = createTransport(url.href);
  const login = decodeURIComponent(url.username);
  const from = SMTP_FROM ?? (login.includes("@") ? login : `deskhand@${url.hostname}`);
  return {
    ...PLACELESS,
    platform: MAIL,
    profile: async () => NOBODY,
    async diagnose() {
      const problem = await transport.verify().then(
        () => null,
        (error) => `${toFailure(error).reason}. Check the host, port, user and password in SMTP_URL`,
      );
      return [{ what: MAIL, problem }];
    },
    async send(to, body, { marker }) {
      const mail = decodeMail(body);
      if (!("user" in to) || !mail)
        return { outcome: "refused", reason: "a mail needs an address and a subject" };
      // With one Message-ID for every attempt, a mailbox shows a repeat only once.
      const message = {
        from,
        to: { name: "", address: to.user },
        ...mail,
        messageId: `<${marker}@deskhand>`,
      };
      return transport.sendMail(message).then(() => ({ outcome: "sent", postId: marker }), toFailure);
    },
  };
}
