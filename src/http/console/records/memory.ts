import { Router } from "express";
import { z } from "zod";
import type { AccountMemory, RememberedItem } from "../../../../adapters/web/memory-types.ts";
import { itemsOfAccount } from "../../../customers/memory/items.ts";
import { forget, pinNote, requireItem } from "../../../desk/memory/changes.ts";
import { keyOf, type MemoryItem } from "../../../domain/memory.ts";
import { sourceOf } from "../../../domain/memory-words.ts";
import { refuse } from "../../../domain/outcome.ts";
import { cleanText, oneLine } from "../../../domain/text.ts";
import type { Database } from "../../../infra/postgres/database.ts";
import { answerFor, runCommand } from "../commands.ts";
import { read, recordId, requestKey } from "../input.ts";
import { requireAccount } from "./account.ts";

const MATTER_LENGTH = 200;

const memoryRequest = z.discriminatedUnion("action", [
  z.object({ action: z.literal("remember"), key: requestKey, text: z.string().overwrite(cleanText).trim() }),
  z.object({ action: z.literal("forget"), key: requestKey, item: z.string().max(100) }),
]);

function rowOf(item: MemoryItem): RememberedItem {
  const { kind, id, words, at } = item;
  return {
    key: keyOf(item),
    words: kind === "note" ? words : oneLine(words, MATTER_LENGTH),
    source: sourceOf(item),
    at: at.toISOString(),
    ticketId: kind === "ticket" ? Number(id) : null,
  };
}

/** What is remembered of an account. */
export function memoryRoutes(db: Database): Router {
  return Router()
    .get("/records/accounts/:id/memory", async ({ params }, response) => {
      const { id } = await requireAccount(db, read(recordId, params.id));
      const [notes, matters] = await Promise.all([
        itemsOfAccount(db, id, ["note"]),
        itemsOfAccount(db, id, ["conversation", "ticket"]),
      ]);
      response.json({ notes: notes.map(rowOf), matters: matters.map(rowOf) } satisfies AccountMemory);
    })
    .post("/records/accounts/:id/memory", async ({ params, body }, response) => {
      const request = read(memoryRequest, body);
      const { person } = response.locals;
      const { id } = await requireAccount(db, read(recordId, params.id));
      const command = { action: request.action, args: { customer_id: id }, key: request.key };
      const outcome = await runCommand(db, person, command, async (tx) => {
        if (request.action === "remember") {
          await pinNote(tx, { customerId: id, text: request.text, author: person, place: null });
          return { text: "The note is pinned." };
        }
        const item = await requireItem(tx, person, request.item);
        return item.customerId === id
          ? { text: await forget(tx, item) }
          : refuse("That is not this account's.");
      });
      response.json(answerFor(outcome));
    });
}
