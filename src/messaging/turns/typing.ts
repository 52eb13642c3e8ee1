import type { Adapter } from "../../domain/adapter.ts";
import { SECOND_MS, within } from "../../infra/time.ts";
import type { Turn } from "./store.ts";

const RENEW_MS = 3 * SECOND_MS;
const SLOW_MS = SECOND_MS;
const LAST_WAIT_MS = 250;

/** Shows progress once `work` is slow, by typing or by a status line. A failure to is no failure of the turn. */
export async function whileTyping<Result>(
  adapter: Adapter,
  { place, messageKey }: Turn,
  work: () => Promise<Result>,
): Promise<Result> {
  const type = async (): Promise<void> => adapter.showTyping?.(place).catch(() => {});
  let typing: Promise<void> | undefined;
  let marked: Promise<() => Promise<void>> | undefined;
  const renewal = setInterval(() => {
    typing = type();
  }, RENEW_MS);
  const slowness = setTimeout(() => {
    typing = type();
    marked = adapter.showBusy?.(messageKey, place).catch(() => async () => {});
  }, SLOW_MS);
  try {
    return await work();
  } finally {
    clearInterval(renewal);
    clearTimeout(slowness);
    // An indicator that arrives after the reply would linger.
    await within(LAST_WAIT_MS, Promise.all([typing, marked?.then((unmark) => unmark())])).catch(() => {});
  }
}
