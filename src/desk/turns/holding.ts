import type { Act } from "../../domain/acts.ts";
import type { AnswerTopic } from "../../domain/answer-topics.ts";
import type { TurnMessage, TurnResult } from "../../domain/turn.ts";
import type { Transaction } from "../../infra/postgres/database.ts";
import type { Autonomy } from "../../pending/autonomy/autonomy.ts";
import { placeState } from "../channels.ts";

/** For an answer in draft mode. A lead who has paused the bot or turned the channel off since the turn began is obeyed. */
export async function needsDraft(
  tx: Transaction,
  autonomy: Autonomy,
  message: TurnMessage,
  topics: AnswerTopic[],
): Promise<boolean> {
  const { mode, paused } = await placeState(tx, message.place);
  return !(await autonomy.admit(tx, message, topics, { mustHold: paused || mode === "off" }));
}

/** "That didn't help" is also read as a problem that is not solved. On a ticket, it is about staff's reply. */
export function saysUnhelpful({ acts, help }: TurnResult): boolean {
  const complains = ({ type, topic, ticketId }: Act): boolean =>
    topic === "unhelpful" || (type === "not_solved" && ticketId === null);
  return help?.outcome === "unhelpful" || acts.some(complains);
}
