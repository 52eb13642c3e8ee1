import { join } from "node:path";
import { expect, test } from "vitest";
import { requireKnownCustomer } from "../../src/customers/known.ts";
import { DAY_MS } from "../../src/infra/time.ts";
import { restoreBackup } from "../../src/transfer/backup/restore.ts";
import { backUp } from "../../src/transfer/backup/snapshot.ts";
import { eraseCustomer } from "../../src/transfer/erasure/erase.ts";
import { prune } from "../../src/transfer/retention.ts";
import { shown } from "../support/fake-slack.ts";
import { PEOPLE, shownInTeams } from "../support/fake-teams.ts";
import { chatFiles, consoleFiles, PNG } from "../support/files.ts";
import { scratchFolder, silentLog } from "../support/servers.ts";
import { tablesHolding } from "../support/tables-holding.ts";
import { siteToken, visitor, webWorld } from "../support/web.ts";
import { emptyDatabase, transfers } from "../transfer/support.ts";

const DISPUTE = "I was charged twice";
const FOREVER = { transcripts: Infinity, checkpoints: Infinity, finished: Infinity };
const ZIP = Buffer.from([80, 75, 3, 4, 0, 0]);

const idOf = ({ url }) => url.split("/").at(-1);
const lastTicket = async (world) => (await world.newTickets()).at(-1).id;
const reply = (...files) => ({ name: "reply", text: "Here it is", to: "all", files });

async function customer(world, id) {
  const token = await siteToken({ sub: String(id) });
  return { ...visitor(world.serviceUrl, token), ...chatFiles(world, token) };
}

test("files go both ways between the web chat and the console, and last, and go, with what they belong to", async () => {
  const world = await webWorld({ isDemo: false });
  const [dana, other, ada] = [
    await customer(world, 5),
    await customer(world, 6),
    await consoleFiles(world, "Ada"),
  ];
  const names = async () => (await world.rows("select name from files order by id")).map(({ name }) => name);
  const linksFor = async (who) => (await who.entries()).flatMap(({ files = [] }) => files);

  const log = await dana.upload("walrus.log", "paid with 4242 4242 4242 4242");
  const shot = await dana.upload("Bildschirmfoto 9.41.png", PNG);
  await dana.upload("never sent.txt", "walrus");
  for (const files of [[log], ["abc"], Array.from({ length: 11 }, (_, index) => String(index + 1))])
    expect((await other.send({ text: "mine", files })).ok).toBe(false);

  // The files of a message that could not be stored are free for the next.
  await world.rows("alter table inbox add constraint is_down check (key not like '%/lost')");
  expect((await dana.send({ text: DISPUTE, files: [shot, log] }, "lost")).status).toBeGreaterThanOrEqual(500);

  // A message's files show while it waits for its turn, and a message that is sent again takes them once.
  await dana.send({ text: "thanks" });
  await world.settled();
  await world.rows("update conversations set busy_until = 'infinity'");
  for (const _ of ["sent", "sent again"])
    expect((await dana.send({ text: DISPUTE, files: [shot, log] }, "one")).status).toBe(202);
  const sent = [
    { name: "Bildschirmfoto 9.41.png", bytes: PNG.length, url: `/chat/api/files/${shot}`, isImage: true },
    { name: "walrus.log", url: `/chat/api/files/${log}`, isImage: false, problem: null },
  ];
  expect(await linksFor(dana)).toMatchObject(sent);
  await dana.remove(log);
  expect(await ada.statusOf(log)).toBe(200);
  await world.rows("update conversations set busy_until = '-infinity'");
  await world.settled();
  expect(await linksFor(dana)).toMatchObject(sent);
  const [card] = world.slack.postsIn("CTRIAGE");
  const underCard = world.slack.posts.filter(({ file, thread_ts }) => file && thread_ts === card.ts);
  expect(underCard.map(({ text }) => text)).toEqual(["walrus.log", "Bildschirmfoto 9.41.png"]);
  expect(underCard[0].file).toContain("[card ending 4242]");

  const ticket = await lastTicket(world);
  const [refund, noted] = [
    await ada.upload("refund.pdf", "%PDF walrus"),
    await ada.upload("risk.txt", "walrus"),
  ];
  expect(await dana.statusOf(refund)).toBe(404);
  expect(await ada.act([ticket], reply(refund, log))).toMatchObject([{ status: "refused" }]);
  await ada.act([ticket], reply(refund));
  await ada.act([ticket], { name: "note", text: "", files: [noted] });
  expect((await linksFor(dana)).map(idOf)).toEqual([shot, log, refund]);
  expect((await ada.timeline(ticket)).flatMap(({ files = [] }) => files.map(idOf))).toEqual([
    shot,
    log,
    refund,
    noted,
  ]);
  const statuses = (reader) => Promise.all([log, refund, noted].map(reader.statusOf));
  expect(await statuses(dana)).toEqual([200, 200, 404]);
  expect(await statuses(other)).toEqual([404, 404, 404]);
  expect(await statuses(await consoleFiles(world, "Ben"))).toEqual([200, 200, 200]);
  expect(await statuses(chatFiles(world, "forged"))).toEqual([401, 401, 401]);

  const exported = (await transfers(world).dump("conversations", "jsonl")).trim().split("\n");
  expect(exported.flatMap((line) => JSON.parse(line).files ?? [])).toEqual([
    "Bildschirmfoto 9.41.png",
    "walrus.log",
    "refund.pdf",
  ]);
  const [path, restored] = [join(scratchFolder(), "backup"), await emptyDatabase()];
  await backUp(world.url, path);
  await restoreBackup(restored.url, path, silentLog);
  expect(await restored.rows("select * from files order by id")).toEqual(
    await world.rows("select * from files order by id"),
  );

  await other.send({ text: DISPUTE, files: [await other.upload("theirs.txt", "theirs")] });
  await world.settled();
  const othersTicket = await lastTicket(world);
  const calls = await ada.upload("calls.txt", "Dana Whitfield rang");
  await ada.act([othersTicket], { name: "note", text: "See this", files: [calls] });
  await ada.act([othersTicket], reply(await ada.upload("guide.pdf", "%PDF")));
  await other.upload("unsent.txt", "unsent");

  const { removed } = await eraseCustomer(world.db, await requireKnownCustomer(world.storage, 5));
  expect(removed.files).toBe(5);
  expect(await tablesHolding(world, /walrus|Bildschirm|Dana Whitfield/)).toEqual([]);
  expect(await (await ada.get(calls)).text()).toBe("(erased) rang");

  const namesAfter = (days, periods) => prune(world.db, periods, Date.now() + days * DAY_MS).then(names);
  expect(await namesAfter(0.9, FOREVER)).toEqual(["theirs.txt", "calls.txt", "guide.pdf", "unsent.txt"]);
  expect(await namesAfter(1.1, FOREVER)).toEqual(["theirs.txt", "calls.txt", "guide.pdf"]);
  await ada.act([othersTicket], { name: "resolve" });
  expect(await namesAfter(91, { ...FOREVER, transcripts: 90 * DAY_MS })).toEqual(["calls.txt"]);
});

test("a reply's files reach Slack and Teams, and one that Teams cannot take fails in words", async () => {
  const world = await webWorld({ withTeams: true });
  const { slack, teams } = world;
  await world.dm("UGUEST", DISPUTE, { files: [slack.file("a.png", PNG), slack.file("gone.png")] });
  const inSlack = await lastTicket(world);
  await world.sendTeams(teams.message(PEOPLE.guest, DISPUTE));
  const inTeams = await lastTicket(world);
  const ada = await consoleFiles(world, "Ada");

  const [fetched, missing] = (await ada.timeline(inSlack)).flatMap(({ files = [] }) => files);
  expect((await ada.get(idOf(fetched))).headers.get("content-type")).toBe("image/png");
  expect(missing).toMatchObject({ name: "gone.png", url: null, problem: expect.stringContaining("403") });

  const files = {
    "steps.png": PNG,
    "steps.txt": "Press Save",
    "all.log": "line\n".repeat(2000),
    "tool.zip": ZIP,
  };
  for (const ticket of [inSlack, inTeams]) {
    const ids = [];
    for (const [name, body] of Object.entries(files)) ids.push(await ada.upload(name, body));
    expect(await ada.act([ticket], reply(...ids))).toMatchObject([{ status: "done" }]);
  }

  expect(slack.postsIn("DUGUEST").flatMap(({ file, text }) => (file ? text : []))).toEqual(
    Object.keys(files),
  );
  expect(JSON.stringify(teams.posts)).toContain(`data:image/png;base64,${PNG.toString("base64")}`);
  const inWords = teams.posts.map(shownInTeams).join();
  expect(inWords).toContain("Press Save");
  expect(inWords).not.toContain("all.log");
  expect(slack.postsIn("CTRIAGE").map(shown).join()).toMatch(
    /over 6,000 characters.*only small images and text/s,
  );
  expect((await ada.timeline(inTeams)).flatMap(({ deliveries = [] }) => deliveries)).toMatchObject([
    { state: "failed", problem: expect.stringMatching(/all\.log.*over 6,000 characters/) },
  ]);
});
