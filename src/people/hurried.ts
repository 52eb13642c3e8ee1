import type { Readers } from "../domain/adapter.ts";
import { PlatformUnavailable } from "../domain/adapter.ts";
import type { Directory } from "../domain/directory.ts";
import { profilesOfReaders } from "../domain/directory.ts";
import { MINUTE_MS, SECOND_MS, TimedOut, within } from "../infra/time.ts";

const PATIENCE_MS = 3 * SECOND_MS;

/** Lets something be done so many times in any minute. */
export class Allowance {
  private readonly timesAMinute: number;
  private usedAt: number[] = [];

  constructor(timesAMinute: number) {
    this.timesAMinute = timesAMinute;
  }

  take(): boolean {
    this.usedAt = this.usedAt.filter((at) => Math.abs(Date.now() - at) < MINUTE_MS);
    if (this.usedAt.length >= this.timesAMinute) return false;
    this.usedAt.push(Date.now());
    return true;
  }
}

/** A directory for one message. It is unavailable once that has waited a few seconds, or the allowance for channels is spent. */
export function hurried(adapter: Directory, channelReads: Allowance | null): Directory {
  const endsAt = performance.now() + PATIENCE_MS;
  const inTime = <Answer>(lookUp: Promise<Answer>): Promise<Answer> =>
    within(Math.max(endsAt - performance.now(), 0), lookUp).catch((error) => {
      throw error instanceof TimedOut ? new PlatformUnavailable(error.message) : error;
    });
  // A channel is asked about once, however often the message's sender is worked out.
  let read: Promise<Readers | null> | undefined;
  async function readChannel(channel: string): Promise<Readers | null> {
    if (channelReads && !channelReads.take()) throw new PlatformUnavailable("too many channels are busy");
    const readers = await adapter.readers(channel);
    return readers && { ...readers, profiles: () => inTime(profilesOfReaders(adapter, readers)) };
  }
  return {
    platform: adapter.platform,
    profile: (user) => inTime(adapter.profile(user)),
    groupMembers: (id) => inTime(adapter.groupMembers(id)),
    readers(channel) {
      read ??= readChannel(channel);
      return inTime(read);
    },
  };
}
