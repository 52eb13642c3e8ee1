import { isStaff } from "../../domain/people.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import type { Voice } from "../../domain/wording.ts";
import type { Database } from "../../infra/postgres/database.ts";
import { languageAfter } from "../../languages/detect.ts";
import type { Translator } from "../../languages/translator.ts";
import type { Voices } from "../../languages/voices.ts";
import type { TurnAttempt } from "../../messaging/turns/runner.ts";
import { setLanguage } from "../../messaging/turns/store.ts";
import { whileTyping } from "../../messaging/turns/typing.ts";
import type { TurnDecision } from "./decision.ts";

export interface LanguageOptions {
  db: Database;
  voices: Voices;
  /** Null when there is no model. */
  translator: Translator | null;
}

/** Follows the language that the asker writes in, and gives the voice for this turn's reply. */
export async function followLanguage(
  { db, voices, translator }: LanguageOptions,
  { turn, conversation, adapter, mayUseModel }: TurnAttempt,
  { caller, place, content, voice }: TurnMessage,
  request: string,
  decision: TurnDecision,
): Promise<Voice> {
  // Staff are askers only in their own chat with the bot.
  if (decision.does === "nothing" || (isStaff(caller.person) && place.kind !== "direct")) return voice;
  const language = content.press
    ? conversation.language
    : await languageAfter(request, conversation.language);
  if (language !== conversation.language) await setLanguage(db, conversation, language);

  if ("because" in decision || decision.does === "continue") return voice;
  if (language && translator && mayUseModel) {
    const translating = (): Promise<void> => translator.complete(language);
    const isDraft = "asDraft" in decision && decision.asDraft;
    await (isDraft ? translating() : whileTyping(adapter, turn, translating));
  }
  return voices.of(db, language);
}
