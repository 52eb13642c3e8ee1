import { asksForAnswer } from "../checks/claims.ts";
import { lastAnswerIn } from "../memory.ts";
import type { TurnContext } from "../state.ts";

// Where the model's words meet a question of code's.

/** A model tends to report a write as made. Above the question whether to make it, that would keep the asker from answering. */
export function onlyCodeAsks({ tools, input }: TurnContext): boolean {
  return tools.asksToConfirmWrite && !/[?？]/.test(input.content.text);
}

/**
 * Whether the model asked something of its own above code's offer of a person, such as whether to make a return. A yes
 * may then be meant for either, so the model reads it. It can fetch a person too, and the offer's button still works.
 */
export function askedAboveOffer({ transcript, model, tools, input }: TurnContext): boolean {
  if (!model.isAvailable || !tools.hasPlugins()) return false;
  const answer = lastAnswerIn(transcript);
  const starts = (["offer_person", "offer_person_again"] as const).map((line) => answer.indexOf(input.voice.wording(line)));
  // A long answer is cut in the transcript, and loses the offer at its end.
  return asksForAnswer(answer.slice(0, starts.find((at) => at >= 0)));
}
