import { expect, test } from "vitest";
import { fakeMail } from "../support/fake-mail.ts";
import { shown } from "../support/fake-slack.ts";
import { until } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";

const DANA = "dana.whitfield@example.com";

async function mailWorld(options = {}) {
  const { mails, env } = await fakeMail();
  const world = await slackWorld({ ...options, env });
  const say = async (text, user = "UGUEST") => (await world.dm(user, text)).map(shown).join("\n");
  const code = () => /code is (\d{6})/.exec(mails.at(-1).text)[1];
  return { world, mails, say, code, wrongCode: () => (code() === "000000" ? "111111" : "000000") };
}

test("a guest links themselves with a mailed code, and their request goes on", async () => {
  const { world, mails, say, code } = await mailWorld({ withModel: true });
  expect(shown((await world.mention("UGUEST", "COPEN", "what plan am I on?"))[0])).toContain(
    "mail you a code",
  );
  await say(`it's <mailto:${DANA}|${DANA}>`);
  expect(mails).toMatchObject([{ to: DANA }]);
  await world.restart();
  expect(await say(code())).toMatch(/you're verified.*on the premium tier/s);
  expect(JSON.stringify([world.model.requests, await world.rows("select body from outbox")])).not.toContain(
    code(),
  );
});

test("an unknown address gets the same replies as a known one", async () => {
  const { mails, say, wrongCode } = await mailWorld();
  expect(await say("nobody@example.com", "UOTHER")).toBe(await say(DANA));
  expect(await say(wrongCode(), "UOTHER")).toBe(await say(wrongCode()));
  expect(mails).toHaveLength(1);
});

test("a code expires, allows five tries, belongs to who asked, and dies if typed in public", async () => {
  const { world, say, code, wrongCode } = await mailWorld();
  await say(DANA);
  await say("nobody@example.com", "UOTHER");
  expect(await say(code(), "UOTHER")).toContain("wrong or has expired");
  await world.rows("update verifications set expires_at = now()");
  expect(await say(code())).toContain("wrong or has expired");

  await say(DANA);
  for (let tries = 0; tries < 5; tries++) await say(wrongCode());
  expect(await say(code())).toContain("too many tries");

  await say(DANA);
  expect(shown((await world.mention("UGUEST", "COPEN", code()))[0])).toContain("cancelled that code");
  expect(await say(code())).toContain("wrong or has expired");
  expect(await say(DANA)).toContain("too many tries");
  expect(await world.rows("select from links")).toEqual([]);
});

test("a changed address is announced to the old one, once, and only when it has changed", async () => {
  const { world, mails, say } = await mailWorld();
  await world.link("UGUEST", 5);
  await say("change my email to d@new.example");
  expect(await world.rows("select from outbox where kind = 'mail'")).toEqual([]);
  await say("yes");
  await until(() => mails.length > 0);
  expect(mails).toEqual([{ to: DANA, text: expect.stringContaining("no longer this one") }]);
});

test("it takes only what is meant for it, and nothing once a person has the conversation", async () => {
  const { world, mails, say } = await mailWorld();
  const [card] = await world.dm(
    "UGUEST",
    "Verify email page is down for all our users, urgent, I need a human",
  );
  await world.press("USTAFF", card, "Claim");
  expect(await say(DANA)).toContain(`wrote:\n“${DANA}”`);
  expect(mails).toEqual([]);
});
