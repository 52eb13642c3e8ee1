import type { Adapter } from "../domain/adapter.ts";
import type { Place } from "../domain/message.ts";
import { SECOND_MS, within } from "../infra/time.ts";

const RENEW_MS = 3 * SECOND_MS;
const LAST_WAIT_MS = 250;

/** Shows that the bot is typing for as long as `work` takes. A failure to show it is no failure of the turn. */
export async function whileTyping<Result>(
  adapter: Adapter,
  place: Place,
  work: () => Promise<Result>,
): Promise<Result> {
  if (!adapter.showTyping) return work();
  const show = async (): Promise<void> => adapter.showTyping?.(place).catch(() => {});
  let latest = show();
  const timer = setInterval(() => {
    latest = show();
  }, RENEW_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    // An indicator that arrives after the reply would linger.
    await within(LAST_WAIT_MS, latest).catch(() => {});
  }
}
