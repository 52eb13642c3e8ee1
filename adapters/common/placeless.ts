import type { Adapter } from "../../src/domain/adapter.ts";

/** For an adapter with no channels, no limit on length, and no way to read a post back. */
export const PLACELESS: Pick<Adapter, "readers" | "groupMembers" | "linkTo" | "paginate" | "findSent"> = {
  readers: async () => null,
  groupMembers: async () => null,
  linkTo: () => null,
  paginate: (reply) => [reply],
  findSent: async () => null,
};
