import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listSources, removeSource } from "../../../mcp-servers/knowledge/store.ts";
import { SetupError } from "../../../src/domain/errors.ts";
import { folderOf, knowledge } from "./support.ts";

const RETURNS = "# Returns\n\nWe accept returns within 45 days.";
const HOURS = "# Opening hours\n\nThe shop opens at nine.";
const NOTHING = { passages: [], confident: false };

test("a changed page answers with its new text, and a deleted one no longer answers", async () => {
  const { sync, ask } = await knowledge();
  const folder = folderOf({ "shop/returns.md": RETURNS, "hours.md": HOURS });
  expect(await ask("returns")).toEqual(NOTHING);
  expect(await sync(folder)).toEqual({ added: 2, changed: 0, unchanged: 0, removed: 0, failed: [] });
  expect((await ask("do you accept returns?")).passages[0].text).toContain("45 days");

  folderOf({ "shop/returns.md": RETURNS.replace("45", "14") }, folder);
  expect(await sync(folder)).toMatchObject({ added: 0, changed: 1, unchanged: 1 });
  expect(await ask("do you accept returns?")).toMatchObject({
    confident: true,
    passages: [{ path: "shop/returns.md", title: "Returns", text: "We accept returns within 14 days." }],
  });

  rmSync(join(folder, "shop/returns.md"));
  expect(await sync(folder)).toMatchObject({ removed: 1, unchanged: 1 });
  expect(await ask("do you accept returns?")).toEqual(NOTHING);
});

test("a page that becomes a draft is removed", async () => {
  const { sync, ask } = await knowledge();
  const folder = folderOf({ "returns.md": RETURNS });
  await sync(folder);
  folderOf({ "returns.md": `---\ndraft: true\n---\n${RETURNS}` }, folder);
  expect(await sync(folder)).toMatchObject({ removed: 1, failed: [] });
  expect(await ask("returns")).toEqual(NOTHING);
});

test("sources keep their own pages, and can be listed and removed", async () => {
  const { db, sync, ask } = await knowledge();
  await sync(folderOf({ "page.md": RETURNS }), { name: "shop" });
  await sync(join(folderOf({ "page.md": HOURS, "other.md": RETURNS }), "page.md"), { name: "hours" });
  expect(await listSources(db)).toMatchObject([
    { name: "hours", pages: 1, internal: false, syncedAt: expect.any(Date) },
    { name: "shop", pages: 1 },
  ]);
  expect((await ask("returns")).passages).toHaveLength(1);
  expect(await removeSource(db, "shop")).toBe(1);
  expect(await ask("returns")).toEqual(NOTHING);
  expect((await ask("opening hours")).confident).toBe(true);
});

test("bad pages are listed and skipped, and keep their old version", async () => {
  const { sync, ask } = await knowledge();
  const folder = folderOf({ "returns.md": RETURNS, "hours.md": HOURS });
  await sync(folder);
  folderOf(
    {
      "returns.md": "word ".repeat(300_000),
      "binary.txt": Buffer.from([1, 0, 2]),
      "broken.pdf": "not a PDF",
      "empty.md": "",
      "front.md": "---\ntitle: [\n---\nText",
      "logo.png": "not a page",
    },
    folder,
  );
  symlinkSync(join(folderOf({ "notes.md": HOURS }), "notes.md"), join(folder, "link.md"));
  const progress = [];
  const report = await sync(folder, { onProgress: (...step) => progress.push(step) });
  expect(report).toMatchObject({ added: 0, unchanged: 1, removed: 0 });
  expect(Object.fromEntries(report.failed.map(({ path, reason }) => [path, reason]))).toEqual({
    "binary.txt": "it is not a text file",
    "broken.pdf": expect.stringContaining("Invalid PDF"),
    "empty.md": "it holds no text",
    "front.md": "its front matter is not valid YAML",
    "link.md": "it is a link to a file outside the folder",
    "returns.md": "it is larger than 1 MB",
  });
  expect(progress.at(-1)).toEqual([7, 7]);
  expect((await ask("returns")).passages[0].text).toContain("45 days");
});

test("a missing, empty or unreadable folder leaves the index whole", async () => {
  const { sync, ask } = await knowledge();
  const name = "shop";
  await sync(folderOf({ "returns.md": RETURNS }), { name });
  await expect(sync(join(folderOf({}), "gone"), { name })).rejects.toThrow(/no such folder/);
  await expect(sync(folderOf({}), { name })).rejects.toThrow(SetupError);
  await expect(sync(folderOf({ "a.md": "" }), { name })).rejects.toThrow(/No page .* could be read/);
  await expect(sync(folderOf({ "a.md": HOURS }), { name, baseUrl: "docs" })).rejects.toThrow(/base URL/);
  expect((await ask("returns")).confident).toBe(true);
});

test("a write that fails half-way leaves the index whole", async () => {
  const { sync, ask, rows } = await knowledge();
  await sync(folderOf({ "returns.md": RETURNS }), { name: "shop" });
  await rows("alter table help_pages add check (path <> 'z.md')");
  await expect(sync(folderOf({ "a.md": HOURS, "z.md": HOURS }), { name: "shop" })).rejects.toThrow();
  expect((await ask("returns hours")).passages).toMatchObject([{ path: "returns.md" }]);
});

test("two syncs of one source at once add its pages once", async () => {
  const { sync } = await knowledge();
  const folder = folderOf({ "returns.md": RETURNS });
  const reports = await Promise.all([sync(folder), sync(folder)]);
  expect(reports.map(({ added }) => added).sort()).toEqual([0, 1]);
});
