import type { Adapter, Profile } from "./adapter.ts";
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
    readers: (channel) => adapter.readers(channel).catch(whenUnavailable(null)),
    groupMembers: (id) => adapter.groupMembers(id).catch(whenUnavailable(null)),
  };
}
