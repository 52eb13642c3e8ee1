import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { safeFileName } from "../../src/domain/file-names.ts";
import { imageType, sizeInWords } from "../../src/domain/files.ts";
import { ROOM_OF_GUESTS, ROOM_OF_NETWORK, ROOM_OF_ONE, storeUpload } from "../../src/messaging/uploads.ts";
import { consoleFiles, filesAt, PNG } from "../support/files.ts";
import { slackWorld } from "../support/world.ts";

const PAGE = "<!doctype html><script>document.title = 1</script>";

test.each([
  ["Screenshot 2026-12-31 at 9.41.07\u202fAM.png", "Screenshot 2026-12-31 at 9.41.07\u202fAM.png"],
  ["U\u0308berweisung (Kopie) 50%.pdf", "Überweisung (Kopie) 50%.pdf"],
  ["C:\\Users\\dana\\Desktop\\请求.xlsx", "请求.xlsx"],
  ["../../.env", ".env"],
  ["..", "file"],
  ["two\r\nlines.txt", "twolines.txt"],
  ["invoice\u202efdp.exe", "invoicefdp.exe"],
  ["card 4242 4242 4242 4242.png", "card [card ending 4242].png"],
  [`${"😀".repeat(200)}.jpeg`, `${"😀".repeat(72)}.jpeg`],
])("the name %j is kept as %j", (given, kept) => {
  expect(safeFileName(given)).toBe(kept);
});

test.each([
  ["\x89PNG\r\n\x1a\n", "image/png"],
  ["\xff\xd8\xff\xe1", "image/jpeg"],
  ["GIF89a\x01\0", "image/gif"],
  ["RIFF\x24\0\0\0WEBPVP8 ", "image/webp"],
  ["RIFF\x24\0\0\0WAVEfmt ", null],
  ["\0\0\0\x18ftypheic", null],
  ['<svg xmlns="http://www.w3.org/2000/svg">', null],
])("a file that starts %j has the image type %s", (start, type) => {
  expect(imageType(Buffer.from(start, "latin1"))).toBe(type);
});

test("sizes are in words", () => {
  expect([1, 999, 1000, 999_600, 2_450_001, 10_000_000].map(sizeInWords)).toEqual([
    "1 byte",
    "999 bytes",
    "1 KB",
    "1 MB",
    "2.5 MB",
    "10 MB",
  ]);
});

test("the console takes a file within the limits, and gives it back only as a download, to those who may read it", async () => {
  const world = await slackWorld({ isDemo: false });
  const [ada, ben] = [await consoleFiles(world, "Ada", "lead"), await consoleFiles(world, "Ben")];
  const count = async () => (await world.rows("select from files")).length;
  const refusal = async (asking) => asking.then(async (answer) => `${answer.status} ${await answer.text()}`);

  for (const [name, type, body, served] of [
    ["page.html", "text/html", PAGE, "application/octet-stream"],
    ["logo.svg", "image/svg+xml", `<svg onload="alert(1)"/>`, "application/octet-stream"],
    ["not really.png", "image/png", PAGE, "application/octet-stream"],
    ["settings.json", "application/json", '{ "broken": ', "application/octet-stream"],
    ['“Bild” "1"; 请求 50%.html', "text/html", PNG, "image/png"],
  ]) {
    const file = await ben.get(await ben.upload(name, body, { type }));
    expect(Object.fromEntries(file.headers)).toMatchObject({
      "content-type": served,
      "content-disposition": expect.stringMatching(/^attachment; filename=[ -~]+$/),
      "content-security-policy": expect.stringMatching(/^sandbox; default-src 'none'/),
      "x-content-type-options": "nosniff",
      "cache-control": "no-store",
    });
    expect(Buffer.from(await file.arrayBuffer())).toEqual(Buffer.from(body));
  }

  // A second try is the first. The same file for another draft is one more, and each is removed by itself.
  const log = () => ben.upload("pay.log", "paid with 4242 4242 4242 4242", { key: "first" });
  const [id, again] = await Promise.all([log(), log()]);
  const other = await ben.upload("pay.log", "paid with 4242 4242 4242 4242", { key: "second" });
  expect([again === id, other === id, await count()]).toEqual([true, false, 7]);
  await ben.remove(other);
  await ada.remove(id);
  expect(await ben.statusOf(other)).toBe(404);
  expect(await (await ben.get(id)).text()).toBe("paid with [card ending 4242]");

  const stranger = filesAt(`${world.serviceUrl}/console/api`);
  for (const asking of [stranger.get(id), stranger.post("a.txt", "a"), stranger.remove(id)])
    expect((await asking).status).toBe(401);
  for (const missing of [id, "0", "abc", "9".repeat(30)]) expect(await ada.statusOf(missing)).toBe(404);

  const largest = Buffer.alloc(10_000_000);
  await ben.remove(await ben.upload("dump.bin", largest));
  const ofUnknownLength = new Blob([largest, "x"]).stream();
  expect(await refusal(ben.post("dump.bin", ofUnknownLength))).toBe(
    "413 That file is over the limit of 10 MB.",
  );
  expect(await refusal(ben.post("empty.txt", ""))).toBe("400 That file is empty.");
  expect(await refusal(ben.post(" ", "a"))).toBe("400 A file needs a name.");
  // Its length alone is enough.
  const film = request(`${world.serviceUrl}/console/api/files?name=film.mov`, {
    method: "POST",
    headers: { ...ben.headers, "content-length": 700_000_000 },
  });
  film.flushHeaders();
  expect(await text((await once(film, "response"))[0])).toBe("That file is over the limit of 10 MB.");
  film.destroy();
  expect(await count()).toBe(6);

  const fill = (uploader, files, network) =>
    world.rows(
      `insert into files (position, name, bytes, uploaded_by, uploaded_at, guest_network)
       select 0, 'a', 'a', replace($1, '#', n::text), now(), $3 from generate_series(1, $2) n`,
      [uploader, files, network],
    );
  await fill("terminal:staff-Ben", ROOM_OF_ONE.files - 7, null);
  const lastTwo = await Promise.all([ben.post("a.txt", "a"), ben.post("b.txt", "b")].map(refusal));
  expect(lastTwo.sort()).toEqual([
    expect.stringMatching(/^201/),
    "429 Your unsent files are at the limit of 100 files or 200 MB. Send or remove some first.",
  ]);
  expect(await log()).toBe(id);
  const upload = { name: "a.txt", bytes: Buffer.from("a"), key: "" };
  const from = (network) =>
    storeUpload(world.db, { id: `web:guest-at-${network}`, isGuest: true, network }, upload);
  await fill("web:guest-#", ROOM_OF_NETWORK.files, "busy");
  await expect(from("busy")).rejects.toThrow("from your network are at the limit of 200 files or 100 MB");
  await from("quiet");
  await fill("web:guest-#", ROOM_OF_GUESTS.files, "others");
  await expect(from("new")).rejects.toThrow("no room");
  await ada.upload("a.txt", "a");

  // What a colleague shows the bot in private is for leads.
  await world.dm("USTAFF", "what is this?", { files: [world.slack.file("salaries.csv", "a,b")] });
  await world.dm("UGUEST", "what is this?", { files: [world.slack.file("error.txt", "oops")] });
  const shared = await world.rows("select id from files where turn_id is not null order by id");
  const statuses = (reader) => Promise.all(shared.map((file) => reader.statusOf(file.id)));
  expect([await statuses(ada), await statuses(ben)]).toEqual([
    [200, 200],
    [404, 200],
  ]);
});
