import type { IncomingMessage } from "../../domain/message.ts";
import { namesPerson } from "../../domain/message.ts";
import type { Person } from "../../domain/people.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import type { Transaction } from "../../infra/postgres/database.ts";
import { isExactCommand } from "../commands/read.ts";
import type { Watch } from "./store.ts";
import { endWatches, watchesIn } from "./store.ts";

export interface HowWritten {
  addressee: IncomingMessage["addressee"];
  isTopLevel: boolean;
}

/**
 * One of our side has written. In a thread that answers its askers, unless it is for someone else. At the top level it
 * answers those whom it names, and those who had written to its writer.
 */
export async function endAnsweredWatches(
  tx: Transaction,
  writer: Person,
  { conversationId, place, content }: Pick<TurnMessage, "conversationId" | "place" | "content">,
  { addressee, isTopLevel }: HowWritten,
): Promise<void> {
  if (isExactCommand(content.text)) return;
  const isAnswered = (watch: Watch): boolean => {
    const isNamed = namesPerson(content, watch.actor.person);
    if (watch.conversationId === conversationId) return isNamed || addressee !== "colleague";
    return isTopLevel && (isNamed || (addressee !== "colleague" && watch.mentions.includes(writer.id)));
  };
  await endWatches(tx, (await watchesIn(tx, place)).filter(isAnswered));
}
