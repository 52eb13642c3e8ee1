import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { policySchema } from "../../src/desk/policy/schema.ts";
import { TEMPLATES } from "../../src/domain/wording.ts";
import { languageAfter } from "../../src/languages/detect.ts";
import { isFaithful } from "../../src/languages/translate.ts";
import { formatTime } from "../../src/tickets/hours.ts";
import { restoreBackup } from "../../src/transfer/backup/restore.ts";
import { backUp } from "../../src/transfer/backup/snapshot.ts";
import { markedLines } from "../support/fake-model.ts";
import { buttonsOf, shown } from "../support/fake-slack.ts";
import { outsideData } from "../support/outside-data.ts";
import { scratchFolder, silentLog } from "../support/servers.ts";
import { slackWorld, terminalWorld } from "../support/world.ts";
import { emptyDatabase } from "../transfer/support.ts";

const QUESTION = "Est-ce que vous livrez aussi en Belgique le samedi ?";
/** Too short to change a conversation's language. */
const PERSON = "human please";
const marked = (name) => `⟦${TEMPLATES[name]}⟧`;
const askedFor = ({ model }) => model.translations.flatMap((request) => Object.keys(markedLines(request)));

describe("a conversation's language", () => {
  test.each([
    [QUESTION, null, "fr"],
    ["On a un problème avec la facture", null, "fr"],
    ["Ich will mein Passwort ändern", "fr", "de"],
    ["No puedo entrar a mi cuenta", null, "es"],
    ["У меня не открывается страница оплаты", null, "ru"],
    ["パスワードを忘れました", null, "ja"],
    ['Je vois "The page you asked for is not there" depuis ce matin', null, "fr"],
    ["oui", null, null],
    ["ok", "fr", "fr"],
    ["thanks", "fr", "fr"],
    ["+33 6 12 34 56 78", "fr", "fr"],
    ["2031-01-04 10:02:11 ERROR could not connect to the server\n    at open (db.js:4)", "fr", "fr"],
    ["```\nthe file is not there\n```", "fr", "fr"],
    ["Jean Pierre de la Fontaine", null, null],
    ["Change my name to Jean Pierre de la Fontaine", null, null],
    ["invoice export broken", null, null],
    ["Can we go on in English, please?", "fr", null],
  ])("after %j, from %s, is %s", async (text, before, after) => {
    expect(await languageAfter(text, before)).toBe(after);
  });

  test.for([
    ["languages", 0.95],
    ["routing", 0.995],
    ["openers", 0.995],
  ])("is found for the public messages in %s", async ([name, share], { skip }) => {
    const folder = outsideData(name) ?? skip();
    const rows = readFileSync(join(folder, "messages.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
    let right = 0;
    for (const { text, language = null } of rows) if ((await languageAfter(text, null)) === language) right++;
    expect(right / rows.length).toBeGreaterThanOrEqual(share);
  });
});

test.each([
  ["Ticket #{ticket} by {when}.", "{when} : ticket n° {ticket}.", true],
  ["Call 112 or see example.com", "Voir example.com ou appeler le 112", true],
  ["Ticket #{ticket}.", "Le ticket.", false],
  ["Ticket #{ticket}.", "Ticket {billet}.", false],
  ["Ticket #{ticket}.", "Ticket {ticket} {ticket}.", false],
  ["Done.", "Fait {équipe}.", false],
  ["Done.", "Fait, sous 24 heures.", false],
  ["Done.", "٣ تم", false],
  ["Done.", "Fait : voir example.com", false],
  ["Done.", "", false],
])("a translation of %j as %j is kept: %s", (source, translated, isKept) => {
  expect(isFaithful(source, translated)).toBe(isKept);
});

test.each([
  [{ fr: { handed_off: "C'est transmis." } }, true],
  [{ fr: { no_such_line: "Non" } }, false],
  [{ fr: { nudge: "Toujours là ?" } }, false],
  [{ fr: { handed_off: "{name}" } }, false],
  [{ French: {} }, false],
  [{ jp: {} }, false],
  [{ en: {} }, false],
])("the policy's translations %j are valid: %s", (translations, isValid) => {
  expect(policySchema(String).safeParse({ translations }).success).toBe(isValid);
});

test("a time is written as its language writes it", () => {
  const hours = { zone: "UTC", holidays: [] };
  expect(formatTime(hours, new Date("2020-03-02T14:30Z"), "fr")).toMatch(/^lun\. 2 mars.*14:30 \(UTC\)$/);
  expect(formatTime(hours, new Date("2020-03-02T14:30Z"), "ja")).toMatch(/^3月2日/);
});

test("lines are translated once, before the first reply, and again only when reworded", async () => {
  const policy = { templates: { thanks: "Any time!" }, translations: { fr: { goodbye: "Au revoir !" } } };
  const world = await terminalWorld({ withModel: true, policy });
  await world.ask(5, "Do you deliver on Saturdays?", "english");
  expect(world.model.translations).toEqual([]);

  await Promise.all([world.ask(5, QUESTION), world.ask(4, QUESTION, "other")]);
  const names = Object.keys(TEMPLATES).filter((name) => name !== "goodbye");
  expect(askedFor(world).sort()).toEqual(names.sort());
  expect(JSON.stringify(world.model.translations)).not.toContain("Belgique");
  expect((await world.ask(5, "thanks")).text).toBe("⟦Any time!⟧");
  expect((await world.ask(5, "bye")).text).toBe("Au revoir !");

  world.model.translations.length = 0;
  await world.db.query("update translations set source_hash = 'earlier' where name = 'thanks'");
  await world.restart();
  expect((await world.ask(5, "thanks")).text).toBe("⟦Any time!⟧");
  expect(askedFor(world)).toEqual(["thanks"]);
  expect((await world.ask(5, "Thank you very much for your help")).text).not.toContain("⟦");
});

test("a rejected or missing line keeps its source, and is asked for again after ten minutes", async () => {
  const world = await terminalWorld({ withModel: true });
  world.model.translation = (request) =>
    JSON.stringify({ ...markedLines(request), thanks: "Appelez le 0800", goodbye: undefined });
  await world.ask(5, QUESTION);
  world.model.translations.length = 0;
  expect((await world.ask(5, "thanks")).text).toBe(TEMPLATES.thanks);
  expect((await world.ask(5, "bye")).text).toBe(TEMPLATES.goodbye);
  expect((await world.ask(5, "hello")).text).toBe(marked("greeting"));
  expect(askedFor(world)).toEqual([]);

  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 600_001, shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  await world.ask(5, QUESTION);
  expect(askedFor(world)).toEqual(["thanks", "goodbye"]);
});

test("a translation that takes too long costs the answer neither its time nor its model", async () => {
  const world = await terminalWorld({ withModel: true, env: { OPENAI_TIMEOUT_SECONDS: "2" } });
  world.model.translation = () => new Promise(() => {});
  world.model.script("Quelle est votre ville ?");
  expect((await world.ask(5, QUESTION)).text).toContain("Quelle est votre ville ?");
  world.model.translations.length = 0;
  await world.ask(5, QUESTION);
  expect(askedFor(world)).toEqual([]);
});

test("a request for a person waits for no translation, and the policy's lines need none", async () => {
  const policy = { translations: { fr: { handed_off: "C'est transmis." } } };
  const world = await slackWorld({ withModel: true, policy });
  await world.dm("UCUSTOMER", "thanks");
  await world.db.query("update conversations set language = 'fr'");
  expect((await world.dm("UCUSTOMER", PERSON)).map(shown).join()).toContain("C'est transmis.");
  expect(world.model.translations).toEqual([]);
});

test("stored lines serve the desk's notices with no model, and staff read English", async () => {
  const world = await slackWorld({ withModel: true });
  await world.dm("UMEMBER", QUESTION);
  await world.restart({ OPENAI_API_KEY: undefined, OPENAI_BASE_URL: undefined });
  const last = () => world.slack.postsIn("DUCUSTOMER").at(-1);
  await world.dm("UCUSTOMER", QUESTION);
  expect(shown(last())).toContain("⟦");
  await world.dm("UCUSTOMER", PERSON);
  expect(shown(last())).toContain(marked("handed_off"));

  const { id } = (await world.newTickets()).at(-1);
  await world.dm("USTAFF", `reply ${id}: Je regarde cela tout de suite`);
  expect(shown(last())).toMatch(/⟦.* from our support team:⟧/);
  await world.dm("USTAFF", `resolve ${id}`);
  expect(shown(last())).toContain(`⟦ticket #${id}⟧`);
  expect(buttonsOf(last()).map(({ text }) => text.text)).toEqual(["⟦Reopen⟧", "⟦Good⟧", "⟦Bad⟧"]);
  await world.press("UCUSTOMER", last(), "⟦Reopen⟧");
  expect(shown(last())).toContain("⟦I've reopened ⟦ticket");
  const forStaff = [...world.slack.postsIn("CTRIAGE"), ...world.slack.postsIn("DUSTAFF")];
  // A card quotes what the bot said, as it said it.
  expect(
    forStaff
      .map(shown)
      .join()
      .replace(/The bot tried: .*/, ""),
  ).not.toContain("⟦");
});

test("an approval's outcome is told in the asker's language", async () => {
  const translations = { fr: { approval_expired: "Personne n'a répondu." } };
  const world = await slackWorld({ policy: { translations, approvals: { tools: ["update_customer"] } } });
  await world.link("UCUSTOMER", 5);
  const [question] = await world.dm("UCUSTOMER", "Change my email to new@example.com");
  await world.press("UCUSTOMER", question, "Confirm");
  await world.dm("UCUSTOMER", QUESTION);
  await world.fire("approval_expiry");
  expect(shown(world.slack.postsIn("DUCUSTOMER").at(-1))).toBe("Personne n'a répondu.");
});

test("a backup holds the translations and each conversation's language", async () => {
  const [world, target] = [await terminalWorld({ withModel: true }), await emptyDatabase()];
  await world.ask(5, QUESTION);
  const path = join(scratchFolder(), "backup");
  await backUp(world.url, path);
  await restoreBackup(target.url, path, silentLog);
  expect(await target.rows("select from translations")).toHaveLength(Object.keys(TEMPLATES).length);
  expect(await target.rows("select language from conversations")).toEqual([{ language: "fr" }]);
});
