import { Router } from "express";
import { DateTime } from "luxon";
import type { UnansweredPage } from "../../../../adapters/web/operations-types.ts";
import { findGapsBetween, MOST_QUESTIONS_READ } from "../../../desk/help-gaps.ts";
import { truncate } from "../../../domain/text.ts";
import type { ConsoleOptions } from "../options.ts";
import { paged } from "./paging.ts";
import { readPeriod } from "./period.ts";

const VARIANTS_SHOWN = 3;
const VARIANT_LENGTH = 160;

export function unansweredRoutes({ db, policy }: Pick<ConsoleOptions, "db" | "policy">): Router {
  const { zone } = policy.hours;
  return Router().get("/unanswered", async ({ query }, response) => {
    const period = readPeriod(query, DateTime.now().setZone(zone));
    const gaps = await findGapsBetween(
      db,
      DateTime.fromISO(period.from, { zone }).toJSDate(),
      DateTime.fromISO(period.to, { zone }).plus({ days: 1 }).toJSDate(),
    );
    const page = await paged(query.page, gaps.length, (start, end) =>
      gaps.slice(start, end).map((gap) => ({
        ...gap,
        variants: gap.variants.slice(0, VARIANTS_SHOWN).map((one) => truncate(one, VARIANT_LENGTH)),
      })),
    );
    const counted = gaps.reduce((sum, { unanswered, unhelpful }) => sum + unanswered + unhelpful, 0);
    const note =
      counted < MOST_QUESTIONS_READ
        ? null
        : `Only the period's latest ${MOST_QUESTIONS_READ.toLocaleString("en")} questions are counted. Choose a shorter one to see the rest.`;
    response.json({ ...page, period, note } satisfies UnansweredPage);
  });
}
