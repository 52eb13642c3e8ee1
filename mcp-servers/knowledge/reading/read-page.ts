import { posix } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { toString as textOf } from "mdast-util-to-string";
import { cleanText, head } from "../../../src/domain/text.ts";
import { decodeText } from "../../../src/infra/decoding.ts";
import { charactersIn, type HelpPage } from "../page.ts";
import { type Origin, pageUrl, resolveLink } from "./addresses.ts";
import type { Document, Format } from "./formats.ts";
import { readHtml } from "./html.ts";
import { readMarkdown } from "./markdown.ts";
import { liftPanels } from "./panels.ts";
import { cutPassages } from "./passages.ts";
import { readPdf, readPlainText } from "./plain.ts";
import { oneLine } from "./sections.ts";
import { tidy } from "./tidy.ts";

const MAX_PASSAGES = 2000;
/** More than that many passages hold, unless each repeats something huge, such as the label of a code block. */
const MAX_CHARACTERS = 3_000_000;
const MAX_DESCRIPTION_LENGTH = 500;
const TEXT_READERS = { markdown: readMarkdown, html: readHtml, text: readPlainText };

export interface RawPage extends Origin {
  format: Format;
  bytes: Buffer;
  contentType?: string;
}

function sourceOf({ bytes, contentType = "" }: RawPage): string {
  const text = decodeText(bytes, /charset=["']?([\w-]+)/i.exec(contentType)?.[1] ?? "");
  if (text.includes("\0")) throw new Error("it is not a text file");
  // Output that was pasted from a terminal may hold its colour codes.
  return cleanText(stripVTControlCharacters(text));
}

function titleOf({ title, tree }: Document, path: string): string {
  const heading = tree.children.find(
    (node, index) => node.type === "heading" && (node.depth === 1 || index === 0),
  );
  const fileName = posix.parse(path).name.replace(/[-_]+/g, " ");
  return oneLine(title ?? (textOf(heading) || fileName.charAt(0).toUpperCase() + fileName.slice(1)));
}

/** Null for a draft. Nothing here bounds time or memory: `readPageWithinLimits` does. */
export async function readPage(raw: RawPage): Promise<HelpPage | null> {
  const document = raw.format === "pdf" ? await readPdf(raw.bytes) : TEXT_READERS[raw.format](sourceOf(raw));
  if (document.draft) return null;
  const url = pageUrl(raw, document);
  liftPanels(document.tree);
  tidy(document.tree, (link) => resolveLink(link, raw, url));
  const title = titleOf(document, raw.path);
  const passages = cutPassages(document.tree, title);
  if (passages.length === 0) throw new Error("it holds no text");
  if (passages.length > MAX_PASSAGES) throw new Error(`it has more than ${MAX_PASSAGES} passages`);
  const description = head(cleanText(document.description ?? ""), MAX_DESCRIPTION_LENGTH);
  const page = { path: raw.path, title, description, url, passages };
  if (charactersIn(page) > MAX_CHARACTERS) throw new Error("it gives more than 3 million characters");
  return page;
}
