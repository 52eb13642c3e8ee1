import { type Act, type DeskContext, type TicketInHand, topicOf } from "../../../src/domain/acts.ts";
import type { Classification } from "../../../src/domain/intent.ts";
import {
  findSameProblem,
  isDispute,
  isVague,
  namesNoProblem,
  shareOfWords,
} from "../../../src/domain/problems.ts";
import { isQuestion } from "../../../src/domain/question-form.ts";
import { wordCount } from "../../../src/domain/text.ts";
import type { AboutPerson } from "../memory.ts";

// What each act means beside the tickets of the conversation, and beside a matter that has none yet.

/** Below this, an act that would open a second ticket or close one is in doubt. */
export const BEYOND_DOUBT = 0.7;
/** Details have the words of a problem's end ("it went through", "now it says"), so "it works" needs more. */
export const SURELY_OVER = 0.95;
const CERTAIN = 0.995;
const SURELY_OF_TICKET = 0.9;
const SHORT_REMARK_WORDS = 6;
const MOSTLY_SAME_WORDS = 0.5;
const SOME_SAME_WORDS = 0.25;
/** The shape of "the export ticket" and "our sync is fixed". */
const NAMED_THING = /\b(?:the|my|our) ((?:\w+ ){1,3}?)(?:ticket|one|issue|problem|is|are|works)\b/gi;
const ANY_TICKET = "ticket issue problem bug thing";

/** `about` is what the graph remembers of the writer. The decision to speak is made without it. */
export interface Situation extends DeskContext {
  /** The writer has no record to change. */
  isGuest?: boolean;
  about: AboutPerson;
}

type Tone = Pick<Classification, "urgent" | "changesSubject">;

/** The ticket whose words a remark shares most, if it shares any. */
export function ticketByWords<Ticket extends { issue: string }>(
  words: string,
  tickets: Ticket[],
): Ticket | undefined {
  const shares = tickets.map(({ issue }) => shareOfWords(words, issue));
  const best = Math.max(...shares);
  return best > 0 && shares.indexOf(best) === shares.lastIndexOf(best)
    ? tickets[shares.indexOf(best)]
    : undefined;
}

export function namedTicket(words: string, tickets: TicketInHand[]): TicketInHand | undefined {
  const described = tickets.map((ticket) => ({
    ticket,
    issue: `${ticket.id} ${ticket.issue} ${isDispute(ticket) ? "refund money charge billing payment" : ""}`,
  }));
  return tickets.length === 1 ? tickets[0] : ticketByWords(words, described)?.ticket;
}

function lastDiscussed({ tickets, about }: Situation): TicketInHand | undefined {
  return tickets.find(({ id }) => id === about.focus?.ticketId) ?? tickets.at(-1);
}

/** A ticket from another conversation that the writer has just asked after. */
function chasedTicketId({ about, fromStaff }: Situation): number | null {
  return (!fromStaff && about.justChased && about.focus?.ticketId) || null;
}

/** In doubt it is, since a second ticket for one problem costs more than a remark that its owner has to pass on. */
function isMoreOf(ticket: TicketInHand, act: Act, { urgent, changesSubject }: Tone): boolean {
  const report = { issue: act.words, topic: topicOf(act) };
  if (namesNoProblem(ticket)) return act.type === "report" || act.type === "dispute";
  // Money back, and a threat to leave, are over the problem in hand.
  if ((act.topic === "refund" || act.topic === "leaving") && !changesSubject)
    return ticket.topic !== "question.suggestion";
  if (findSameProblem(report, [{ ...ticket, isCurrent: true }])) return true;
  // Strange charges and faults are what a break-in looks like.
  if (ticket.topic === "report_problem.security" && act.type !== "suggest" && !changesSubject) return true;
  // In an outage, whatever else fails is part of it.
  if (ticket.topic === "report_problem.outage" && act.type === "report") return true;
  if (act.type === "sensitive" || act.type === "suggest")
    return report.topic === ticket.topic && !changesSubject;
  const shared = shareOfWords(act.words, `${ticket.issue} ${ticket.recentWords}`);
  if (isDispute(report) !== isDispute(ticket))
    return !urgent && !changesSubject && shared >= SOME_SAME_WORDS && !isDispute(report);
  if (changesSubject) return shared >= MOSTLY_SAME_WORDS;
  if (isDispute(report) || shared >= SOME_SAME_WORDS) return true;
  // Whoever cannot sign in seldom meets another fault.
  const mayBeSymptom = act.confidence < (ticket.topic === "report_problem.access" ? CERTAIN : BEYOND_DOUBT);
  return act.topic === "fault" && mayBeSymptom && !urgent;
}

function placeReport(act: Act, situation: Situation, tone: Tone): Act {
  const { tickets, resolved, about } = situation;
  const report = { issue: act.words, topic: topicOf(act) };
  const last = tickets.at(-1);
  // "The app is being weird" is explained by the next message.
  const explains =
    about.justReported &&
    !situation.fromStaff &&
    act.topic === "fault" &&
    !tone.changesSubject &&
    !tone.urgent;
  if (last && explains && isVague(last)) return { ...act, type: "add", ticketId: last.id };
  const ticket = tickets.findLast((one) =>
    // Staff report one customer's problem after another's.
    situation.fromStaff ? findSameProblem(report, [{ ...one, isCurrent: true }]) : isMoreOf(one, act, tone),
  );
  // A dispute or a threat calls the leads also when it joins a ticket.
  const callsLeads =
    act.topic === "leaving" ||
    (act.type === "dispute" && (act.confidence >= BEYOND_DOUBT || !ticket?.isEscalated));
  if (ticket) return { ...act, type: callsLeads ? act.type : "add", ticketId: ticket.id };
  const hasComeBack = resolved && findSameProblem(report, [{ ...resolved, isCurrent: false }]);
  return hasComeBack ? { ...act, type: "not_solved", ticketId: resolved.id } : act;
}

/** Words that name no problem mean the last one that was spoken of. */
function placeNotSolved(act: Act, situation: Situation): Act {
  const { resolved, tickets, about } = situation;
  const named = ticketByWords(act.words, [...tickets, ...(resolved ? [resolved] : [])]);
  if (about.matter?.isProblem && !named) return act;
  const isLastMatter =
    resolved &&
    tickets.every(({ id }) => id < resolved.id) &&
    !resolved.intentsSince.includes("report_problem");
  const ticket = named ?? (isLastMatter ? resolved : lastDiscussed(situation));
  const chased = chasedTicketId(situation);
  if (!ticket && chased) return { ...act, type: "add", ticketId: chased };
  // With nothing before it, "it worked last week" is a first report.
  if (!ticket)
    return about.matter || namesNoProblem({ issue: act.words, topic: null })
      ? act
      : { ...act, type: "report", topic: "fault" };
  return { ...act, type: ticket.status === "resolved" ? "not_solved" : "add", ticketId: ticket.id };
}

function placeDetail(act: Act, situation: Situation): Act {
  const { about, tickets, resolved } = situation;
  const isOfMatter = about.matter?.isProblem && !ticketByWords(act.words, tickets);
  const named = namedTicket(act.words, tickets);
  const ticket = isOfMatter ? undefined : (named ?? lastDiscussed(situation));
  const asks = act.intent === "question" || (act.topic === "detail" && isQuestion(act.words));
  if (ticket && act.topic === "detail" && !named) return { ...act, ticketId: ticket.id, confidence: 0 };
  if (ticket) return { ...act, ticketId: ticket.id };
  if (asks) return { ...act, type: "ask", intent: "question", topic: "follow_up" };
  // A longer remark may tell of another problem than the ticket that the bot found.
  const chased = chasedTicketId(situation);
  const isOnChased = act.topic === "raise" || wordCount(act.words) <= SHORT_REMARK_WORDS;
  if (!about.matter && chased && isOnChased) return { ...act, ticketId: chased };
  const isLateAnswer =
    resolved?.isAbandoned && resolved.intentsSince.every((intent) => intent === "small_talk");
  return { ...act, type: "not_solved", ticketId: isLateAnswer ? resolved.id : null };
}

/** "The login is fixed" says nothing of a ticket on exports, though that is the one in hand. */
function namesOtherThing(words: string, { issue, recentWords }: TicketInHand): boolean {
  return [...words.matchAll(NAMED_THING)].some(
    ([, thing = ""]) => shareOfWords(thing, `${issue} ${recentWords} ${ANY_TICKET}`) === 0,
  );
}

function placeSolved(act: Act, situation: Situation): Act {
  const { about, tickets } = situation;
  const isAskedFor = act.topic === "close";
  const closable = isAskedFor ? tickets : tickets.filter(({ topic }) => topic !== "question.suggestion");
  const closed = situation.resolved?.isHere ? situation.resolved : undefined;
  const byWords = ticketByWords(act.words, closed ? [...closable, closed] : closable);
  // "That worked" is about the page that was just quoted.
  if (about.matter?.page && !byWords && !isAskedFor) return act;
  const among = { ...situation, tickets: closable };
  const named = byWords ?? namedTicket(act.words, closable);
  const ticket = named ?? lastDiscussed(among) ?? closed;
  // "All sorted then" is no withdrawal of a dispute or a privacy request.
  const isFault = named?.topic?.startsWith("report_problem.") && named.topic !== "report_problem.security";
  const isClear = named && (isAskedFor || isFault || shareOfWords(act.words, named.issue) > 0);
  const isSure = isClear && !namesOtherThing(act.words, named);
  return { ...act, ticketId: ticket?.id ?? null, confidence: isSure ? act.confidence : 0 };
}

/** A question that names no ticket is about each of them. */
function placeTicketQuestion(act: Act, situation: Situation): Act[] {
  const { tickets, resolved, about } = situation;
  const named = namedTicket(act.words, situation.tickets);
  const mayAskPage = about.matter?.page && act.topic === "when" && act.confidence < SURELY_OF_TICKET;
  if (mayAskPage)
    return [{ ...act, type: "ask", intent: "question", topic: "follow_up", ticketId: named?.id ?? null }];
  const meant = named ? [named] : tickets.slice(-3);
  if (meant.length > 0) return meant.map(({ id }) => ({ ...act, ticketId: id }));
  // "How long will that take?" after a page is about the page.
  const ticketId = resolved?.isHere ? resolved.id : chasedTicketId(situation);
  const hasNothingToFollow = act.topic === "next" && ticketId === null;
  if ((about.matter?.page && act.topic !== "news") || hasNothingToFollow)
    return [{ ...act, type: "ask", intent: "question", topic: "follow_up" }];
  return [{ ...act, ticketId }];
}

function placeQuestion(act: Act, situation: Situation): Act {
  const { tickets, about } = situation;
  const last = lastDiscussed(situation);
  const mayBeDetail = act.confidence === 0 || !isQuestion(act.words);
  const leansOnTicket = mayBeDetail && !about.matter && last?.topic !== "question.suggestion";
  const ticket = tickets.findLast(
    (one) =>
      shareOfWords(act.words, one.issue) >= MOSTLY_SAME_WORDS ||
      (act.intent === "billing_dispute" && isDispute(one)),
  );
  if (ticket && act.intent === "billing_dispute" && !isQuestion(act.words))
    return { ...act, type: "add", ticketId: ticket.id };
  const leanedOn = leansOnTicket ? (last?.id ?? chasedTicketId(situation)) : null;
  return { ...act, ticketId: ticket?.id ?? leanedOn };
}

export function placeAct(act: Act, situation: Situation, tone: Tone): Act[] {
  switch (act.type) {
    case "report":
      if (act.topic !== "ticket") return [placeReport(act, situation, tone)];
      return situation.about.matter || situation.tickets.length === 0
        ? [act]
        : placeTicketQuestion({ ...act, type: "ask_ticket", topic: "reference" }, situation);
    case "dispute":
    case "suggest":
    case "sensitive":
      return [placeReport(act, situation, tone)];
    case "not_solved":
      return [placeNotSolved(act, situation)];
    case "add":
      return [placeDetail(act, situation)];
    case "solved":
      return [placeSolved(act, situation)];
    case "chase":
    case "ask_ticket":
      return placeTicketQuestion(act, situation);
    case "ask":
      return [placeQuestion(act, situation)];
    case "want_person": {
      const ticket = situation.about.matter?.isProblem
        ? null
        : (namedTicket(act.words, situation.tickets) ?? lastDiscussed(situation));
      return [{ ...act, ticketId: ticket?.id ?? chasedTicketId(situation) }];
    }
    case "rate":
      return [{ ...act, ticketId: situation.resolved?.id ?? null }];
    default:
      return [act];
  }
}
