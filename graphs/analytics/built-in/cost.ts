import type { Rows } from "../../../src/domain/analytics.ts";

/** What the report of model use leaves out of its cost, so that an empty cell is not read as nothing. */
export function costRemarks(rows: Rows["data"]): string[] {
  const unpriced = rows.filter((row) => Number(row.unpriced_tokens) > 0);
  const models = new Set(unpriced.filter(({ currency }) => !currency).map(({ model }) => model));
  return [
    ...(models.size > 0
      ? [
          `There is no price for ${[...models].join(", ")}, so that cost is unknown. Add it under prices in the policy file.`,
        ]
      : []),
    ...(unpriced.some(({ currency }) => currency)
      ? [
          "The cost leaves out the unpriced tokens: they were counted before input and output were kept apart.",
        ]
      : []),
  ];
}
