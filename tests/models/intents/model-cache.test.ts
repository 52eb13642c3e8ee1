import { randomUUID } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it } from "vitest";
import { cached } from "../../../src/models/classifier/model-cache.ts";
import { loadClassifier } from "../../../src/models/intents/classifier.ts";

let folder: string;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "deskhand-intents-"));
});

afterEach(() => rmSync(folder, { recursive: true }));

it("builds once for the same phrases, and again when they change", () => {
  const cacheDir = join(folder, "not-there-yet");
  expect(cached({ folder: cacheDir, name: "intents" }, "phrases", () => "first")).toBe("first");
  expect(cached({ folder: cacheDir, name: "intents" }, "phrases", () => "second")).toBe("first");
  expect(cached({ folder: cacheDir, name: "intents" }, "other phrases", () => "third")).toBe("third");
});

it.each([
  ["emptied", (): Buffer => Buffer.alloc(0)],
  [
    "changed in one byte",
    (bytes: Buffer): Buffer => Buffer.concat([bytes.subarray(0, -1), Buffer.from("!")]),
  ],
])("replaces a file that was %s", (_, damage) => {
  cached({ folder, name: "intents" }, "phrases", () => "first");
  const file = join(folder, readdirSync(folder)[0] ?? "");
  writeFileSync(file, damage(readFileSync(file)));

  expect(cached({ folder, name: "intents" }, "phrases", () => "second")).toBe("second");
  expect(cached({ folder, name: "intents" }, "phrases", () => "third")).toBe("second");
});

it("removes its older models and abandoned drafts, and nothing else", () => {
  cached({ folder, name: "intents" }, "old phrases", () => "first");
  const [older] = readdirSync(folder);
  const abandoned = `${older}.${randomUUID()}.tmp`;
  const kept = [`${older}.${randomUUID()}.tmp`, "intents-notes.bin", "other.bin"];
  for (const name of [abandoned, ...kept]) writeFileSync(join(folder, name), "");
  utimesSync(join(folder, abandoned), 0, 0);

  cached({ folder, name: "intents" }, "new phrases", () => "second");

  const left = readdirSync(folder);
  expect(left).toEqual(expect.arrayContaining(kept));
  expect(left).toHaveLength(kept.length + 1);
  expect(cached({ folder, name: "intents" }, "new phrases", () => "third")).toBe("second");
});

it("works without a writable folder", () => {
  const file = join(folder, "a-file");
  writeFileSync(file, "");
  expect(cached({ folder: join(file, "cache"), name: "intents" }, "phrases", () => "built")).toBe("built");
});

it("classifies alike when trained twice and when read from the cache", { tags: ["long"] }, () => {
  const text = "urgent, my pasword fails and I want a person";
  const expected = loadClassifier().classify(text);

  const extra = { file: join(folder, "own.yaml"), cacheDir: join(folder, "cache") };
  writeFileSync(extra.file, "");

  expect(loadClassifier(extra).classify(text)).toEqual(expected);
  expect(readdirSync(extra.cacheDir)).toHaveLength(1);
  expect(loadClassifier(extra).classify(text)).toEqual(expected);
});
