import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

function findPackageRoot(folder: string): string {
  return existsSync(join(folder, "package.json")) ? folder : findPackageRoot(dirname(folder));
}

const packageRoot = findPackageRoot(dirname(fileURLToPath(import.meta.url)));

/** A file that ships with Deskhand, found alike from the source and from `dist/`. */
export function packagePath(...segments: string[]): string {
  return join(packageRoot, ...segments);
}

export const PACKAGE: { version: string; description: string } = JSON.parse(
  readFileSync(packagePath("package.json"), "utf8"),
);
