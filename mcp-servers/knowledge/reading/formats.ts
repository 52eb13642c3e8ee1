import { posix } from "node:path";
import type { Root } from "mdast";

export type Format = "markdown" | "html" | "text" | "pdf";

/** What every format is read into. */
export interface Document {
  tree: Root;
  title?: string | undefined;
  description?: string | undefined;
  url?: string | undefined;
  slug?: string | undefined;
  id?: string | undefined;
  draft?: boolean;
}

export const MEGABYTE = 1024 * 1024;

export const MAX_BYTES: Record<Format, number> = {
  markdown: MEGABYTE,
  text: MEGABYTE,
  html: 5 * MEGABYTE,
  pdf: 20 * MEGABYTE,
};

const BY_EXTENSION = new Map<string, Format>([
  [".md", "markdown"],
  [".mdx", "markdown"],
  [".markdown", "markdown"],
  [".html", "html"],
  [".htm", "html"],
  [".txt", "text"],
  [".pdf", "pdf"],
]);

const BY_MEDIA_TYPE = new Map<string, Format>([
  ["text/markdown", "markdown"],
  ["text/html", "html"],
  ["application/xhtml+xml", "html"],
  ["application/pdf", "pdf"],
]);

export function formatOfPath(path: string): Format | undefined {
  return BY_EXTENSION.get(posix.extname(path).toLowerCase());
}

export function formatOfDownload(contentType: string, path: string): Format | undefined {
  const mediaType = contentType.split(";")[0]?.trim().toLowerCase() ?? "";
  return (
    BY_MEDIA_TYPE.get(mediaType) ?? formatOfPath(path) ?? (mediaType === "text/plain" ? "text" : undefined)
  );
}

export function tooLarge(maxBytes: number): Error {
  return new Error(`it is larger than ${maxBytes / MEGABYTE} MB`);
}
