import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/infra/package-path.ts";

const FOLDER = process.env.DESKHAND_TEST_DATA ?? packagePath("..", "shared", "data");

/** Public data that is not part of the project. Null, with a notice, where it is absent. */
export function outsideData(name) {
  const path = join(FOLDER, name);
  if (existsSync(path)) return path;
  console.warn(`Skipping the tests that need ${name}: set DESKHAND_TEST_DATA to a folder that holds it.`);
  return null;
}

/** Payloads recorded from a platform, to run beside our own. Null where there are none. */
export function outsidePayloads(platform) {
  const folder = join(FOLDER, "payloads", platform);
  if (!existsSync(folder)) return null;
  return readdirSync(folder).map((file) => JSON.parse(readFileSync(join(folder, file), "utf8")));
}
