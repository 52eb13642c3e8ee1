import type { Adapter } from "../../src/domain/adapter.ts";
import type { Person } from "../../src/domain/people.ts";
import { FETCHED, NOBODY } from "../common/placeless.ts";

export const A2A = "a2a";

/** Its users are the ids of tokens. Each turn asks again whose token it is, so a revoked one has a guest's rights. */
export function createA2aAdapter(holderOf: (tokenId: number) => Promise<Omit<Person, "id"> | null>): Adapter {
  return {
    ...FETCHED,
    platform: A2A,
    async profile(user) {
      const { name, role, customerId } = (await holderOf(Number(user))) ?? {
        name: "A revoked token",
        role: "guest",
        customerId: null,
      };
      return { ...NOBODY, name, vouched: { role, customerId } };
    },
  };
}
