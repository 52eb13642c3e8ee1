import type { Adapter, Profile } from "../../src/domain/adapter.ts";

/** For an adapter with no channels, no limit on length, and no way to read a post back. */
export const PLACELESS: Pick<Adapter, "readers" | "groupMembers" | "linkTo" | "paginate" | "findSent"> = {
  readers: async () => null,
  groupMembers: async () => null,
  linkTo: () => null,
  paginate: (reply) => [reply],
  findSent: async () => null,
};

/** For an adapter whose client reads its replies from the outbox. A post is "sent" by being marked so. */
export const FETCHED: Omit<Adapter, "platform" | "profile"> = {
  ...PLACELESS,
  send: async (_to, _page, { marker }) => ({ outcome: "sent", postId: marker }),
};

export const NOBODY: Profile = { name: "", standing: "unknown", organisation: null, isBot: false };
