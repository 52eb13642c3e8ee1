import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir, hostname, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readInterface } from "./interface/read.ts";
import { addressesIn, filesOf } from "./releases.ts";
import { emptyDesk, fillDesk, leaveWorkWaiting, POLICY } from "./story.ts";

// Records a release, from its built checkout: RELEASE=path npx vitest run --mode upgrade

const root = resolve(process.env.RELEASE ?? ".");
const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const files = filesOf(version);
const git = (...args) => execFileSync("git", ["-C", root, ...args], { encoding: "utf8" }).trim();

function prepareToWrite(path) {
  expect(git("status", "--porcelain", "--untracked-files=no"), `changes in ${root}`).toBe("");
  expect(existsSync(path), `${path} is recorded already`).toBe(false);
  mkdirSync(files.folder, { recursive: true });
}

/** Plain SQL that a driver can run on the oldest Postgres that we support: no COPY, and nothing for psql. */
function dumpOf(url) {
  const options = ["--no-owner", "--no-privileges", "--column-inserts"];
  const dump = execFileSync("pg_dump", [...options, url], {
    encoding: "utf8",
    env: { ...process.env, PGTZ: "UTC" },
  });
  return dump.replace(/^(?:\\restrict|\\unrestrict|SET transaction_timeout|-- Dumped) .*\n/gm, "");
}

/** Puts fixed names for the fakes' addresses and the help pages' folder, and fails if the machine still shows. */
function withoutThisMachine(text, { world, checkout }) {
  let result = text.replaceAll(checkout.folder, "/srv/deskhand");
  for (const [name, address] of Object.entries(addressesIn(world))) result = result.replaceAll(address, name);
  const readable = result.replace(/\\x([\da-f]+)/g, (_match, hex) => Buffer.from(hex, "hex").toString());
  const traces = [root, tmpdir(), homedir(), "127.0.0.1"].filter((trace) => readable.includes(trace));
  expect(traces).toEqual([]);
  expect(readable.split(/[^\w.-]+/)).not.toContain(hostname());
  return result;
}

test(`what ${version} stores`, async () => {
  prepareToWrite(files.outside);
  const desk = await emptyDesk(root);
  const { world, checkout } = desk;
  const filled = await fillDesk(desk);
  const waiting = await leaveWorkWaiting(desk);
  expect(await world.rows("select from bullmq.job where queue = 'turn' and state = 'waiting'")).not.toEqual(
    [],
  );

  await checkout.run("backup", "deskhand.backup");
  const backup = gunzipSync(readFileSync(join(checkout.folder, "deskhand.backup"))).toString();
  writeFileSync(files.backup, gzipSync(withoutThisMachine(backup, desk)));
  writeFileSync(files.dump, gzipSync(withoutThisMachine(dumpOf(world.url), desk)));
  const outside = {
    commit: git("rev-parse", "HEAD"),
    stoppedAt: new Date(),
    policy: POLICY,
    ...filled,
    waiting,
    slackPosts: world.slack.posts,
    teamsPosts: world.teams.posts,
  };
  writeFileSync(files.outside, withoutThisMachine(`${JSON.stringify(outside, null, 2)}\n`, desk));
});

test(`the interface of ${version}`, async () => {
  prepareToWrite(files.names);
  const { names, failures } = await readInterface(root);
  expect(failures).toEqual([]);
  writeFileSync(files.names, `${names.join("\n")}\n`);
});
