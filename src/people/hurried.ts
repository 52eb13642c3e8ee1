import { PlatformUnavailable } from "../domain/adapter.ts";
import type { Directory } from "../domain/directory.ts";
import { profilesOfReaders } from "../domain/directory.ts";
import { SECOND_MS, TimedOut, within } from "../infra/time.ts";

const PATIENCE_MS = 3 * SECOND_MS;

/** A directory for one message, which is unavailable once that message has waited a few seconds. */
export function hurried(adapter: Directory): Directory {
  const endsAt = performance.now() + PATIENCE_MS;
  const inTime = <Answer>(lookUp: Promise<Answer>): Promise<Answer> =>
    within(Math.max(endsAt - performance.now(), 0), lookUp).catch((error) => {
      throw error instanceof TimedOut ? new PlatformUnavailable(error.message) : error;
    });
  return {
    platform: adapter.platform,
    profile: (user) => inTime(adapter.profile(user)),
    groupMembers: (id) => inTime(adapter.groupMembers(id)),
    async readers(channel, options) {
      const readers = await inTime(adapter.readers(channel, options));
      return readers && { ...readers, profiles: () => inTime(profilesOfReaders(adapter, readers)) };
    },
  };
}
