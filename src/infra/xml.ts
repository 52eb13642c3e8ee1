import { Parser } from "htmlparser2";

// The parser's time grows with the square of the depth, and it holds whatever lies between two tags.
const MAX_DEPTH = 100;
const MAX_BETWEEN_TAGS = 8_000_000;
const SLICE_LENGTH = 65_536;

/** Names come without their namespace prefix. */
export interface XmlHandler {
  open?(name: string, attributes: Record<string, string>, parent: string | undefined): void;
  /** `text` is what follows the element's last child, or all of it if it has none. */
  close?(name: string, text: string, parent: string | undefined): void;
}

export interface XmlReader {
  write(xml: string): void;
  /** Whether every element that was opened has been closed. */
  isWhole(): boolean;
}

/** Reads XML piece by piece, in little memory whatever it holds. */
export function xmlReader(handler: XmlHandler): XmlReader {
  const path: string[] = [];
  let pieces: string[] = [];
  let sinceTag = 0;
  const parser = new Parser(
    {
      onopentag(qualified, attributes) {
        const name = qualified.slice(qualified.indexOf(":") + 1);
        handler.open?.(name, attributes, path.at(-1));
        if (path.push(name) > MAX_DEPTH)
          throw new Error(`its XML is nested deeper than the limit of ${MAX_DEPTH}`);
        pieces = [];
        sinceTag = 0;
      },
      ontext: (text) => pieces.push(text),
      onclosetag() {
        const name = path.pop() ?? "";
        handler.close?.(name, pieces.join(""), path.at(-1));
        pieces = [];
        sinceTag = 0;
      },
    },
    { xmlMode: true },
  );
  return {
    write(xml) {
      for (let at = 0; at < xml.length; at += SLICE_LENGTH) {
        const slice = xml.slice(at, at + SLICE_LENGTH);
        sinceTag += slice.length;
        if (sinceTag > MAX_BETWEEN_TAGS)
          throw new Error(`its XML has more than the limit of ${MAX_BETWEEN_TAGS / 1e6} MB between two tags`);
        parser.write(slice);
      }
    },
    isWhole: () => path.length === 0,
  };
}
