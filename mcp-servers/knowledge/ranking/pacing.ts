import { setImmediate as nextTurn } from "node:timers/promises";

const SLICE_MS = 10;

/** A loop that lets other work run between its slices. */
export async function forEachPaced<Item>(
  items: Item[],
  work: (item: Item, index: number) => void,
): Promise<void> {
  let sliceEnd = performance.now() + SLICE_MS;
  for (const [index, item] of items.entries()) {
    work(item, index);
    if (performance.now() < sliceEnd) continue;
    await nextTurn();
    sliceEnd = performance.now() + SLICE_MS;
  }
}
