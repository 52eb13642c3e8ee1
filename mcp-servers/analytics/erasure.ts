import type { ErasurePart } from "../../src/infra/erasure/part.ts";

export const analyticsErasure: ErasurePart = {
  // A remembered query is only a cache, and its SQL would be wrong with a word missing.
  async strip(sql, { mentions }) {
    await sql.query({
      text: "delete from remembered_queries where concat(question, ' ', plan) ~* $1",
      values: [mentions.sieve],
    });
    return {};
  },
};
