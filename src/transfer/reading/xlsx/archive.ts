import { readFile } from "node:fs/promises";
import { type Entry, fromBufferPromise } from "yauzl";
import { type XmlHandler, xmlReader } from "../../../infra/xml.ts";

// A workbook's text is in one table that every cell points into, so that table is held in memory.
const MAX_MB = 20;
const MAX_UNPACKED_MB = 100;

/** The XML parts of a zip file. */
export interface Archive {
  has(part: string): boolean;
  /** Yields after each piece of the part, so that the caller can take what its handler has found, or stop. */
  stream(part: string, handler: XmlHandler): AsyncGenerator<void>;
  read(part: string, handler: XmlHandler): Promise<void>;
}

function pastLimit(): Error {
  return new Error(`it is past the limit of ${MAX_MB} MB, or ${MAX_UNPACKED_MB} MB unpacked`);
}

export async function openArchive(path: string, size: number): Promise<Archive> {
  if (size > MAX_MB * 1e6) throw pastLimit();
  const zip = await fromBufferPromise(await readFile(path));
  const entries = new Map<string, Entry>();
  let unpacked = 0;
  for await (const entry of zip.eachEntry()) {
    entries.set(entry.fileName, entry);
    // The library stops a part that unpacks to more than it declares.
    unpacked += entry.uncompressedSize;
    if (unpacked > MAX_UNPACKED_MB * 1e6) throw pastLimit();
  }

  async function* stream(part: string, handler: XmlHandler): AsyncGenerator<void> {
    const entry = entries.get(part);
    if (!entry) throw new Error(`it has no ${part}`);
    const reader = xmlReader(handler);
    const text = (await zip.openReadStreamPromise(entry)).setEncoding("utf8");
    for await (const piece of text) yield reader.write(piece);
    if (!reader.isWhole()) throw new Error(`its ${part} is cut short`);
  }

  return {
    has: (part) => entries.has(part),
    stream,
    async read(part, handler) {
      for await (const _ of stream(part, handler));
    },
  };
}
