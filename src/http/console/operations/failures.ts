import { Router } from "express";
import { z } from "zod";
import type { Failure, FailureState } from "../../../../adapters/web/operations-types.ts";
import { ticketOfPosts } from "../../../desk/cards/store.ts";
import { countFailed, failedWork, type Work, workWithIds } from "../../../messaging/failures.ts";
import { failedIn, retryFailed } from "../../../messaging/retry.ts";
import { audit } from "../../../tools/audit.ts";
import { Refusal } from "../../browser-rules.ts";
import { read } from "../input.ts";
import type { ConsoleOptions } from "../options.ts";
import { paged } from "./paging.ts";
import { reasonInWords, workInWords } from "./work-words.ts";

type Options = Pick<ConsoleOptions, "db" | "adapters">;

const statesQuery = z.object({ ids: z.string().max(1000).default("") });

async function failuresOf(options: Options, failed: Work[]): Promise<Failure[]> {
  const words = await workInWords(options, failed);
  return Promise.all(
    failed.map(async ({ id, kind, reason, at, conversationId, ticketId, postIds }) => ({
      id,
      what: words.get(id) ?? "",
      reason: reasonInWords(reason),
      at: at.toISOString(),
      mayRetry: kind !== "mail" && kind !== "update",
      conversationId,
      ticketId: ticketId ?? (await ticketOfPosts(options.db, postIds)),
    })),
  );
}

function stateOf({ id, status, reason, at }: Work): FailureState {
  const hasEnded = status === "silent" || status === "dropped" || status === "held";
  return { id, status: hasEnded ? "ended" : status, reason: reasonInWords(reason), at: at.toISOString() };
}

export function failureRoutes(options: Options): Router {
  const { db } = options;
  return Router()
    .get("/failures/count", async (_request, response) => response.json({ count: await countFailed(db) }))
    .get("/failures/list", async ({ query }, response) =>
      response.json(
        await paged(query.page, await countFailed(db), async (start, end) =>
          failuresOf(options, await failedWork(db, end - start, start)),
        ),
      ),
    )
    .get("/failures/states", async ({ query }, response) =>
      response.json((await workWithIds(db, read(statesQuery, query).ids.split(","))).map(stateOf)),
    )
    .post("/failures", async ({ body }, response) => {
      const { id } = read(z.object({ id: z.string() }), body);
      const { messageIds, postIds } = await retryFailed(db, failedIn([id]));
      if (messageIds.length + postIds.length === 0) throw new Refusal(409, "That cannot be retried.");
      await audit(db, { actor: response.locals.person, action: "retry", subject: id });
      response.json({ text: "It will be tried again." });
    });
}
