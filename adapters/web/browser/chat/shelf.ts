import { keep, readKept } from "../kept.ts";

/** Where one visitor's draft and unsent messages outlast the page. Each has a name of its own, so that tabs overwrite nothing. */
export interface Shelf {
  /** What it held when the chat began. */
  kept: Record<string, unknown>;
  /** Undefined removes it. */
  keep(name: string, value: unknown): void;
  /** Set by the chat, and called when another tab keeps something, or with no value removes it. */
  onChanged?(name: string, value: unknown): void;
}

/** For a page that is no frame, and so has storage of its own. */
export function ownShelf(credential: string): Shelf {
  const place = `chat:${credential}`;
  const read = (): Record<string, unknown> => readKept(place) ?? {};
  return { kept: read(), keep: (name, value) => keep(place, { ...read(), [name]: value }) };
}
