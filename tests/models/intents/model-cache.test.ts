import { randomUUID } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it } from "vitest";
import { loadClassifier } from "../../../src/models/intents/classifier.ts";
import { cached } from "../../../src/models/intents/model-cache.ts";

let folder: string;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "deskhand-intents-"));
});

afterEach(() => rmSync(folder, { recursive: true }));

it("builds once for the same phrases, and again when they change", () => {
  const cacheDir = join(folder, "not-there-yet");
  expect(cached(cacheDir, "phrases", () => "first")).toBe("first");
  expect(cached(cacheDir, "phrases", () => "second")).toBe("first");
  expect(cached(cacheDir, "other phrases", () => "third")).toBe("third");
});

it.each([
  ["emptied", (): Buffer => Buffer.alloc(0)],
  [
    "changed in one byte",
    (bytes: Buffer): Buffer => Buffer.concat([bytes.subarray(0, -1), Buffer.from("!")]),
  ],
])("replaces a file that was %s", (_, damage) => {
  cached(folder, "phrases", () => "first");
  const file = join(folder, readdirSync(folder)[0] ?? "");
  writeFileSync(file, damage(readFileSync(file)));

  expect(cached(folder, "phrases", () => "second")).toBe("second");
  expect(cached(folder, "phrases", () => "third")).toBe("second");
});

it("removes its older models and abandoned drafts, and nothing else", () => {
  cached(folder, "old phrases", () => "first");
  const [older] = readdirSync(folder);
  const abandoned = `${older}.${randomUUID()}.tmp`;
  const kept = [`${older}.${randomUUID()}.tmp`, "intents-notes.bin", "other.bin"];
  for (const name of [abandoned, ...kept]) writeFileSync(join(folder, name), "");
  utimesSync(join(folder, abandoned), 0, 0);

  cached(folder, "new phrases", () => "second");

  const left = readdirSync(folder);
  expect(left).toEqual(expect.arrayContaining(kept));
  expect(left).toHaveLength(kept.length + 1);
  expect(cached(folder, "new phrases", () => "third")).toBe("second");
});

it("works without a writable folder", () => {
  const file = join(folder, "a-file");
  writeFileSync(file, "");
  expect(cached(join(file, "cache"), "phrases", () => "built")).toBe("built");
});

it("classifies alike when trained twice and when read from the cache", { timeout: 30_000 }, () => {
  const text = "urgent, my pasword fails and I want a person";
  const expected = loadClassifier().classify(text);

  const extra = { file: join(folder, "own.yaml"), cacheDir: join(folder, "cache") };
  writeFileSync(extra.file, "");

  expect(loadClassifier(extra).classify(text)).toEqual(expected);
  expect(readdirSync(extra.cacheDir)).toHaveLength(1);
  expect(loadClassifier(extra).classify(text)).toEqual(expected);
});
