import type { MessageKind } from "../../domain/acts.ts";
import type { IncomingMessage } from "../../domain/message.ts";
import type { Rating } from "../../tickets/ticket.ts";
import type { ChannelState } from "../channels.ts";

/** All that decides what is done with a message which is no press and no command of the desk's. */
export interface Situation extends ChannelState {
  addressee: IncomingMessage["addressee"];
  kind: MessageKind;
  isUrgent: boolean;
  /** A press on one of the bot's own questions. */
  isPress: boolean;
  /** A lead's decision has woken a procedure. Nobody wrote it. */
  resumesProcedure: boolean;
  /** It directly follows a procedure's question to its writer. */
  answersProcedure: boolean;
  /** It directly follows the question of which earlier matter its writer means. */
  followsWhichItem: boolean;
  /** It directly follows any question of the bot's to its writer. */
  followsQuestion: boolean;
  /** It only asks to be shown a ticket. */
  isTicketLookUp: boolean;
  fromStaff: boolean;
  /** One of our own workspace, staff or not, writes in a customer's channel. */
  isOursAmongCustomers: boolean;
  /** A customer or a guest writes where customers can, so somebody must answer. */
  isWatched: boolean;
  /** It was kept only to be watched. */
  isOverheard: boolean;
  /** It is about an open ticket of this conversation. */
  hasTicket: boolean;
  /** The ticket, just opened, whose request it goes on with. */
  continues: number | null;
  /** It only adds a few words to a message that the bot could not answer, or left alone. */
  addsToUnanswered: boolean;
  /** The writer has spoken to the bot in this conversation before, or been answered by it. */
  isEngaged: boolean;
  /** The conversation is between staff and someone else. */
  isWithAsker: boolean;
  /** Staff have a ticket here, and the message is no new problem. Or it adds to a form, which only they deal with. */
  isForOwner: boolean;
  /** Staff wrote here lately, with no ticket to claim. */
  isTakenOver: boolean;
  /** The leads have been called to a ticket here, and the message is no new problem. */
  isEscalated: boolean;
  /** The handed-back ticket that it asks about. The help pages can say nothing of that. */
  asksAbout: number | null;
  /** The ticket, just resolved, whose problem it says is still there. */
  reopens: number | null;
  /** Its answer to "How did we do?" */
  rates: GivenRating | null;
}

export interface GivenRating {
  ticketId: number;
  rating: Rating;
}

export type Silence = {
  does: "nothing" | "react" | "take_over" | "leave_to_staff" | "escalate";
  because: string;
};
export type TurnDecision =
  | { does: "answer"; asDraft: boolean }
  | { does: "ask_owner"; ticketId: number; asDraft: boolean }
  | { does: "reopen"; ticketId: number }
  | { does: "continue"; ticketId: number }
  | ({ does: "rate" } & GivenRating)
  | Silence;

export const STAFF_TALKING = "staff talking to the asker";

function quiet(because: string): Silence {
  return { does: "nothing", because };
}

/** For a message that does not name the bot. Null when it is for the bot all the same. */
function unlessMeantForBot({ addressee, kind, isEngaged, fromStaff }: Situation): Silence | null {
  if (kind === "person" && !fromStaff) return null;
  if (addressee === "colleague") return quiet("meant for a colleague");
  if (kind === "thanks") return { does: "react", because: "thanks" };
  // Staff talk about problems all day. Only one who is already talking to the bot is reporting one.
  const standsAlone = kind === "request" || (kind === "problem" && !fromStaff);
  return kind !== "chatter" && (standsAlone || isEngaged) ? null : quiet("chatter");
}

/** Null when no person is in the bot's way. */
function leftToStaff(situation: Situation): Silence | null {
  const { addressee, kind, isPress, fromStaff, isForOwner, isTakenOver, isEscalated } = situation;
  const isAddressed = addressee === "bot";
  // Someone who asks for a person reaches the leads, also where staff once wrote and left.
  const speaksAnyway = isPress || (fromStaff && isAddressed) || (kind === "person" && !isEscalated);
  if (isForOwner && situation.isTicketLookUp) return null;
  if (speaksAnyway || !(isForOwner || isTakenOver)) return null;
  // With no card, nothing else would bring a new request for the bot to anyone's notice.
  const isForBot = isAddressed || (situation.isUrgent && !fromStaff);
  const isNewRequest = isForBot && (kind === "problem" || kind === "request");
  const wouldGoUnseen = isNewRequest && !isForOwner && !isEscalated;
  return { does: wouldGoUnseen ? "escalate" : "leave_to_staff", because: "a person has this conversation" };
}

function decideOnWords(situation: Situation): TurnDecision {
  const { mode, paused, addressee, kind, isPress, fromStaff, isEscalated, isWithAsker, asksAbout, reopens } =
    situation;
  const isAddressed = addressee === "bot";
  const talksToAsker = situation.isOursAmongCustomers
    ? isWithAsker || !situation.isEngaged
    : fromStaff && isWithAsker;
  if (talksToAsker && !isAddressed) return { does: "take_over", because: STAFF_TALKING };
  const mayAnswerBot = situation.answersProcedure || situation.followsWhichItem;
  if (mayAnswerBot && !isPress && !paused && addressee !== "colleague")
    return { does: "answer", asDraft: mode === "draft" && !fromStaff };
  if (situation.continues !== null) return { does: "continue", ticketId: situation.continues };
  if (situation.addsToUnanswered) return quiet("part of the request before it");
  if (situation.isOverheard)
    return (
      leftToStaff(situation) ??
      quiet(addressee === "colleague" ? "meant for a colleague" : "not addressed to the bot")
    );
  if (reopens !== null) return { does: "reopen", ticketId: reopens };
  if (situation.rates) return { does: "rate", ...situation.rates };
  const leftAlone = leftToStaff(situation);
  if (leftAlone) return leftAlone;
  const notForBot = isAddressed ? null : unlessMeantForBot(situation);
  if (notForBot) return paused && notForBot.does === "react" ? quiet("paused") : notForBot;
  if (fromStaff || isPress) return { does: "answer", asDraft: false };
  const asDraft = mode === "draft";
  if (!paused && asksAbout !== null) return { does: "ask_owner", ticketId: asksAbout, asDraft };
  if (!paused) return { does: "answer", asDraft };
  const asksNothing = ["lead_in", "thanks", "chatter"].includes(kind);
  return asksNothing || isEscalated ? quiet("paused") : { does: "escalate", because: "paused" };
}

/** The one decision on a message. Every silence has its reason, which is recorded. */
export function decide(situation: Situation): TurnDecision {
  if (situation.resumesProcedure) return { does: "answer", asDraft: false };
  if (situation.mode === "off") return quiet("the channel is off");
  const decision = decideOnWords(situation);
  const isLeftAlone = decision.does === "nothing" || decision.does === "leave_to_staff";
  const cannotWait = situation.isWatched && situation.isUrgent && !situation.hasTicket;
  return isLeftAlone && cannotWait ? { ...decision, does: "escalate" } : decision;
}

/** Whether a customer's words may be met with what is known of an incident, in place of this decision. */
export function mayTellKnownProblem(situation: Situation, decision: TurnDecision): boolean {
  const { fromStaff, isOursAmongCustomers, isPress, kind, paused, isForOwner, isTakenOver } = situation;
  if (fromStaff || isOursAmongCustomers || isPress || kind === "person" || paused) return false;
  if (isForOwner || isTakenOver || situation.answersProcedure) return false;
  // A "no" belongs to the question that waits for it, and a word to a colleague is theirs to answer.
  if (situation.hasTicket && (situation.followsQuestion || situation.addressee === "colleague")) return false;
  const isLeftUnanswered = decision.does === "nothing" || decision.does === "escalate";
  return (
    decision.does === "answer" || decision.does === "reopen" || (isLeftUnanswered && situation.isWatched)
  );
}
