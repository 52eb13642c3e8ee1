import { type Act, actOf, isNewMatter } from "../../../src/domain/acts.ts";
import type { Classification, Intent } from "../../../src/domain/intent.ts";
import { isQuestion } from "../../../src/domain/question-form.ts";
import { wordCount } from "../../../src/domain/text.ts";
import { type Details, mayNameSomeone } from "./details.ts";
import { questionsIn } from "./request.ts";
import { BEYOND_DOUBT, type Situation } from "./tickets.ts";

// The classifier sees only words. These rules correct it by who wrote them, and after what.

/** The shape of a command: a number that is no amount, first or after one word. */
const ORDER_WITH_NUMBER = /^(?:\p{L}+ )?#?\d{1,10}(?=[\s:,]|$)/u;
const ALL_BUT_CERTAIN = 0.9;
/** In words. An unclear statement of this length is most likely a problem, told as a story. */
const STORY_LENGTH = 10;
/** In words. Anything shorter is a tag, as in "ok?". */
const SHORTEST_QUESTION = 5;

export function followsProblem({ tickets, resolved, about }: Situation): boolean {
  return Boolean(tickets.length > 0 || about.matter?.isProblem || about.justChased || resolved?.isAbandoned);
}

/** What an unclear message most likely is. None of these changes a record or calls the leads, unless it is urgent. */
export function guess(
  words: string,
  { intents: [best], urgent, isFamiliar }: Classification,
  details: Details,
  situation: Situation,
): Act {
  const { about, fromStaff } = situation;
  const as = (intent: Intent, topic: string): Act => actOf({ intent, topic, words, confidence: 0 });
  const saysLittle = details.otherWords.length <= 2;
  if (about.lastQuestion && details.customerIds.length === 0 && saysLittle) return as("report", "follow_up");
  const onlyGivesNumber = details.bareNumbers.length > 0 && details.otherWords.length <= 1;
  if (fromStaff && about.focus && onlyGivesNumber && !about.justReported)
    return about.focus.ticketId === null ? as("account_info", "record") : as("ticket_status", "one");
  if (fromStaff && about.focus?.ticketId && isQuestion(words) && details.otherWords.length <= 1)
    return as("ticket_status", "news");
  if (details.otherWords.length === 0 && details.ticketIds.length > 0) return as("ticket_status", "one");
  if (details.otherWords.length === 0 && details.customerIds.length > 0) return as("account_info", "record");

  const likeliest = actOf({ ...best, words });
  const isOpening = !fromStaff && !about.matter && !followsProblem(situation);
  const isStory = isFamiliar && !isQuestion(words) && wordCount(words) >= STORY_LENGTH;
  if (["chatter", "chase", "ask_ticket", "add"].includes(likeliest.type)) return likeliest;
  const hasProblem = fromStaff ? about.justReported : followsProblem(situation);
  const tellsMore =
    !isQuestion(words) && (likeliest.type !== "ask" || best.confidence === 0 || !about.matter);
  if (hasProblem && tellsMore) return as("report_problem", "detail");
  if (likeliest.type === "solved" && !isQuestion(words) && !(isOpening && isStory))
    return as("small_talk", "acknowledge");
  // What is said after a question is more often its circumstances than a fault.
  const soundsBroken = ["report", "not_solved"].includes(likeliest.type) && !about.matter;
  if (!fromStaff && (urgent || soundsBroken))
    return as("report_problem", likeliest.type === "not_solved" ? "again" : "fault");
  if (isOpening && isStory) return as("question", "story");
  return as("question", about.matter ? "follow_up" : "general");
}

/** Staff talk about problems and tickets all day, without having one of their own. */
export function asStaffs(act: Act, details: Details, { about, cardTicketId }: Situation): Act {
  const answersAnalytics =
    about.lastQuestion?.clarifying && !["chatter", "want_person", "change"].includes(act.type);
  if (answersAnalytics) return { ...act, type: "analyse", intent: "report", topic: "follow_up" };
  if (act.type === "chase" || act.type === "ask_ticket") return { ...act, type: "look_up", topic: "news" };
  // Staff speak of calls and meetings with customers far more often than they want a colleague fetched.
  if (act.type === "want_person" && act.confidence < ALL_BUT_CERTAIN && mayNameSomeone(details))
    return { ...act, type: "ask", intent: "question", topic: "general" };
  // "I'll take 322" must not be met with what sounds like agreement.
  const mayBeOrder =
    act.type === "chatter" || (["general", "task", "close"].includes(act.topic) && !isQuestion(act.words));
  const isUnderCard = cardTicketId !== null && !["thanks", "greeting", "goodbye"].includes(act.topic);
  if (mayBeOrder && (isUnderCard || details.ticketIds.length + details.bareNumbers.length === 1))
    return { ...act, type: "look_up", intent: "ticket_status", topic: "one" };
  // Words about a ticket that there is may be a command that was not understood, and must not open another.
  const isAboutTicket =
    cardTicketId !== null ||
    (details.bareNumbers.length > 0 &&
      details.customerIds.length === 0 &&
      (ORDER_WITH_NUMBER.test(act.words) || act.confidence < ALL_BUT_CERTAIN));
  if (isAboutTicket && isNewMatter(act) && act.topic !== "ticket")
    return { ...act, type: "look_up", intent: "ticket_status", topic: "one" };
  const meansTheirTickets = details.mentionsTickets && details.refersBack && about.focus?.customerId;
  const asksOfThem = act.type === "ask" || (act.type === "analyse" && !about.lastQuestion);
  if (asksOfThem && meansTheirTickets && about.focus?.ticketId === null)
    return { ...act, type: "look_up", intent: "ticket_status", topic: "list" };
  const asksAboutProblem = ["report", "dispute", "sensitive"].includes(act.type) && act.words.endsWith("?");
  if ((asksAboutProblem && !details.mentionsTickets) || act.topic === "close")
    return { ...act, type: "ask", intent: "question", topic: "task" };
  return act.type === "solved" ? { ...act, type: "chatter" } : act;
}

/** "That ticket" is the one in hand. Urgency or annoyance that asks nothing else is about it too. */
export function asCustomers(
  act: Act,
  details: Details,
  { urgent }: Classification,
  situation: Situation,
): Act {
  const { tickets, about } = situation;
  const isNumbered = details.ticketIds.length + details.bareNumbers.length > 0;
  const isPressing = urgent && (act.type === "chatter" || (act.type === "chase" && tickets.length > 0));
  if (isPressing) return actOf({ intent: "report_problem", topic: "raise", words: act.words });
  if (act.intent === "ticket_status" && act.topic === "one" && !isNumbered) return { ...act, type: "chase" };
  const mayBeQuestion = act.topic === "chat" || (act.topic === "outage" && act.confidence < BEYOND_DOUBT);
  if (mayBeQuestion && isQuestion(act.words) && act.confidence < ALL_BUT_CERTAIN)
    return { ...act, type: "ask", intent: "question", topic: "general" };
  const leavesContact = act.intent === "update_contact" && (details.newEmail ?? details.phone) !== null;
  if (leavesContact && situation.isGuest && tickets.length > 0)
    return actOf({ intent: "report_problem", topic: "detail", words: act.words });
  const callsOut = ["lead_in", "greeting"].includes(act.topic) && act.words.includes("?");
  if (callsOut && tickets.length > 0)
    return actOf({ intent: "ticket_status", topic: "news", words: act.words });
  // "It's been an hour, still nothing" is about the fix that was offered, where there is no ticket to chase.
  if (act.topic === "news" && about.matter?.isProblem && tickets.length === 0 && !details.mentionsTickets)
    return actOf({ intent: "report_problem", topic: "again", words: act.words });
  if (act.topic === "annoyed" && (tickets.length > 0 || about.justChased)) return { ...act, type: "chase" };
  const isUnlikeList =
    !details.mentionsTickets && details.otherWords.length > 2 && act.confidence < ALL_BUT_CERTAIN;
  if (act.type === "look_up" && act.topic === "list" && isUnlikeList)
    return { ...act, type: "ask", intent: "question", topic: about.matter ? "follow_up" : "general" };
  return act.type === "analyse" ? { ...act, type: "ask" } : act;
}

/** "Found it, thanks. Can the date be changed?" is thanks, and a question too. */
export function questionBeside(acts: Act[], request: string): Act[] {
  const onlyCourtesies = acts.every(({ topic }) =>
    ["solved", "thanks", "acknowledge", "wait"].includes(topic),
  );
  if (!onlyCourtesies || !isQuestion(request)) return [];
  const words = questionsIn(request);
  if (wordCount(words) < SHORTEST_QUESTION) return [];
  return [actOf({ intent: "question", topic: "general", words, confidence: 0 })];
}
