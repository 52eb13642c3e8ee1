import type { Adapter, Profile, Readers } from "./adapter.ts";
import { PlatformUnavailable } from "./adapter.ts";

/** The part of an adapter that says who people are. */
export type Directory = Pick<Adapter, "platform" | "profile" | "readers" | "groupMembers">;

/** For `catch`: gives `fallback` when the platform is unavailable. */
export function whenUnavailable<Value>(fallback: Value): (error: unknown) => Value {
  return (error) => {
    if (error instanceof PlatformUnavailable) return fallback;
    throw error;
  };
}

/** Answers "I don't know" instead of failing. Not knowing never grants anything. */
export function failClosed(adapter: Directory): Directory {
  return {
    platform: adapter.platform,
    profile: (user) =>
      adapter
        .profile(user)
        .catch(
          whenUnavailable<Profile>({ name: user, standing: "unknown", organisation: null, isBot: false }),
        ),
    async readers(channel) {
      const readers = await adapter.readers(channel).catch(whenUnavailable(null));
      const profiles = readers && (await profilesOfReaders(adapter, readers).catch(whenUnavailable(null)));
      return readers && profiles && { ...readers, profiles: async () => profiles };
    },
    groupMembers: (id) => adapter.groupMembers(id).catch(whenUnavailable(null)),
  };
}

export async function profilesOfReaders(adapter: Directory, readers: Readers): Promise<Map<string, Profile>> {
  if (readers.profiles) return readers.profiles();
  return new Map(
    await Promise.all(readers.members.map(async (user) => [user, await adapter.profile(user)] as const)),
  );
}
