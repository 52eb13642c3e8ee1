import { insertTurn } from "../../customers/memory/changes.ts";
import type { TurnMessage, TurnResult } from "../../domain/turn.ts";
import type { Transaction } from "../../infra/postgres/database.ts";
import { privateReplyBefore } from "../../messaging/outbox/private-reply.ts";

/** In a turn's commit: remembers what was asked, and which post answered it. */
export async function keepInMemory(
  tx: Transaction,
  message: TurnMessage,
  { memorable, privateReply }: Pick<TurnResult, "memorable" | "privateReply">,
  replyId: string | null,
): Promise<void> {
  if (!memorable || !replyId) return;
  const wentPrivately = privateReply.length > 0;
  const postId = wentPrivately ? await privateReplyBefore(tx, message.conversationId, replyId) : replyId;
  await insertTurn(tx, message, memorable, { postId, wentPrivately });
}
