import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readPolicy } from "../../../src/app/config.ts";
import { pageOnSite } from "../../../src/desk/reply-mail.ts";
import { fakeMail } from "../../support/fake-mail.ts";
import { scratchFolder } from "../../support/servers.ts";
import { escalate, newGuest, siteToken, visitor, webWorld } from "../../support/web.ts";

const SITE = "https://www.example.com";

test.each([
  [`${SITE}/orders/7?token=secret#secret`, `${SITE}/orders/7`],
  [`${SITE}/cart;jsessionid=secret`, `${SITE}/cart`],
  ["https://user:secret@www.example.com/", `${SITE}/`],
  [`${SITE}.other.example/`, null],
  ["http://www.example.com/", null],
  [`blob:${SITE}/1`, null],
  ["no address", null],
])("a mail's link to %s is %s", (page, link) => {
  expect(pageOnSite(page, [SITE])).toBe(link);
});

test("the policy cannot turn the mail on without a mail server", () => {
  const DESKHAND_CONFIG = join(scratchFolder(), "deskhand.yaml");
  writeFileSync(DESKHAND_CONFIG, "web_chat:\n  mail_after: 10m\n");
  expect(() => readPolicy({ DESKHAND_CONFIG, WEB_CHAT_ORIGINS: SITE })).toThrow(
    /line 2.*needs SMTP_URL to be set/,
  );
});

test("a verified visitor is mailed once for a run of replies that they have not seen, in their language", async () => {
  const { mails, env } = await fakeMail();
  const translations = { fr: { reply_mail: "Nous avons repondu." } };
  const world = await webWorld({
    isDemo: false,
    env,
    policy: { web_chat: { mail_after: "10m" }, translations },
  });
  const dana = visitor(world.serviceUrl, await siteToken({ sub: "5" }));
  const { id } = await escalate(world, dana);
  const reply = (ticket) => world.dm("ULEAD", `reply ${ticket}: The word is walrus.`);
  const see = async () =>
    dana.seen({ post: (await dana.state()).unseen.at(-1), page: `${SITE}/orders?key=secret` });

  const timers = () => world.rows("select due_at from timers where kind = 'reply_mail'");
  async function tenMinutesPass() {
    await world.rows("update outbox set finished_at = finished_at - interval '10 minutes'");
    await world.rows("update conversations set seen_at = seen_at - interval '10 minutes'");
    await world.fire("reply_mail");
  }

  await reply(id);
  await see();
  await tenMinutesPass();
  expect([mails, (await dana.state()).unseen, await timers()]).toEqual([[], [], []]);

  // A later reply does not put the mail off, and has its own ten minutes once the earlier one is seen.
  await reply(id);
  const forFirst = await timers();
  await see();
  await reply(id);
  expect(await timers()).toEqual(forFirst);
  await world.fire("reply_mail");
  expect(mails).toEqual([]);
  await tenMinutesPass();
  expect(mails).toHaveLength(1);
  await reply(id);
  await tenMinutesPass();
  const [{ email }] = await world.rows("select email from customers where id = 5");
  expect(mails).toEqual([{ to: email, text: expect.stringContaining(`${SITE}/orders#support-chat`) }]);
  expect(mails[0].text).toContain("the chat on www.example.com.");
  expect(mails[0].text).not.toMatch(/walrus|secret/);

  await see();
  await world.db.query("update conversations set language = 'fr' where key = 'web:customer-5'");
  const [linked, proved] = [1, 2].map(() => visitor(world.serviceUrl, newGuest()));
  const tickets = [await escalate(world, linked)];
  await world.link(tickets[0].requester, 6);
  const [other] = await world.rows("select email from customers where id = 7");
  await escalate(world, proved, `verify ${other.email}`);
  await escalate(world, proved, /code is (\d{6})/.exec(mails.at(-1).text)[1]);
  tickets.push(await escalate(world, proved));
  mails.length = 0;
  for (const ticket of [{ id }, ...tickets]) await reply(ticket.id);
  await tenMinutesPass();
  expect(Object.fromEntries(mails.map(({ to, text }) => [to, text]))).toEqual({
    [email]: expect.stringContaining("Nous avons repondu."),
    [other.email]: expect.stringContaining(`${SITE}/#support-chat`),
  });
});
