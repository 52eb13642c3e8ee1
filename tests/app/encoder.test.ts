import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, onTestFinished, test } from "vitest";
import { checkAnswer } from "../../graphs/support/checks/answer.ts";
import { meaningsIn } from "../../graphs/support/checks/claims.ts";
import { TableSearch } from "../../mcp-servers/analytics/table-search.ts";
import { pageEmbedding } from "../../mcp-servers/knowledge/catch-up.ts";
import { searchStored } from "../../mcp-servers/knowledge/search.ts";
import { startEncoder } from "../../src/app/readers.ts";
import { loadSettings } from "../../src/infra/config/settings.ts";
import { classifierFromExamples } from "../../src/models/classifier/from-examples.ts";
import { folderOf, knowledge } from "../mcp-servers/knowledge/support.ts";
import { runCommand } from "../support/command.ts";
import { gate, scratchFolder, until } from "../support/servers.ts";
import { fakeHub, toyFiles, toyFolder } from "../support/toy-encoder.ts";
import { slackWorld, terminalWorld } from "../support/world.ts";

const PAGES = {
  "invoices.md": "Invoices are under Billing.",
  "password.md": "Reset your password at sign-in.",
  "shipments.md": "Shipments leave daily.",
};

async function toyEncoder(options?) {
  const settings = loadSettings({ DESKHAND_ENCODER: toyFolder(toyFiles(options)) });
  const encoder = startEncoder(settings, { isDemo: false, readsMessages: false, tell: () => {} });
  onTestFinished(() => encoder.close());
  await encoder.settled();
  return encoder;
}

async function readiness(desk) {
  return (await fetch(`${desk.serviceUrl}/readyz`)).json();
}

test("the service answers while the encoder is fetched, and then understands another language", {
  tags: ["long"],
}, async () => {
  const hub = await fakeHub();
  const held = gate();
  hub.send = async (response, bytes) => response.end(await held.wait().then(() => bytes));
  const env = { DESKHAND_ENCODER: "acme/toy", HF_ENDPOINT: hub.url, DATA_DIR: scratchFolder() };
  const desk = await slackWorld({ env });
  const tickets = async () => (await desk.rows("select from tickets where requester is not null")).length;
  const request = "Seit gestern stürzt alles ab";

  await until(() => held.reached);
  expect(await desk.dm("UGUEST", request)).toHaveLength(1);
  expect(await tickets()).toBe(0);
  expect((await readiness(desk)).checks.encoder).toBe("ok");

  held.open();
  await until(() => existsSync(join(env.DATA_DIR, "cache", "meanings")));
  await desk.dm("UOTHER", request);
  expect(await tickets()).toBe(1);
  await until(async () => (await desk.rows("select from help_pages where vectors is null")).length === 0);
});

test("an encoder that was asked for and cannot be had degrades readiness, and the bot answers", async () => {
  const desk = await slackWorld({ env: { DESKHAND_ENCODER: join(scratchFolder(), "gone") } });
  await expect
    .poll(() => readiness(desk))
    .toMatchObject({ status: "degraded", checks: { encoder: expect.stringContaining("not in use") } });
  expect(JSON.stringify(await desk.dm("UGUEST", "How do I reset my password?"))).toContain("password");
});

test("the demo turns it on, and with no network says so and answers", async () => {
  const [DATA_DIR, HF_ENDPOINT] = [inject("dataDir"), "http://127.0.0.1:1"];
  const { code, stdout, stderr } = await runCommand(["demo"], {
    DATA_DIR,
    HF_ENDPOINT,
    DESKHAND_ENCODER: "",
  });
  expect({ code, stdout }).toMatchObject({ code: 0, stdout: expect.stringContaining("ticket #") });
  expect(stderr).toContain("127.0.0.1:1 cannot be reached. The bot goes on without it");
});

test("pages that were synced without it are embedded, and another encoder's vectors are never used", async () => {
  const { db, sync } = await knowledge(null);
  await sync(folderOf(PAGES));
  const [first, second] = await Promise.all([toyEncoder(), toyEncoder({ seed: "b" })]);
  const found = async (encoder) =>
    searchStored(db, encoder).search("Wo ist meine Rechnung?", { includeInternal: false, limit: 1 });
  const invoices = { confident: true, passages: [{ path: "invoices.md" }] };
  const [catchUpFirst, catchUpSecond] = [first, second].map((encoder) => pageEmbedding(db, encoder));

  expect(await catchUpFirst()).toBe(3);
  expect(await found(first)).toMatchObject(invoices);
  expect(await found(second)).toEqual({ confident: false, passages: [] });

  expect(await catchUpSecond()).toBe(3);
  expect(await found(second)).toMatchObject(invoices);
  expect(await catchUpFirst()).toBe(0);
});

test("tables are found by meaning", async () => {
  const tables = ["weather", "passwords", "shipments"].map((name) => ({
    name,
    description: null,
    columns: [],
  }));
  const first = async (embedder) =>
    (await new TableSearch(embedder).rank(tables, "late parcel count"))[0].name;
  expect([await first(null), await first(await toyEncoder())]).toEqual(["weather", "shipments"]);
});

test("eval waits for the encoder and names it, and can take the right pages away", async () => {
  const file = join(scratchFolder(), "cases.jsonl");
  writeFileSync(file, JSON.stringify({ text: "Wo ist meine Rechnung?", sources: ["invoices.md"] }));
  const env = { DESKHAND_ENCODER: "acme/toy", HF_ENDPOINT: (await fakeHub()).url, DATA_DIR: scratchFolder() };
  const run = async (...flags) =>
    JSON.parse((await runCommand(["eval", file, "--docs", folderOf(PAGES), "--json", ...flags], env)).stdout);
  expect(await run()).toMatchObject({ encoder: "acme/toy", results: [{ passed: true, declined: false }] });
  expect((await run("--without-sources")).results).toMatchObject([{ expected: [], declined: true }]);
});

test("a claim that the words miss is caught by its meaning, and the encoder excuses none", async () => {
  const labels = Object.keys(classifierFromExamples("claims").probabilities(""));
  const holding = (label) => async () => labels.map((one) => (one === label ? 0.999 : 0.0001));
  const nothing = { results: [], said: "", asked: "", tickets: [], customers: [], forStaff: false };
  const faults = async (answer, readMeaning) =>
    checkAnswer(answer, nothing, await meaningsIn(answer, readMeaning));
  const korean = "요금을 환불해 드렸습니다.";
  expect(await faults(korean, async () => null)).toEqual([]);
  expect(await faults(korean, holding("did"))).toEqual([{ kind: "action", quote: korean }]);
  expect(await faults("I have refunded the charge.", holding("other"))).toHaveLength(1);
});

test("doctor names what is wrong with the encoder", async () => {
  const { env } = await terminalWorld({ env: { DESKHAND_ENCODER: toyFolder({ "model.onnx": "x" }) } });
  expect((await runCommand(["doctor"], env)).stdout).toMatch(/FAIL {2}encoder: .*it has no tokenizer.json/);
});
