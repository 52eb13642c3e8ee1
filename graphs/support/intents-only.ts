import { NO_CONTEXT } from "../../src/domain/acts.ts";
import type { Intent, IntentClassifier } from "../../src/domain/intent.ts";
import type { TurnModel } from "../common/turn-model.ts";
import { clarifyingOptions } from "./choices.ts";
import { STRANGER } from "./memory.ts";
import { intentsPrompt, modelIntents } from "./model/prompts.ts";
import { understand } from "./understand/read.ts";

/**
 * The intents of a customer's first message, best first, with no tool in reach. Where the local reader is unsure, a
 * model names them. With none, it is the choice that the bot would put first.
 */
export async function intentsOf(
  text: string,
  classifier: IntentClassifier,
  model: TurnModel,
): Promise<Intent[]> {
  const { acts, isSure, mayMean } = await understand(
    { text },
    { ...NO_CONTEXT, about: STRANGER },
    classifier,
  );
  const named = isSure
    ? null
    : await model.use("router", (chat, budget) => chat.extract(intentsPrompt(text), modelIntents, budget));
  if (named?.intents.length) return [...new Set(named.intents)];
  const [choice] = mayMean && acts[0]?.type === "ask" ? clarifyingOptions(mayMean) : [];
  return choice ? [choice.intent] : [...new Set(acts.map(({ intent }) => intent))];
}
