import type { Action, IncomingMessage } from "../domain/message.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { conversationAt } from "../messaging/conversations.ts";
import { pressesOn } from "../messaging/questions.ts";
import { personAsked } from "../pending/confirmations.ts";

const DISLIKE: Action = "choose_2";

/**
 * A like or a dislike counts when it is the asker's first, or takes back their like. Any other stays out of the
 * conversation, where it would come between a question and its "yes".
 */
export async function isIdleFeedback(
  sql: Sql,
  { content, sender, place }: IncomingMessage,
): Promise<boolean> {
  const { press, isFeedback, text } = content;
  if (!press || !isFeedback) return false;
  const asker = await personAsked(sql, press.id);
  // Whoever typed a comment must hear that its answer is forgotten.
  if (asker === null) return text === "";
  if (asker !== sender) return true;
  const conversation = await conversationAt(sql, place);
  const earlier = conversation ? await pressesOn(sql, conversation.id, sender, press.id) : [];
  return press.action === DISLIKE ? earlier.includes(DISLIKE) : earlier.length > 0;
}
