import type { Content, IncomingMessage } from "../../domain/message.ts";
import { namesPerson } from "../../domain/message.ts";
import type { Person } from "../../domain/people.ts";
import { shareOfWords } from "../../domain/problems.ts";
import { ownWords } from "../../domain/quotes.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import type { Transaction } from "../../infra/postgres/database.ts";
import { isExactCommand } from "../commands/read.ts";
import { hasWords } from "./rules.ts";
import type { Watch } from "./store.ts";
import { endWatches, watchesIn } from "./store.ts";

export interface HowWritten {
  addressee: IncomingMessage["addressee"];
  isTopLevel: boolean;
}

/** The share of a question's telling words that an answer outside its thread must have. */
const ON_THE_SUBJECT = 0.3;

/** A first name counts only at the start, since Will and May are words too. */
function speaksTo(content: Content, person: Person): boolean {
  const opening = content.text.replace(/^(?:hi|hey|hello|thanks)\b\W*/i, "").split(/\s/)[0] ?? "";
  return namesPerson({ ...content, text: /[,:!]$|^@/.test(opening) ? opening : "" }, person);
}

/** "This one's yours, Sam" only passes on a message that was for Sam. */
function passesOn(writer: Person, { text }: Content, { words, mentions }: Watch): boolean {
  if (mentions.includes(writer.id)) return false;
  const written: string[] = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  const askedFor: string[] = words.toLowerCase().match(/(?<=(?<!\S)@)\p{L}+/gu) ?? [];
  return askedFor.some((name) => written.includes(name));
}

/**
 * One of our side has written. In a thread that answers its askers, unless it is for someone else. At the top level it
 * answers those whom it speaks to, and those who asked its writer about the same thing.
 */
export async function endAnsweredWatches(
  tx: Transaction,
  writer: Person,
  { conversationId, place, content }: Pick<TurnMessage, "conversationId" | "place" | "content">,
  { addressee, isTopLevel }: HowWritten,
): Promise<void> {
  if (isExactCommand(content.text) || !(hasWords(content.text) || content.files)) return;
  const own = { ...content, text: ownWords(content.text) };
  const isAnswered = (watch: Watch): boolean => {
    const { conversationId: askedIn, actor, mentions, words } = watch;
    const isForColleague = addressee === "colleague" || passesOn(writer, own, watch);
    if (askedIn === conversationId) return !isForColleague || namesPerson(own, actor.person);
    const takesUp =
      mentions.includes(writer.id) && !isForColleague && shareOfWords(words, content.text) >= ON_THE_SUBJECT;
    return isTopLevel && (takesUp || speaksTo(own, actor.person));
  };
  await endWatches(tx, (await watchesIn(tx, place)).filter(isAnswered));
}
