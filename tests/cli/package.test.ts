import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../src/infra/package-path.ts";
import { shown } from "../support/fake-slack.ts";
import { APP_ID } from "../support/fake-teams.ts";
import { launch, listeningAt } from "../support/program.ts";
import { scratchFolder } from "../support/servers.ts";
import { surroundings } from "../support/world.ts";

/** The packed files, outside the checkout, with only the dependencies that they declare. Returns the program. */
function install() {
  const folder = scratchFolder();
  const packing = ["pack", "--silent", "--ignore-scripts", "--pack-destination", folder];
  const tarball = execFileSync("npm", packing, { cwd: packagePath(), encoding: "utf8" }).trim();
  execFileSync("tar", ["-xzf", tarball], { cwd: folder });
  const { dependencies, bin } = JSON.parse(readFileSync(join(folder, "package/package.json"), "utf8"));
  for (const name of Object.keys(dependencies)) {
    const path = join(folder, "node_modules", name);
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(packagePath("node_modules", name), path);
  }
  return join(folder, "package", bin.deskhand);
}

test("the package runs the demo, the Slack bot and the pages, and holds the Teams icons", {
  tags: ["long"],
}, async () => {
  const deskhand = install();
  const imports = 'import("deskhand").then(({ startService }) => console.log(typeof startService))';
  const options = { cwd: dirname(deskhand), encoding: "utf8" };
  expect(execFileSync(process.execPath, ["-e", imports], options)).toBe("function\n");
  const world = await surroundings();
  const demo = launch(deskhand, ["demo"], { ...world.env, DESKHAND_CONFIG: undefined });
  expect([await demo.ended, demo.stdout]).toEqual([
    0,
    expect.stringMatching(
      /Source: Download your invoices.*Saved .*\.png.*Order 1044 \(Desk lamp\) is cancelled/s,
    ),
  ]);
  expect(await launch(deskhand, ["manifest", "teams"], { TEAMS_APP_ID: APP_ID }).ended).toBe(0);

  world.serviceUrl = await listeningAt(launch(deskhand, ["start"], world.env));
  expect(shown((await world.dm("ULEAD", "Show me customer 5"))[0])).toContain("Dana Whitfield");
  for (const page of ["console", "chat.js"])
    expect((await fetch(`${world.serviceUrl}/${page}`)).status).toBe(200);
});
