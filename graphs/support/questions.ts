import { questionAbout } from "../../src/domain/questions.ts";
import type { Reply, ReplyPart } from "../../src/domain/reply.ts";
import type { Confirmation } from "../../src/domain/tools.ts";
import type { Template } from "../../src/domain/wording.ts";
import type { TurnContext } from "./state.ts";
import { waysToAnswer } from "./understand/cancelling.ts";

function buttons({ id }: Confirmation, yes: string, no: string): ReplyPart {
  return {
    type: "buttons",
    buttons: [
      { label: yes, press: { action: "confirm", id }, primary: true },
      { label: no, press: { action: "cancel", id } },
    ],
  };
}

/** Puts changes and offers to the asker. */
export function askAbout(
  waiting: Confirmation[],
  { line, character, input }: TurnContext,
  offerLabel: Template = "label_person",
): Reply {
  const { wording } = character;
  return waiting.flatMap((one) => {
    if (one.kind === "offer")
      return [line("offer_person"), buttons(one, wording(offerLabel), wording("label_no_thanks"))];
    const { hint, yes, no } = waysToAnswer(one);
    return [
      ...questionAbout(one, wording, input.caller.person),
      ...(waiting.length === 1 ? [line(hint)] : []),
      buttons(one, wording(yes), wording(no)),
    ];
  });
}
