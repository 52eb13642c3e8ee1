import type { Reply, ReplyPart } from "../../src/domain/reply.ts";
import type { Confirmation } from "../../src/domain/tools.ts";
import { describeArguments } from "../../src/domain/wording.ts";
import { TALK_TO_A_PERSON, type TurnContext } from "./state.ts";

function buttons({ id }: Confirmation, yes: string, no: string): ReplyPart {
  return {
    type: "buttons",
    buttons: [
      { label: yes, press: { action: "confirm", id }, primary: true },
      { label: no, press: { action: "cancel", id } },
    ],
  };
}

/** Puts changes and offers to the asker. A change shows the exact arguments that a go-ahead will run. */
export function askAbout(
  waiting: Confirmation[],
  { line }: TurnContext,
  offerLabel = TALK_TO_A_PERSON,
): Reply {
  const hint = waiting.length === 1 ? [line("how_to_confirm")] : [];
  return waiting.flatMap((one) =>
    one.kind === "offer"
      ? [line("offer_person"), buttons(one, offerLabel, "No thanks")]
      : [
          line("confirm_change", { change: describeArguments(one.args) }),
          ...hint,
          buttons(one, "Confirm", "Cancel"),
        ],
  );
}
