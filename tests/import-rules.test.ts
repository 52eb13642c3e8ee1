import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../src/infra/package-path.ts";
import { scratchFolder } from "./support/servers.ts";

test.each([
  ["src/domain/x.ts", "../infra/log.ts", false],
  ["src/tools/x.ts", "../../graphs/support/graph.ts", false],
  ["src/tools/x.ts", "../pending/confirmations.ts", false],
  ["graphs/support/x.ts", "../../src/infra/postgres/database.ts", false],
  ["graphs/support/x.ts", "../../mcp-servers/tickets/store.ts", false],
  ["src/app/x.ts", "../cli/main.ts", false],
  ["src/app/x.ts", "@slack/bolt", false],
  ["adapters/terminal/x.ts", "@slack/bolt", false],
  ["adapters/slack/x.ts", "@slack/bolt", true],
  ["adapters/slack/x.ts", "botbuilder", false],
  ["adapters/teams/x.ts", "../slack/api.ts", false],
])("%s importing %s is allowed: %s", (file, target, allowed) => {
  const root = scratchFolder();
  const { overrides } = JSON.parse(readFileSync(packagePath("biome.json"), "utf8"));
  writeFileSync(join(root, "biome.json"), JSON.stringify({ overrides }));
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), `import { x } from "${target}";\nexport const y = x;\n`);
  const { stderr } = spawnSync(packagePath("node_modules/.bin/biome"), ["lint", file], {
    cwd: root,
    encoding: "utf8",
  });
  expect(stderr.includes("noRestrictedImports")).toBe(!allowed);
});

test("outside the adapters, only the platform registry names a platform", () => {
  const sources = ["src", "graphs", "mcp-servers", "migrations"].flatMap((folder) =>
    readdirSync(packagePath(folder), { recursive: true })
      .filter((file) => /\.(ts|sql)$/.test(file))
      .map((file) => join(folder, file)),
  );
  expect(sources.filter((file) => /slack|\bteams\b/i.test(readFileSync(packagePath(file), "utf8")))).toEqual([
    "src/app/platforms.ts",
  ]);
});
