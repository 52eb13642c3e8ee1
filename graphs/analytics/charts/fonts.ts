import { readdir, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";

const SYSTEM_FOLDERS = [
  "/usr/share/fonts",
  "/usr/local/share/fonts",
  "/System/Library/Fonts",
  "/Library/Fonts",
];
const HAS_CJK =
  /(?:NotoSansCJK(?:..)?-Regular|SourceHanSans.*Regular|wqy-\w+|DroidSansFallback\w*|Hiragino Sans GB|Arial Unicode)\.(?:tt[cf]|otf)$/;
const CJK = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;

export const FONT_FAMILY = "DejaVu Sans";

function readBundled(path: string): Promise<Buffer> {
  return readFile(createRequire(import.meta.url).resolve(path));
}

async function systemFont(): Promise<string | undefined> {
  for (const folder of SYSTEM_FOLDERS) {
    const found = (await readdir(folder, { recursive: true }).catch(() => [])).find((file) =>
      HAS_CJK.test(file),
    );
    if (found) return join(folder, found);
  }
  return undefined;
}

/** The bundled font has no Chinese, Japanese or Korean, and one that has is too large to load unless it is needed. */
export async function fontsFor(text: string, configured: string | undefined): Promise<Buffer[]> {
  const extra = configured ?? (CJK.test(text) ? await systemFont() : undefined);
  return Promise.all([
    readBundled("dejavu-fonts-ttf/ttf/DejaVuSans.ttf"),
    ...(extra ? [readFile(extra)] : []),
  ]);
}
