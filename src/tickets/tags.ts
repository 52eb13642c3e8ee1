import { Refused } from "../domain/errors.ts";
import type { TicketChange } from "./events.ts";

export const MOST_TAGS = 20;
const TAG = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_./:+&-]{0,39}$/u;

/** A tag as it is stored: in lower case, with hyphens for spaces. Null for text that cannot be one. */
export function asTag(written: string): string | null {
  const tag = written.normalize().trim().toLowerCase().replace(/^#/, "").replace(/\s+/g, "-");
  return TAG.test(tag) ? tag : null;
}

export function requireTag(written: string): string {
  const tag = asTag(written);
  if (tag) return tag;
  throw new Refused("A tag is up to 40 letters, digits or hyphens, so I've changed nothing.");
}

/** The change that adds and removes these tags, or none if the ticket is so already. */
export function tagChange(tags: string[], toAdd: string[] = [], toRemove: string[] = []): TicketChange[] {
  const added = [...new Set(toAdd.map(requireTag))].filter((tag) => !tags.includes(tag));
  const removed = [...new Set(toRemove.map(requireTag))].filter((tag) => tags.includes(tag));
  if (tags.length + added.length - removed.length > MOST_TAGS)
    throw new Refused(`A ticket can have ${MOST_TAGS} tags, so I've changed nothing.`);
  return added.length + removed.length > 0 ? [{ type: "tagged", added, removed }] : [];
}
