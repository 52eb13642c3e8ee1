import { existsSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/infra/package-path.ts";

/** Public data that is not part of the project. Null, with a notice, where it is absent. */
export function outsideData(name) {
  const path = join(process.env.DESKHAND_TEST_DATA ?? packagePath("..", "shared", "data"), name);
  if (existsSync(path)) return path;
  console.warn(`Skipping the tests that need ${name}: set DESKHAND_TEST_DATA to a folder that holds it.`);
  return null;
}
