import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { packagePath } from "../../src/infra/package-path.ts";
import { runCommand } from "../support/command.ts";
import { fakeModel } from "../support/fake-model.ts";
import { scratchFolder } from "../support/servers.ts";
import { terminalWorld } from "../support/world.ts";

function fileWith(name, text) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, text);
  return path;
}

const lines = (...cases) => fileWith("cases.jsonl", cases.map((one) => JSON.stringify(one)).join("\n"));
const evaluate = (args, env = {}) => runCommand(["eval", ...args], { DATA_DIR: inject("dataDir"), ...env });

test("docs sync lists what failed, and a running pipeline sees a page change and go", async () => {
  const world = await terminalWorld();
  const folder = join(scratchFolder(), "pages");
  mkdirSync(folder);
  const sync = async () => (await runCommand(["docs", "sync", folder], world.env)).stdout;
  const answer = async () => (await world.ask("guest", "How many days do I have to return a kite?")).text;
  writeFileSync(join(folder, "broken.pdf"), "not a PDF");
  writeFileSync(join(folder, "other.md"), "# Colours\n\nWe have red and blue.");

  for (const days of [45, 14]) {
    writeFileSync(
      join(folder, "returns.md"),
      `# Returning a kite\n\nYou can return a kite within ${days} days.`,
    );
    expect(await sync()).toMatch(/1 failed.*broken\.pdf/s);
    expect(await answer()).toMatch(new RegExp(`within ${days} days.*Source: Returning a kite`, "s"));
  }
  rmSync(join(folder, "returns.md"));
  await sync();
  expect(await answer()).toContain("don't have an answer");
  expect((await runCommand(["docs", "gaps"], world.env)).stdout).toContain("return a kite");
  expect((await runCommand(["docs", "remove", folder], world.env)).stdout).toContain("Removed 1 page");
});

test("eval runs the example file, gives a result for each line in order, and leaves the data alone", async () => {
  const world = await terminalWorld();
  const args = [
    packagePath("examples", "eval.jsonl"),
    "--docs",
    packagePath("examples", "help-centre"),
    "--json",
  ];
  const { results } = JSON.parse((await evaluate(args, world.env)).stdout);
  expect(results).toMatchObject([
    { intents: ["billing_dispute"] },
    { intents: ["question"] },
    { sources: expect.arrayContaining(["download-invoices.md"]), declined: false },
    { declined: true },
    { faults: [], replies: { length: 2 } },
  ]);
  expect(
    await world.rows("select from inbox union all select from tickets where requester is not null"),
  ).toEqual([]);
  expect(
    await world.rows("select from pg_database where starts_with(datname, current_database() || '_')"),
  ).toEqual([]);
});

test("eval prints scores, confusions and misses, and uses the configured model", async () => {
  const model = await fakeModel();
  model.script({
    routing: JSON.stringify({ intents: ["human"], urgent: false, customer_id: null, ticket_id: null }),
  });
  const file = lines(
    { text: "Vorrei parlare con qualcuno", intent: "human" },
    { text: "hello", intent: "human" },
  );
  expect((await evaluate([file], model.env)).stdout).toMatch(
    /gpt-4\.1-mini.*50\.0% +1 of 2.*human +small_talk +1.*2 +hello +small_talk, not human/s,
  );
});

test("eval names each malformed line by its number", async () => {
  const { code, stderr } = await evaluate([
    fileWith(
      "bad.jsonl",
      '\uFEFF{"text":"a","intent":"human"}\r\n\r\n{oops\r\n{"text":"a","intent":"refund"}\r\n{"text":"a"}',
    ),
  ]);
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/line 3: not a JSON.*line 4: intent.*line 5: it needs one of/s),
  ]);
});

test("an operator's phrases teach the router, and a mistake in them is named", {
  tags: ["long"],
}, async () => {
  const file = lines({ text: "my flumbo has gone all wibbly", intent: "billing_dispute" });
  const DATA_DIR = scratchFolder();
  const run = (phrases) =>
    evaluate([file, "--json"], { DATA_DIR, DESKHAND_PHRASES: fileWith("phrases.yaml", phrases) });
  const isRight = ({ stdout }) => JSON.parse(stdout).results[0].passed;
  expect(isRight(await evaluate([file, "--json"], { DATA_DIR }))).toBe(false);
  const own =
    "billing_dispute:\n  - the flumbo went wibbly\n  - my flumbo is wibbly again\n  - wibbly flumbo";
  expect(isRight(await run(own))).toBe(true);
  expect((await run("billing:\n  - x")).stderr).toContain("there is no billing");
});
