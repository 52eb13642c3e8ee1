import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { dot, unitVector } from "../../src/models/embedder.ts";
import { readChoice } from "../../src/models/encoder/choice.ts";
import { Encoder } from "../../src/models/encoder/encoder.ts";
import { gate, scratchFolder, until } from "../support/servers.ts";
import { fakeHub, toyFiles, toyFolder } from "../support/toy-encoder.ts";

const NO_HUB = "http://127.0.0.1:1";

function start(setting, options = {}) {
  const news = [];
  const encoder = new Encoder({
    choice: readChoice(setting),
    cacheDir: scratchFolder(),
    hubUrl: NO_HUB,
    lessons: [],
    tell: (sentence) => news.push(sentence),
    ...options,
  });
  onTestFinished(() => encoder.close());
  return Object.assign(encoder, { news });
}

async function settled(setting, options?) {
  const encoder = start(setting, options);
  await encoder.settled();
  return encoder;
}

async function nearness(encoder, ...texts) {
  const [first, ...others] = (await encoder.embed(texts)).map((vector) => unitVector(vector));
  return others.map((other) => dot(first, other));
}

test.each([
  ["off", null],
  ["OFF", null],
  [
    "on",
    { repo: expect.stringContaining("multilingual"), revision: expect.stringMatching(/^[0-9a-f]{40}$/) },
  ],
  ["acme/toy", { repo: "acme/toy", revision: null }],
  ["acme/toy@v1.2", { repo: "acme/toy", revision: "v1.2" }],
  ["src/models", { folder: join(process.cwd(), "src/models") }],
  ["../acme/toy", { folder: join(process.cwd(), "../acme/toy") }],
])("the setting %s", (setting, choice) => {
  expect(readChoice(setting)).toEqual(choice);
});

test("a model is fetched once, also for two processes, and then runs with no network", async () => {
  const hub = await fakeHub();
  const cacheDir = scratchFolder();
  const both = await Promise.all([1, 2].map(() => settled("acme/toy", { cacheDir, hubUrl: hub.url })));
  expect(hub.requests.filter((path) => path.includes("/tree/"))).toHaveLength(1);
  expect(both.flatMap(({ news }) => news)).toContain("The encoder acme/toy is downloading 1 MB: 100%.");

  const offline = await settled("acme/toy", { cacheDir });
  expect(offline.name).toBe(both[0].name);
  const [same, other] = await nearness(offline, "invoice", "Rechnung", "weather");
  expect(same).toBeCloseTo(1);
  expect(other).toBeLessThan(0.5);
});

const spoilt = (bytes) => Buffer.from(bytes).fill(7, 500, 504);

test.each([
  ["an unknown model", "acme/typo", {}, "offers no public model of that name"],
  ["an unknown revision", "acme/toy@v9", {}, "offers no public model of that name and revision"],
  [
    "a model with no ONNX file",
    "acme/toy",
    { files: { "model.safetensors": Buffer.from("x") } },
    "no ONNX file",
  ],
  [
    "a cut-off download",
    "acme/toy",
    { send: (response, bytes) => response.write(bytes.subarray(0, 99), () => response.destroy()) },
    "the download of onnx/model.onnx was cut off",
  ],
  [
    "a changed download",
    "acme/toy",
    { send: (response, bytes) => response.end(spoilt(bytes)) },
    "onnx/model.onnx arrived damaged",
  ],
  ["no network", "acme/toy", { url: NO_HUB }, "127.0.0.1:1 cannot be reached"],
])("%s is named, and leaves no file behind", async (_, setting, fault, cause) => {
  const hub = Object.assign(await fakeHub(), fault);
  const cacheDir = scratchFolder();
  const encoder = await settled(setting, { cacheDir, hubUrl: hub.url });
  expect(encoder.isReady).toBe(false);
  expect(encoder.news.at(-1)).toContain(cause);
  expect(
    readdirSync(cacheDir, { recursive: true, withFileTypes: true }).filter((one) => one.isFile()),
  ).toEqual([]);
});

test.each([
  ["a setting that is no folder", () => "yes", "DESKHAND_ENCODER takes off, on"],
  ["no tokenizer", () => toyFolder({ "model.onnx": "x" }), "it has no tokenizer.json"],
  [
    "a Git LFS pointer",
    () => toyFolder({ ...toyFiles(), "onnx/model.onnx": "version 1\noid sha256:00" }),
    "onnx/model.onnx is damaged",
  ],
  [
    "half a tokenizer",
    () => toyFolder({ ...toyFiles(), "tokenizer.json": '{"model' }),
    "tokenizer.json is damaged",
  ],
  ["a classifier", () => toyFolder(toyFiles({ output: "logits" })), "not a sentence encoder"],
])("%s is named", async (_, folder, cause) => {
  expect((await settled(folder())).problem).toContain(cause);
});

test("a damaged cache is named, is never run, and is fetched again when the hub is back", async () => {
  const hub = await fakeHub();
  const cacheDir = scratchFolder();
  const { name } = await settled("acme/toy", { cacheDir, hubUrl: hub.url });
  const file = join(
    cacheDir,
    readdirSync(cacheDir, { recursive: true }).find((path) => path.endsWith(".onnx")),
  );
  writeFileSync(file, spoilt(readFileSync(file)));

  const { files } = hub;
  hub.files = {};
  const encoder = await settled("acme/toy", { cacheDir, hubUrl: hub.url, retryMs: 20 });
  expect(encoder.isReady).toBe(false);
  expect(encoder.news[0]).toContain("has a damaged copy");
  hub.files = files;
  await until(() => encoder.isReady);
  expect(encoder.name).toBe(name);
});

test("closing does not wait for a download", async () => {
  const hub = await fakeHub();
  const held = gate();
  hub.send = () => held.wait();
  const encoder = start("acme/toy", { hubUrl: hub.url });
  await until(() => held.reached);
  await encoder.close();
  expect(encoder.news).toEqual([]);
});

test("a process that is killed is named and replaced, and what was learnt is not learnt again", async () => {
  const folder = toyFolder();
  const texts = [
    ["my invoice", "the invoices"],
    ["my password", "a password"],
  ];
  const lessons = [{ name: "topics", source: "", sampling: 8, textsByLabel: () => texts }];
  const encoder = await settled(folder, { lessons, retryMs: 20 });
  const [pid] = execFileSync("ps", ["-A", "-ww", "-o", "pid=,args="], { encoding: "utf8" })
    .split("\n")
    .filter((line) => line.includes(folder));
  encoder.news.length = 0;
  process.kill(Number.parseInt(pid, 10), "SIGKILL");
  await until(() => encoder.news.length === 2);
  expect(encoder.news).toEqual([
    expect.stringContaining("ended with SIGKILL"),
    expect.stringContaining("is ready"),
  ]);
  const [invoice, password] = await encoder.readerOf("topics")("Wo ist mein Passwort?");
  expect(password).toBeGreaterThan(2 * invoice);
});

test("a real model from the real hub knows a paraphrase", { tags: ["long"] }, async ({ skip }) => {
  const hubUrl = process.env.HF_ENDPOINT ?? "https://huggingface.co";
  const probe = `${hubUrl}/Xenova/all-MiniLM-L6-v2/resolve/main/config.json`;
  const response = await fetch(probe, { signal: AbortSignal.timeout(5000) }).catch(() => null);
  if (!response?.ok) skip("A real encoder was not tried, since the hub cannot be reached.");
  const encoder = await settled("Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9", {
    hubUrl,
  });
  const long = `How do I get my money back? ${"It is a long story. ".repeat(500)}`;
  const [same, other, cut] = await nearness(
    encoder,
    "How do I get my money back?",
    "Requesting a refund",
    "Changing the time zone",
    long,
  );
  expect(same).toBeGreaterThan(other + 0.3);
  expect(cut).toBeGreaterThan(other);
});
