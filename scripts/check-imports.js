// Holds the import rules, for type-only and dynamic imports too. Run it from the root. Cycles are left to Biome.
import { readdirSync, readFileSync } from "node:fs";
import { posix, sep } from "node:path";

/** Any folder of `src` that the layers do not name: the subscribers to ticket events, such as `src/webhooks`. */
const SUBSCRIBERS = "src/*";

/** A folder may import from itself and from the rows below it, but not from its neighbours in a row. */
const LAYERS = [
  ["src/cli", "src/index.ts"],
  ["src/app"],
  ["src/http", "src/eval"],
  ["src/health", "src/demo", "src/transfer"],
  ["adapters", "graphs", "mcp-servers", SUBSCRIBERS],
  ["src/desk"],
  ["src/pending"],
  ["src/people"],
  ["src/tickets"],
  ["src/customers"],
  ["src/messaging", "src/languages", "src/procedures"],
  ["src/tools", "src/models"],
  ["src/infra"],
  ["src/domain"],
];

const DESK_MODULES = ["src/desk", "src/pending", "src/people", "src/tickets", "src/customers"];

/** What a folder may not import, though it lies below. */
const BARRED = {
  adapters: DESK_MODULES,
  graphs: [...DESK_MODULES, "src/messaging", "src/infra/postgres"],
  "mcp-servers": ["src/desk"],
};

/** Packages and folders that only these folders may import. */
const KEPT_TO = {
  "@slack": ["adapters/slack"],
  botbuilder: ["adapters/teams"],
  "botframework-connector": ["adapters/teams"],
  "botframework-schema": ["adapters/teams"],
  "adapters/slack": ["adapters/slack", "adapters/platforms.ts"],
  "adapters/teams": ["adapters/teams", "adapters/platforms.ts"],
  "@huggingface": ["src/models"],
  "onnxruntime-web": ["src/models"],
  "@langchain": ["graphs", "src/models", "src/infra"],
  "@langchain/openai": ["src/models"],
  "@modelcontextprotocol": ["mcp-servers", "src/tools"],
  express: ["src/http"],
  pg: ["src/infra"],
  bullmq: ["src/infra"],
  ioredis: ["src/infra"],
};

const ROOTS = ["adapters", "graphs", "mcp-servers", "src"];
const IMPORT = /(?:\bfrom |^import |\bimport\(\s*)["`]([^"`]+)["`]/gm;

/** @param {string} path @param {string[]} folders @returns {boolean} */
function isIn(path, folders) {
  return folders.some((folder) => path === folder || path.startsWith(`${folder}/`));
}

/** @param {string} path @returns {{ folder: string, row: number }} */
function placeOf(path) {
  const named = LAYERS.flat().find((folder) => isIn(path, [folder]));
  const row = LAYERS.findIndex((folders) => folders.includes(named ?? SUBSCRIBERS));
  return { folder: named ?? path.split("/", 2).join("/"), row };
}

/** Why the file may not import that, or null if it may. @param {string} file @param {string} written @returns {string | null} */
function breachOf(file, written) {
  const isOurs = written.startsWith(".");
  const target = isOurs ? posix.join(posix.dirname(file), written) : written;
  for (const [name, folders] of Object.entries(KEPT_TO))
    if (isIn(target, [name]) && !isIn(file, folders)) return `${name} is kept to ${folders.join(", ")}`;
  if (!isOurs) return null;
  if (!isIn(target, ROOTS)) return "it is outside the source";
  const [from, to] = [placeOf(file), placeOf(target)];
  if (from.folder !== to.folder && to.row <= from.row) return `${to.folder} is not below ${from.folder}`;
  const isBarred = Object.entries(BARRED).some(
    ([folder, barred]) => isIn(file, [folder]) && isIn(target, barred),
  );
  return isBarred ? `${from.folder} must be handed what it needs of that` : null;
}

const files = ROOTS.flatMap((root) =>
  readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((file) => /\.[jt]sx?$/.test(file))
    .map((file) => posix.join(root, ...file.split(sep))),
);
for (const file of files) {
  for (const [, written = ""] of readFileSync(file, "utf8").matchAll(IMPORT)) {
    const breach = breachOf(file, written);
    if (!breach) continue;
    console.error(`${file} may not import ${written}: ${breach}.`);
    process.exitCode = 1;
  }
}
