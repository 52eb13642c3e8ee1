import type { Act } from "../../domain/acts.ts";
import { type DeskContext, findAct, type Understanding } from "../../domain/acts.ts";
import type { ConfirmationStore } from "../../domain/confirmations.ts";
import { failClosed } from "../../domain/directory.ts";
import { asksWhichItem } from "../../domain/memory.ts";
import type { Content } from "../../domain/message.ts";
import type { Person } from "../../domain/people.ts";
import { isStaff } from "../../domain/people.ts";
import { isQuestion } from "../../domain/question-form.ts";
import type { Agent, TurnMessage } from "../../domain/turn.ts";
import type { Database } from "../../infra/postgres/database.ts";
import { takenOverAt } from "../../messaging/conversations.ts";
import type { TurnAttempt } from "../../messaging/turns/runner.ts";
import type { Turn } from "../../messaging/turns/store.ts";
import { engagementIn } from "../../messaging/turns/store.ts";
import type { Identity } from "../../people/identity.ts";
import type { ResolutionHistory } from "../../tickets/participants.ts";
import { resolutionsIn } from "../../tickets/participants.ts";
import { openTicketsIn } from "../../tickets/store.ts";
import { isTracked, isWithStaff, type TicketState, takesPart } from "../../tickets/ticket.ts";
import { writesOfTurn } from "../../tools/writes.ts";
import { placeState } from "../channels.ts";
import { isTakenOver } from "../takeovers.ts";
import { watchesOf } from "../watching/store.ts";
import { deskContext } from "./context.ts";
import type { Situation } from "./decision.ts";
import type { TicketsHere } from "./tickets-here.ts";
import { relateToTickets } from "./tickets-here.ts";

export interface SituationOptions {
  db: Database;
  identity: Identity;
  understand: Agent["understand"];
  /** What waits for a writer. */
  pending: ConfirmationStore["pending"];
  /** So long after a resolve, "still broken" reopens the ticket. */
  reopenWithinMs: number;
  /** The platforms on which what nobody answers is watched. */
  watchedPlatforms: string[];
}

/** A message in its situation. */
export interface Assessment {
  situation: Situation;
  desk: DeskContext;
  understanding: Understanding;
  /** Grows when a ticket is resolved here, so that the conversation starts afresh. */
  historyEpoch: number;
}

export type Presence = Pick<Situation, "isForOwner" | "isTakenOver" | "isEscalated">;

export function presenceOf(
  { open, relevant, isUnderForm }: TicketsHere,
  takenAt: Date | null,
  resolutions: ResolutionHistory,
): Presence {
  const isNewProblem = relevant.length === 0 && open.some(isTracked);
  return {
    isForOwner: isUnderForm || relevant.some(isWithStaff),
    // Once they have a ticket, it is the ticket that they own.
    isTakenOver: !open.some(isWithStaff) && !isNewProblem && isTakenOver(takenAt, resolutions),
    isEscalated: relevant.some(({ escalation }) => escalation !== null),
  };
}

/** Staff are with an asker in a thread that one began, and in their own thread where the bot was never called. */
async function companyOf(
  { db, identity }: SituationOptions,
  { turn, conversation, adapter }: TurnAttempt,
  writer: Person,
): Promise<Pick<Situation, "isEngaged" | "isWithAsker">> {
  if (turn.addressee === "bot") return { isEngaged: true, isWithAsker: false };
  const { isEngaged, othersAsked } = await engagementIn(db, conversation.id, turn.sender);
  if (!isStaff(writer))
    return {
      isEngaged,
      isWithAsker: writer.isMember === true && (othersAsked || conversation.startedBy !== turn.sender),
    };
  if (conversation.startedBy === turn.sender) return { isEngaged, isWithAsker: !isEngaged && !othersAsked };
  return { isEngaged, isWithAsker: !(await identity.staffMember(adapter, conversation.startedBy)) };
}

/** Beside the ticket that an earlier attempt filed it on, a message would read as a follow-up to itself. */
async function withoutOwnTickets(
  db: Database,
  { turnId }: TurnMessage,
  open: TicketState[],
): Promise<TicketState[]> {
  const filed = (await writesOfTurn(db, turnId))
    .filter(({ tool }) => tool === "create_ticket")
    .map(({ result }) => (result.data as { id: number }).id);
  return open.filter(({ id }) => !filed.includes(id));
}

/** The name that a message to a colleague begins with says nothing of what it asks. */
function withoutAddress({ addressee, lastContent }: Turn): Content {
  if (addressee !== "colleague") return lastContent;
  return {
    ...lastContent,
    text: lastContent.text.replace(/(?<!\S)@\S+(?: \p{Lu}\p{Ll}+\b(?!'))?[,:]?/gu, "").trim(),
  };
}

/** A fragment that only says more of the problem is part of the ticket that the one before it opened. */
function ticketContinued(
  { isFragment, lastContent }: Turn,
  open: TicketState[],
  { acts, kind, changesSubject }: Understanding,
  writer: Person,
): number | null {
  const saysMore = ({ type, words }: Act): boolean =>
    ["report", "add", "not_solved", "ask"].includes(type) && !isQuestion(words);
  const isPlainFragment = isFragment && !lastContent.files && !isStaff(writer) && !changesSubject;
  if (!isPlainFragment || kind === "person" || acts.length === 0 || !acts.every(saysMore)) return null;
  return (
    open.findLast((ticket) => isTracked(ticket) && takesPart(ticket, writer) && !isWithStaff(ticket))?.id ??
    null
  );
}

/** Customers also talk to each other in their channel. Only a problem that is told that way concerns us. */
async function isForOwnPeople(
  { identity }: SituationOptions,
  { turn, adapter }: TurnAttempt,
  { kind }: Understanding,
): Promise<boolean> {
  const { mentions = [] } = turn.lastContent;
  if (turn.addressee !== "colleague" || mentions.length === 0 || kind === "problem" || kind === "person")
    return false;
  return (await Promise.all(mentions.map((one) => identity.isOutsider(failClosed(adapter), one)))).every(
    Boolean,
  );
}

export async function assess(
  options: SituationOptions,
  attempt: TurnAttempt,
  message: TurnMessage,
): Promise<Assessment> {
  const { db, understand, reopenWithinMs } = options;
  const { conversationId, caller, place, content } = message;
  const fromStaff = isStaff(caller.person);
  const [channel, open, resolutions, takenAt, company, pending] = await Promise.all([
    placeState(db, place),
    openTicketsIn(db, conversationId),
    resolutionsIn(db, conversationId),
    takenOverAt(db, conversationId),
    companyOf(options, attempt, caller.person),
    options.pending(attempt.turn.ref, caller),
  ]);
  const known = attempt.turn.attempts > 1 ? await withoutOwnTickets(db, message, open) : open;
  const desk = await deskContext(db, message, known, reopenWithinMs);
  const understanding = await understand(withoutAddress(attempt.turn), desk);
  const { acts, kind, isUrgent } = understanding;
  const here = relateToTickets(open, acts, caller.person);
  const presence = presenceOf(here, takenAt, resolutions);
  const asked = acts.find(
    ({ type, intent, ticketId }) => (type === "ask" || intent === "question") && ticketId !== null,
  );
  const isHandedBack = open.some(
    ({ id, ownership }) => id === asked?.ticketId && ownership === "handed_back",
  );
  // With more to it than that, the message is for the graph.
  const onlyAct = acts.length === 1 && !presence.isForOwner ? acts : [];
  const requests = acts.filter(({ type }) => type !== "chatter");
  const rating = findAct(onlyAct, "rate");
  const { turn } = attempt;
  const isAfterthought =
    turn.isFragment && turn.addressee !== "bot" && (kind === "unclear" || kind === "chatter");
  const isCustomersChannel = channel.isLinked || place.isShared === true || turn.isOverheard;
  const isOursAmongCustomers = isCustomersChannel && (fromStaff || caller.person.isMember === true);
  const canCustomersWrite =
    options.watchedPlatforms.includes(place.platform) && (place.kind === "direct" || isCustomersChannel);
  const isCustomers = canCustomersWrite && channel.mode !== "off" && !fromStaff && !isOursAmongCustomers;
  return {
    situation: {
      ...channel,
      ...company,
      ...presence,
      addressee: attempt.turn.addressee,
      kind,
      isUrgent,
      isPress: content.press !== undefined,
      resumesProcedure: content.press?.action === "resume",
      answersProcedure: pending.some(({ procedure, isJustAsked }) => procedure && isJustAsked),
      followsWhichItem: pending.some((asked) => asked.isJustAsked && asksWhichItem(asked)),
      followsQuestion: pending.some(({ isJustAsked }) => isJustAsked),
      isTicketLookUp:
        requests.length > 0 && requests.every(({ type, topic }) => type === "look_up" && topic === "one"),
      fromStaff,
      isOursAmongCustomers,
      isWatched: isCustomers && !(await isForOwnPeople(options, attempt, understanding)),
      isOverheard: turn.isOverheard,
      hasTicket: here.relevant.some(isTracked),
      continues: ticketContinued(turn, known, understanding, caller.person),
      addsToUnanswered: isAfterthought && (await watchesOf(db, conversationId, caller.person)).length > 0,
      asksAbout: isHandedBack ? (asked?.ticketId ?? null) : null,
      reopens: findAct(onlyAct, "not_solved")?.ticketId ?? null,
      rates: rating?.ticketId
        ? { ticketId: rating.ticketId, rating: rating.topic === "good" ? "good" : "bad" }
        : null,
    },
    desk,
    understanding,
    historyEpoch: resolutions.count,
  };
}
