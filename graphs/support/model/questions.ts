import { asksForAnswer } from "../checks/claims.ts";
import { lastAnswerIn } from "../memory.ts";
import type { TurnContext } from "../state.ts";

// Where the model's words meet a question of code's.

/**
 * A model tends to report a write as made, which would keep the asker from confirming it. So its words are left out,
 * unless the message has a question that they may answer.
 */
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
  const starts = (["offer_person", "offer_person_again"] as const).map((line) =>
    answer.indexOf(input.voice.wording(line)),
  );
  // A long answer is cut in the transcript, and loses the offer at its end.
  return asksForAnswer(
    answer.slice(
      0,
      starts.find((at) => at >= 0),
    ),
  );
}
