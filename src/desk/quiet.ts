import type { IncomingMessage } from "../domain/message.ts";
import type { Gist } from "../domain/turn.ts";
import type { ChannelState } from "./channels.ts";
import type { Ownership } from "./ownership.ts";

export interface Situation extends ChannelState, Omit<Ownership, "chapter"> {
  addressee: IncomingMessage["addressee"];
  gist: Gist;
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
function unlessMeantForBot({ addressee, gist, isEngaged, fromStaff }: Situation): Stance | null {
  if (gist === "person" && !fromStaff) return null;
  if (addressee === "colleague") return quiet("meant for a colleague");
  if (gist === "thanks") return { does: "react", because: "thanks" };
  // Staff talk about problems all day. Only one who is already talking to the bot is reporting one.
  const standsAlone = gist === "request" || (gist === "problem" && !fromStaff);
  return gist !== "chatter" && (standsAlone || isEngaged) ? null : quiet("chatter");
}

/** Whether the bot speaks. Every silence has its reason, which is recorded. */
export function stanceIn(situation: Situation): Stance {
  const { mode, paused, addressee, gist, isPress, fromStaff, isOwned, isEscalated, isWithAsker } = situation;
  const isAddressed = addressee === "bot";
  if (mode === "off") return quiet("the channel is off");
  if (fromStaff && !isAddressed && isWithAsker)
    return { does: "take_over", because: "staff talking to the asker" };
  // Someone who asks for a person gets one, also where staff once wrote and left.
  const speaksAnyway = isPress || (fromStaff && isAddressed) || (gist === "person" && !isEscalated);
  if (isOwned && !speaksAnyway) {
    // With no card, nothing else would bring a new request for the bot to anyone's notice.
    const isNewRequest =
      !isEscalated && !fromStaff && isAddressed && (gist === "problem" || gist === "request");
    return { does: isNewRequest ? "escalate" : "nothing", because: "a person has this conversation" };
  }

  const notForBot = isAddressed ? null : unlessMeantForBot(situation);
  if (notForBot) return paused && notForBot.does === "react" ? quiet("paused") : notForBot;
  if (fromStaff || isPress) return { does: "answer" };
  if (!paused) return { does: mode === "draft" ? "draft" : "answer" };
  return ["lead_in", "thanks", "chatter"].includes(gist) || isEscalated
    ? quiet("paused")
    : { does: "escalate", because: "paused" };
}
