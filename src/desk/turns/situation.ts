import { address, isStaff } from "../../domain/people.ts";
import type { Agent, QuickReading, TurnMessage } from "../../domain/turn.ts";
import type { Database } from "../../infra/postgres/database.ts";
import { intentsOfTurns, takenOverAt } from "../../messaging/conversations.ts";
import type { TurnAttempt } from "../../messaging/turns/runner.ts";
import { engagementIn } from "../../messaging/turns/store.ts";
import type { Identity } from "../../people/identity.ts";
import type { ClassifiedText } from "../../tickets/matching.ts";
import { findSameProblem, isProblem, namesNoProblem } from "../../tickets/matching.ts";
import type { ResolutionHistory } from "../../tickets/participants.ts";
import { resolutionsIn } from "../../tickets/participants.ts";
import { findTicket } from "../../tickets/records.ts";
import { lastResolvedFor, openTicketsIn } from "../../tickets/store.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import { conversationsOf, isTracked, isWithStaff } from "../../tickets/ticket.ts";
import { channelState } from "../channels.ts";
import { isTakenOver } from "../takeovers.ts";
import type { Situation } from "./decision.ts";
import type { TicketsHere } from "./tickets-here.ts";
import { classifiedText, relateToTickets } from "./tickets-here.ts";

export interface SituationOptions {
  db: Database;
  identity: Identity;
  read: Agent["read"];
  /** So long after a resolve, "still broken" reopens the ticket. */
  reopenWithinMs: number;
}

/** A message in its situation. */
export interface Assessment {
  situation: Situation;
  quick: QuickReading;
  /** Grows when a ticket is resolved here, so that the conversation starts afresh. */
  historyEpoch: number;
}

export type Presence = Pick<Situation, "isForOwner" | "isTakenOver" | "isEscalated">;

export function presenceOf(
  { open, relevant }: TicketsHere,
  takenAt: Date | null,
  resolutions: ResolutionHistory,
): Presence {
  const isNewProblem = relevant.length === 0 && open.some(isTracked);
  return {
    isForOwner: relevant.some(isWithStaff),
    // Once they have a ticket, it is the ticket that they own.
    isTakenOver: !open.some(isWithStaff) && !isNewProblem && isTakenOver(takenAt, resolutions),
    isEscalated: relevant.some(({ escalation }) => escalation !== null),
  };
}

/** Staff are with an asker in a thread that one began, and in their own thread where the bot was never called. */
async function companyOf(
  { db, identity }: SituationOptions,
  { turn, conversation, adapter }: TurnAttempt,
  fromStaff: boolean,
): Promise<Pick<Situation, "isEngaged" | "isWithAsker">> {
  if (turn.addressee === "bot") return { isEngaged: true, isWithAsker: false };
  const { isEngaged, othersAsked } = await engagementIn(db, conversation.id, turn.sender);
  if (!fromStaff) return { isEngaged, isWithAsker: false };
  if (conversation.startedBy === turn.sender) return { isEngaged, isWithAsker: !isEngaged && !othersAsked };
  return { isEngaged, isWithAsker: !(await identity.staffMember(adapter, conversation.startedBy)) };
}

/** The ticket, resolved a short while ago, whose problem this message says is still there. */
async function ticketToReopen(
  { db, reopenWithinMs }: SituationOptions,
  { conversationId, caller: { person } }: TurnMessage,
  remark: ClassifiedText,
  { relevant, meant }: TicketsHere,
): Promise<TicketState | null> {
  const mayBeLateAnswer = remark.topic === null && remark.issue !== "" && !remark.issue.includes("?");
  if (isStaff(person) || !(isProblem(remark) || mayBeLateAnswer)) return null;
  if (relevant.some(isWithStaff)) return null;
  const ticket = await lastResolvedFor(db, conversationId, person.id);
  const resolvedAt = ticket?.resolvedAt;
  if (!ticket || !resolvedAt || Date.now() - resolvedAt.getTime() > reopenWithinMs) return null;

  const intentsSince = await intentsOfTurns(db, conversationId, person.id, resolvedAt);
  let isMeant: boolean;
  if (!isProblem(remark)) {
    // It was closed for want of an answer, and they have asked nothing else since.
    isMeant =
      ticket.isAbandoned &&
      conversationsOf(ticket).includes(conversationId) &&
      intentsSince.every((intent) => intent === "small_talk");
  } else if (namesNoProblem(remark)) {
    // Words that name no problem mean the last one that they spoke of here.
    const hasNewer = meant.some(({ id }) => id > ticket.id);
    isMeant = !hasNewer && !intentsSince.includes("report_problem");
  } else {
    isMeant = meant.length === 0 && findSameProblem(remark, [{ ...ticket, isCurrent: false }]) !== undefined;
  }
  return isMeant && (await findTicket(db, ticket.id, person)) ? ticket : null;
}

export async function assess(
  options: SituationOptions,
  attempt: TurnAttempt,
  message: TurnMessage,
): Promise<Assessment> {
  const { db, read } = options;
  const { conversationId, caller, place, content } = message;
  const fromStaff = isStaff(caller.person);
  const quick = read(attempt.turn.lastContent);
  const remark = classifiedText(content, quick);
  const [channel, open, resolutions, takenAt, company] = await Promise.all([
    channelState(db, address(place.platform, place.channel)),
    openTicketsIn(db, conversationId),
    resolutionsIn(db, conversationId),
    takenOverAt(db, conversationId),
    companyOf(options, attempt, fromStaff),
  ]);
  const here = await relateToTickets(db, open, remark, caller.person);
  const toReopen = await ticketToReopen(options, message, remark, here);
  const isQuestion = quick.kind === "request" && (quick.topic?.startsWith("question.") ?? true);
  const askedAbout = isQuestion
    ? here.meant.findLast(({ ownership }) => ownership === "handed_back")
    : undefined;
  return {
    situation: {
      ...channel,
      ...company,
      ...presenceOf(here, takenAt, resolutions),
      addressee: attempt.turn.addressee,
      kind: quick.kind,
      isUrgent: quick.isUrgent,
      isPress: content.press !== undefined,
      isTicketLookUp: quick.topic === "ticket_status.one",
      fromStaff,
      asksAbout: askedAbout?.id ?? null,
      reopens: toReopen?.id ?? null,
    },
    quick,
    historyEpoch: resolutions.count,
  };
}
