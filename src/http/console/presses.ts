import { Router } from "express";
import { z } from "zod";
import type { TicketAction } from "../../desk/commands/command.ts";
import type { Presses } from "../../desk/commands/presses.ts";
import { MAX_MESSAGE_LENGTH } from "../../domain/message.ts";
import type { Outcome } from "../../domain/outcome.ts";
import type { Person } from "../../domain/people.ts";
import { maskSecrets } from "../../domain/secrets.ts";
import { cleanText } from "../../domain/text.ts";
import { sha256 } from "../../infra/hashing.ts";
import type { TransactionStep } from "../../infra/postgres/database.ts";
import { MINUTE_MS } from "../../infra/time.ts";
import type { Actor } from "../../tickets/actor.ts";
import { answerFor, onceForRequest } from "./commands.ts";
import { read, requestKey } from "./input.ts";
import type { ConsoleOptions } from "./options.ts";

const MINUTES_A_YEAR = 365 * 24 * 60;

const common = z.object({
  id: z.string().regex(/^[\w-]{1,40}$/),
  text: z.string().max(MAX_MESSAGE_LENGTH).default(""),
  key: requestKey,
});

const actionRequest = z.discriminatedUnion("action", [
  common.extend({
    action: z.enum([
      "claim",
      "reply",
      "resolve",
      "reopen",
      "hand_back",
      "link_customer",
      "approve",
      "send_draft",
      "edit_draft",
      "discard_draft",
      "grant_topic",
      "withdraw_topic",
    ]),
  }),
  // Not `text`, which a refusal has always been free to carry, and which nobody reads.
  common.extend({ action: z.literal("decline"), reason: z.string().default("") }),
  common.extend({ action: z.literal("waiting"), waitingOn: z.enum(["us", "customer", "third_party"]) }),
  common.extend({ action: z.literal("snooze"), minutes: z.int().min(1).max(MINUTES_A_YEAR) }),
]);

type ActionRequest = z.infer<typeof actionRequest>;

async function stepFor(
  presses: Presses,
  person: Person,
  request: ActionRequest,
): Promise<TransactionStep<Outcome>> {
  const { id, action, text } = request;
  const actor: Actor = { person, origin: "console" };
  const withoutButton =
    (command: TicketAction): TransactionStep<Outcome> =>
    (tx) =>
      presses.withoutButton(tx, actor, id, command);
  switch (action) {
    case "waiting":
      return withoutButton({ name: action, waitingOn: request.waitingOn });
    case "snooze":
      return withoutButton({ name: action, forMs: request.minutes * MINUTE_MS });
    case "reopen":
      return withoutButton({ name: action });
    case "approve":
    case "decline": {
      // With the same id each time, pressing again after a crash finishes an approval as a turn's retry would.
      const turnId = sha256(`${person.id}:${action}:${id}`).toString("hex", 0, 16);
      const reason = action === "decline" ? maskSecrets(cleanText(request.reason)).trim() : "";
      return presses.decideApproval({ ...actor, turnId }, { id, approves: action === "approve", reason });
    }
    default:
      return presses.prepare(actor, { action, id }, { text: maskSecrets(cleanText(text)).trim() });
  }
}

/** Does what the same button or command does in a chat. The pages decide approvals, drafts and topics here, and the rest is for programs. */
export function pressRoutes({ db, presses }: Pick<ConsoleOptions, "db" | "presses">): Router {
  return Router().post("/queue", async ({ body }, response) => {
    const request = read(actionRequest, body);
    const { person } = response.locals;
    const step = await stepFor(presses, person, request);
    response.json(
      answerFor(await onceForRequest(db, person, request, async (tx) => ({ ...(await step(tx)) }))),
    );
  });
}
