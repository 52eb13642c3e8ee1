// Installs and builds what is missing in a checkout. It is JavaScript because it runs before the compiler exists.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const PAGES = "adapters/web/browser";
const SOURCE_FOLDERS = ["adapters", "graphs", "mcp-servers", "src"];

/** @param {string[]} files @returns {string} */
function fingerprint(files) {
  const hash = createHash("sha256");
  for (const file of files.sort()) hash.update(file).update(readFileSync(join(root, file)));
  return hash.digest("hex");
}

/** @param {string} command @param {string[]} args @returns {void} */
function run(command, args) {
  // Progress goes to standard error, so that a command's own output can be piped.
  const { status } = spawnSync(command, args, { cwd: root, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

/** @param {string} stampFile @param {string[]} inputs @param {() => void} make @returns {void} */
function makeIfChanged(stampFile, inputs, make) {
  const path = join(root, stampFile);
  const wanted = fingerprint(inputs);
  if (existsSync(path) && readFileSync(path, "utf8") === wanted) return;
  make();
  writeFileSync(path, wanted);
}

/** Whether every package in the lock file that npm has installed here has the locked version. @returns {boolean} */
function isInstalled() {
  const installedLock = join(root, "node_modules/.package-lock.json");
  if (!existsSync(installedLock)) return false;
  /** @param {string} path @returns {Record<string, {version?: string, optional?: boolean}>} */
  const packagesIn = (path) => JSON.parse(readFileSync(path, "utf8")).packages;
  const installed = packagesIn(installedLock);
  return Object.entries(packagesIn(join(root, "package-lock.json"))).every(
    ([name, { version, optional }]) => name === "" || optional || installed[name]?.version === version,
  );
}

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 20)) {
  console.error(`Deskhand needs Node 20.20 or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

if (!isInstalled()) {
  console.error("Installing dependencies…");
  run("npm", [
    "ci",
    "--include=dev",
    "--ignore-scripts",
    "--prefer-offline",
    "--no-audit",
    "--no-fund",
    "--loglevel=error",
  ]);
}

const sources = SOURCE_FOLDERS.flatMap((folder) =>
  readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts") && !join(folder, file).startsWith(PAGES))
    .map((file) => join(folder, file)),
);
makeIfChanged("dist/.built-from", [...sources, "tsconfig.json", "package-lock.json"], () => {
  console.error("Building…");
  for (const folder of SOURCE_FOLDERS) rmSync(join(root, "dist", folder), { recursive: true, force: true });
  run(join(root, "node_modules/.bin/tsc"), ["--noCheck"]);
  // Trained now, so that no start has to.
  run(process.execPath, ["-e", 'import("./dist/src/models/train-all.js").then((it) => it.trainAll())']);
});

const pages = readdirSync(join(root, PAGES), { recursive: true, encoding: "utf8" }).filter((file) =>
  file.includes("."),
);
makeIfChanged("dist/.pages-from", [...pages.map((file) => join(PAGES, file)), "package-lock.json"], () =>
  run(join(root, "node_modules/.bin/vite"), ["build", PAGES]),
);
