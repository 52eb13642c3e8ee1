import type { Pauses } from "../common/pauses.ts";
import { type Connector, ConnectorError } from "./framework.ts";
import { withoutThread } from "./ids.ts";

/**
 * Makes no call that Teams has asked any worker to wait with. Teams counts posts and look-ups apart, for each chat or
 * channel.
 */
export function withinLimits(connector: Connector, pauses: Pauses): Connector {
  async function limited<Result>(kind: string, where: string, call: () => Promise<Result>): Promise<Result> {
    const limit = `${kind}:${withoutThread(where)}`;
    const afterMs = await pauses.remainingMs(limit);
    if (afterMs > 0) throw new ConnectorError({ outcome: "retry", reason: "Teams asked to wait", afterMs });
    try {
      return await call();
    } catch (error) {
      const failure = error instanceof ConnectorError ? error.failure : null;
      if (failure?.outcome === "retry" && failure.afterMs) await pauses.begin(limit, failure.afterMs);
      throw error;
    }
  }

  return {
    send: (to, activity) => limited("posts", to, () => connector.send(to, activity)),
    update: (to, id, activity) => limited("posts", to, () => connector.update(to, id, activity)),
    remove: (to, id) => limited("posts", to, () => connector.remove(to, id)),
    openPersonalChat: (user, tenant) =>
      limited("chats", "new", () => connector.openPersonalChat(user, tenant)),
    member: (where, user) => limited("members", where, () => connector.member(where, user)),
    members: (where, next) => limited("members", where, () => connector.members(where, next)),
    channels: (team) => limited("channels", team, () => connector.channels(team)),
  };
}
