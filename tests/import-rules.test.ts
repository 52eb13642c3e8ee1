import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../src/infra/package-path.ts";
import { scratchFolder } from "./support/servers.ts";

const ALLOWED = [
  ["adapters/slack", "@slack/bolt"],
  ["src/app", "../trackers/subscriber.ts"],
  ["src/trackers", "../tickets/events.ts"],
  ["src/trackers", "./client.ts"],
];
const BREACHES = [
  ["src/domain", "../infra/log.ts"],
  ["src/tools", "../../graphs/support/graph.ts"],
  ["src/tools", "../pending/confirmations.ts"],
  ["src/messaging", "../tickets/store.ts"],
  ["src/http", "../app/core.ts"],
  ["src/app", "../cli/main.ts"],
  ["src/app", "../../tests/support/world.ts"],
  ["src/desk", "../trackers/subscriber.ts"],
  ["src/trackers", "../app/desk.ts"],
  ["src/trackers", "../webhooks/subscriber.ts"],
  ["src/trackers", "pg"],
  ["graphs/support", "../../src/infra/postgres/database.ts"],
  ["graphs/support", "../../src/tickets/store.ts"],
  ["graphs/support", "../../mcp-servers/tickets/server.ts"],
  ["graphs/support", "@langchain/openai"],
  ["mcp-servers/tickets", "../../src/desk/notices.ts"],
  ["src/app", "@slack/bolt"],
  ["adapters/terminal", "@slack/bolt"],
  ["adapters/slack", "botbuilder"],
  ["adapters/teams", "../slack/api.ts"],
];
const FORMS = [
  (target) => `import {\n  x,\n} from "${target}";`,
  (target) => `import type { X } from "${target}";`,
  (target) => `import "${target}";`,
  (target) => `export * from "${target}";`,
  (target) => `await import("${target}");`,
];

/** Runs a program in a new folder that holds only these files. */
function runOn(files, program, args) {
  const cwd = scratchFolder();
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, file)), { recursive: true });
    writeFileSync(join(cwd, file), text);
  }
  return spawnSync(program, args, { cwd, encoding: "utf8" });
}

function planted(imports, name) {
  return imports.flatMap(([folder, target], index) =>
    FORMS.map((form, kind) => [`${folder}/${name}-${index}-${kind}.ts`, form(target)]),
  );
}

test("the check names each import that breaks the layers, however it is written, and no other", () => {
  const breaches = planted(BREACHES, "breach");
  const files = Object.fromEntries([...breaches, ...planted(ALLOWED, "allowed")]);
  const { status, stderr } = runOn(files, process.execPath, [packagePath("scripts/check-imports.js")]);
  expect([status, stderr.match(/^\S+/gm).sort()]).toEqual([1, breaches.map(([file]) => file).sort()]);
});

test("the linter finds a cycle, also one that is closed by a type or a dynamic import", () => {
  const { linter } = JSON.parse(readFileSync(packagePath("biome.json"), "utf8"));
  const files = {
    "biome.json": JSON.stringify({ linter }),
    "a.ts": 'import type { B } from "./b.ts";\nexport type A = B[];',
    "b.ts": 'import type { A } from "./a.ts";\nexport type B = { a: A };',
    "c.ts": 'export const c = () => import("./d.ts");',
    "d.ts": 'import { c } from "./c.ts";\nexport const d = c;',
  };
  const { stderr } = runOn(files, packagePath("node_modules/.bin/biome"), ["lint", "--colors=off"]);
  expect(stderr.match(/^\w\.ts(?=.*noImportCycles)/gm).sort()).toEqual(["a.ts", "b.ts", "c.ts", "d.ts"]);
});

test("outside the adapters, no source names a platform", () => {
  const sources = ["src", "graphs", "mcp-servers", "migrations"].flatMap((folder) =>
    readdirSync(packagePath(folder), { recursive: true })
      .filter((file) => /\.(ts|sql)$/.test(file))
      .map((file) => join(folder, file)),
  );
  // Linear's API has a field called "teams".
  const nameIn = (file) =>
    file.startsWith("src/trackers/linear/") ? /[sS]lack|\bTeams\b/ : /slack|\bteams\b/i;
  expect(sources.filter((file) => nameIn(file).test(readFileSync(packagePath(file), "utf8")))).toEqual([]);
});
