import { maskSecrets } from "./secrets.ts";
import { cleanText, head } from "./text.ts";

const LONGEST_NAME = 150;
/** Controls, and the marks that turn text around so that a program can look like a picture. */
const UNSEEN = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** One line with no folder in it. A name that is too long keeps its ending. */
export function safeFileName(given: string): string {
  const lastPart = cleanText(given).split(/[/\\]/).at(-1) ?? "";
  const name = maskSecrets(lastPart.normalize().replace(UNSEEN, "").trim());
  if (/^\.*$/.test(name)) return "file";
  if (name.length <= LONGEST_NAME) return name;
  const ending = /\.\w{1,10}$/.exec(name)?.[0] ?? "";
  return head(name, LONGEST_NAME - ending.length) + ending;
}
