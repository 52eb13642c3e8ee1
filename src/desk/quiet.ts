import type { IncomingMessage } from "../domain/message.ts";
import type { MessageKind } from "../domain/turn.ts";
import type { ChannelState } from "./channels.ts";
import type { Ownership } from "./ownership.ts";

export interface Situation extends ChannelState, Omit<Ownership, "historyEpoch"> {
  addressee: IncomingMessage["addressee"];
  kind: MessageKind;
  isPress: boolean;
  fromStaff: boolean;
  /** The writer has spoken to the bot in this conversation before, or been answered by it. */
  isEngaged: boolean;
  /** The conversation is between staff and someone else. */
  isWithAsker: boolean;
}

export type Stance =
  { does: "answer" | "draft" } | { does: "nothing" | "react" | "take_over" | "escalate"; because: string };

function quiet(because: string): Stance {
  return { does: "nothing", because };
}

/** For a message that does not name the bot. Null when it is for the bot all the same. */
function unlessMeantForBot({ addressee, kind, isEngaged, fromStaff }: Situation): Stance | null {
  if (kind === "person" && !fromStaff) return null;
  if (addressee === "colleague") return quiet("meant for a colleague");
  if (kind === "thanks") return { does: "react", because: "thanks" };
  // Staff talk about problems all day. Only one who is already talking to the bot is reporting one.
  const standsAlone = kind === "request" || (kind === "problem" && !fromStaff);
  return kind !== "chatter" && (standsAlone || isEngaged) ? null : quiet("chatter");
}

/** Whether the bot speaks. Every silence has its reason, which is recorded. */
export function stanceIn(situation: Situation): Stance {
  const { mode, paused, addressee, kind, isPress, fromStaff, isOwned, isEscalated, isWithAsker } = situation;
  const isAddressed = addressee === "bot";
  if (mode === "off") return quiet("the channel is off");
  if (fromStaff && !isAddressed && isWithAsker)
    return { does: "take_over", because: "staff talking to the asker" };
  // Someone who asks for a person gets one, also where staff once wrote and left.
  const speaksAnyway = isPress || (fromStaff && isAddressed) || (kind === "person" && !isEscalated);
  if (isOwned && !speaksAnyway) {
    // With no card, nothing else would bring a new request for the bot to anyone's notice.
    const isNewRequest =
      !isEscalated && !fromStaff && isAddressed && (kind === "problem" || kind === "request");
    return { does: isNewRequest ? "escalate" : "nothing", because: "a person has this conversation" };
  }

  const notForBot = isAddressed ? null : unlessMeantForBot(situation);
  if (notForBot) return paused && notForBot.does === "react" ? quiet("paused") : notForBot;
  if (fromStaff || isPress) return { does: "answer" };
  if (!paused) return { does: mode === "draft" ? "draft" : "answer" };
  return ["lead_in", "thanks", "chatter"].includes(kind) || isEscalated
    ? quiet("paused")
    : { does: "escalate", because: "paused" };
}
