import type { Changes } from "./tracker.ts";

/** It ends a list whose tokens never repeat and never run out. */
const MAX_PAGES = 500;

export interface Page<Item> {
  items: Item[];
  next: string | null | undefined;
}

/** Follows the tokens until one is missing or has been seen before. A short page is not the end. */
export async function allPages<Item>(pageAt: (token: string | null) => Promise<Page<Item>>): Promise<Item[]> {
  const all: Item[] = [];
  const seen = new Set<string>();
  let token: string | null = null;
  while (seen.size < MAX_PAGES) {
    const { items, next }: Page<Item> = await pageAt(token);
    all.push(...items);
    if (!next || seen.has(next)) break;
    seen.add(next);
    token = next;
  }
  return all;
}

/** An item comes twice when its list shifts between two pages. */
export function withoutRepeats<Item extends { id: unknown }>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [item.id, item])).values()];
}

/**
 * For a tracker that can be asked for many issues by id. Every issue is reported with its present stamp,
 * so no clock, lag or downtime can hide a change, and the cursor has nothing to remember.
 */
export async function stampsInBatches(
  ids: string[],
  size: number,
  stampsOf: (batch: string[]) => Promise<Changes["changed"]>,
): Promise<Changes> {
  const changed: Changes["changed"] = [];
  for (let start = 0; start < ids.length; start += size)
    changed.push(...(await stampsOf(ids.slice(start, start + size))));
  return { changed: withoutRepeats(changed), cursor: "none" };
}
