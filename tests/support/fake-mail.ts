import { once } from "node:events";
import { SMTPServer } from "smtp-server";
import { onTestFinished } from "vitest";

/** A real SMTP server on loopback that keeps what it is sent. */
export async function fakeMail() {
  const mails = [];
  const server = new SMTPServer({
    authOptional: true,
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 100,
    async onData(stream, session, done) {
      const text = Buffer.concat(await stream.toArray())
        .toString()
        .replaceAll("=\r\n", "");
      mails.push({ to: session.envelope.rcptTo[0].address, text });
      done();
    },
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => new Promise((resolve) => server.close(resolve)));
  return {
    mails,
    env: { SMTP_URL: `smtp://127.0.0.1:${server.server.address().port}`, SMTP_FROM: "help@example.com" },
  };
}
