import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Ajv } from "ajv";

const require = createRequire(import.meta.url);
const TYPES = dirname(require.resolve("@slack/types"));
const { version } = JSON.parse(readFileSync(join(TYPES, "../package.json"), "utf8"));
const CACHE = join(import.meta.dirname, `../../../node_modules/.cache/slack-blocks-${version}.json`);

/** Slack's published types as a JSON schema. Making it loads a compiler, so it is made once for each version. */
function loadSchema() {
  if (!existsSync(CACHE)) {
    const schema = require("ts-json-schema-generator")
      .createGenerator({ path: join(TYPES, "block-kit/blocks.d.ts"), jsDoc: "none", skipTypeCheck: true })
      .createSchema("KnownBlock");
    mkdirSync(dirname(CACHE), { recursive: true });
    // Another worker may be reading it.
    writeFileSync(`${CACHE}.${process.pid}`, JSON.stringify(schema));
    renameSync(`${CACHE}.${process.pid}`, CACHE);
  }
  return JSON.parse(readFileSync(CACHE, "utf8"));
}

const { definitions } = loadSchema();
const ajv = new Ajv({ strict: false, validateSchema: false, inlineRefs: false, code: { optimize: false } });
ajv.addSchema({ definitions }, "slack");

/** How a block departs from its type in @slack/types, or null. */
export function typeProblem(block) {
  const name = `${block?.type}_block`.replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase());
  if (!(name in definitions)) return `there is no block of type ${block?.type}`;
  const validate = ajv.getSchema(`slack#/definitions/${name}`);
  return validate(block) ? null : ajv.errorsText(validate.errors.slice(0, 3), { dataVar: block.type });
}
