import { setImmediate as nextTurn } from "node:timers/promises";

const SLICE_MS = 10;

/** Runs a generator to its end, and now and then lets other work run where it yields. */
export async function runPaced(steps: Generator<void>): Promise<void> {
  let sliceEnd = performance.now() + SLICE_MS;
  while (!steps.next().done) {
    if (performance.now() < sliceEnd) continue;
    await nextTurn();
    sliceEnd = performance.now() + SLICE_MS;
  }
}

/** A loop that lets other work run between its slices. */
export function forEachPaced<Item>(items: Item[], work: (item: Item, index: number) => void): Promise<void> {
  function* steps(): Generator<void> {
    for (const [index, item] of items.entries()) yield work(item, index);
  }
  return runPaced(steps());
}
