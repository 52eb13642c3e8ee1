import { failureInWords } from "../../../domain/send-failures.ts";
import { truncate } from "../../../domain/text.ts";
import type { LoggedMessage, LoggedPost } from "../../../messaging/conversation-log.ts";

const ERROR_LENGTH = 200;

/** By the reason that is stored with a message. Null where nobody would expect an answer. */
const REASONS = new Map<string, string | null>([
  ["staff talking to the asker", null],
  ["thanks", "The bot did not answer, since this only says thanks."],
  ["chatter", "The bot did not answer, since this asks nothing of it."],
  ["meant for a colleague", "The bot did not answer, since this was meant for a colleague."],
  ["not addressed to the bot", "The bot did not answer, since it was not addressed."],
  ["a person has this conversation", "The bot left this to the person who has the conversation."],
  ["a person took over", "The bot dropped its answer, since a person took over."],
  ["part of the request before it", "This was taken as part of the request before it."],
  ["paused", "The bot did not answer, since it was paused."],
  ["the channel is off", "The bot did not answer, since it is turned off in this channel."],
  [
    "a possible loop between programs",
    "The bot did not answer, since two programs may have been answering each other.",
  ],
  ["deleted by its writer", "Its writer deleted this."],
  ["erased", "This was erased before it was answered."],
]);

const ANSWERS = {
  private: "The bot answered in a direct message.",
  held: "The bot's answer is held back, and has not been sent.",
  dropped: "The bot's answer was not sent.",
};

/** Why a message has no answer beside it. */
export function remarkOnMessage({ status, reason, answer }: LoggedMessage): string | null {
  if (status === "pending") return "The bot has not dealt with this yet.";
  if (status === "failed") return "The bot could not deal with this. It is listed under Failures.";
  if (status === "answered" || !reason) return answer && ANSWERS[answer];
  const known = REASONS.get(reason);
  return known === undefined ? `The bot did not answer: ${reason}.` : known;
}

export function remarkOnPost({ status, error }: LoggedPost): string | null {
  if (status === "sent") return null;
  if (status === "pending") return "This has not been delivered yet.";
  const why = error && truncate(failureInWords(error).replaceAll("_", " "), ERROR_LENGTH);
  return why ? `This was not delivered: ${why}.` : "This was not delivered.";
}
