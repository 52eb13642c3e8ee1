import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, sep } from "node:path";
import { SetupError } from "../../../src/domain/errors.ts";
import { errorText } from "../../../src/domain/text.ts";
import { type Format, formatOfPath, MAX_BYTES, tooLarge } from "../reading/formats.ts";
import type { ListedPage } from "./listing.ts";

function listFile(root: string, path: string, format: Format, baseUrl: string | undefined): ListedPage {
  return {
    path,
    async load() {
      const file = await realpath(join(root, path));
      if (!file.startsWith(join(root, sep))) throw new Error("it is a link to a file outside the folder");
      const stats = await stat(file);
      if (!stats.isFile()) throw new Error("it is not a regular file");
      if (stats.size > MAX_BYTES[format]) throw tooLarge(MAX_BYTES[format]);
      return { path, format, baseUrl, bytes: await readFile(file) };
    },
  };
}

async function listUnder(root: string, folder: string, baseUrl: string | undefined): Promise<ListedPage[]> {
  const listed: ListedPage[] = [];
  const entries = await readdir(join(root, folder), { withFileTypes: true });
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
    const path = folder + entry.name;
    const format = formatOfPath(path);
    if (entry.isDirectory()) {
      const unreadable = (error: unknown): ListedPage[] => [
        { path: `${path}/`, load: () => Promise.reject(error) },
      ];
      for (const page of await listUnder(root, `${path}/`, baseUrl).catch(unreadable)) listed.push(page);
    } else if (format) listed.push(listFile(root, path, format, baseUrl));
  }
  return listed;
}

/** The pages in a folder and its subfolders, or the one page that `source` names. */
export async function listFolder(source: string, baseUrl: string | undefined): Promise<ListedPage[]> {
  try {
    const real = await realpath(source);
    if ((await stat(real)).isDirectory()) return await listUnder(real, "", baseUrl);
    const format = formatOfPath(real);
    return format ? [listFile(dirname(real), basename(real), format, baseUrl)] : [];
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
    throw new SetupError(
      `Cannot read ${source}: ${isMissing ? "there is no such folder or file" : errorText(error)}.`,
    );
  }
}
