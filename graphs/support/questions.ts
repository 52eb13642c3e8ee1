import { questionAbout } from "../../src/domain/questions.ts";
import type { Reply, ReplyPart } from "../../src/domain/reply.ts";
import type { Confirmation } from "../../src/domain/tools.ts";
import type { Template } from "../../src/domain/wording.ts";
import type { TurnContext } from "./state.ts";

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
  const hint = waiting.length === 1 ? [line("how_to_confirm")] : [];
  return waiting.flatMap((one) =>
    one.kind === "offer"
      ? [line("offer_person"), buttons(one, wording(offerLabel), wording("label_no_thanks"))]
      : [
          ...questionAbout(one, wording, input.caller.person),
          ...hint,
          buttons(one, wording("label_confirm"), wording("label_cancel")),
        ],
  );
}
