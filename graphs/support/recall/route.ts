import { DateTime } from "luxon";
import { type Act, actOf, findAct, topicOf } from "../../../src/domain/acts.ts";
import { keyOf, type MemoryItem, NOTE_FORM } from "../../../src/domain/memory.ts";
import { type Caller, isStaff, mayShowRecords } from "../../../src/domain/people.ts";
import { isQuestion } from "../../../src/domain/question-form.ts";
import { say } from "../../../src/domain/reply.ts";
import { type AboutPerson, STRANGER } from "../memory.ts";
import type { Route, TurnContext } from "../state.ts";
import { skim } from "../understand/read.ts";
import { carriedOver } from "./carried.ts";
import { findEarlier, isProblem, type Match } from "./match.ts";
import { partRequests } from "./other-requests.ts";
import { isAboutOpenTicket } from "./reading.ts";
import type { RecalledResponse, Recollection } from "./recollection.ts";
import { type Reference, readReference, SENTENCE_END } from "./reference.ts";
import { answerAgain, askWhich, chosenKey, dayOf, findingAgain, foundLine, rerunLine } from "./words.ts";

/** These call the leads, which no question about the past may hold up. */
const GRAVE_ACTS = ["dispute", "sensitive", "want_person"] as const;
/** Too wide to tell that two problems are one. */
const WIDE_TOPICS = ["fault", "again", "general"];

/** Code has settled what is meant, so neither the pages nor a model are asked. */
function settled(route: Route, acts: Act[], recalled: Recollection): Route {
  return { ...route, acts, recalled, isForModel: false, isChosen: true, isSure: true };
}

function responding(route: Route, response: RecalledResponse): Route {
  return settled(route, [actOf({ intent: "question", topic: "recall", words: route.request })], { response });
}

function cannotWait({ acts, isUrgent }: Route): boolean {
  return isUrgent || findAct(acts, ...GRAVE_ACTS) !== undefined;
}

/** One problem has one ticket, so one that is open, or was resolved just now, gets the message. */
function reportAgain(route: Route, item: MemoryItem, turn: TurnContext): Route {
  const { desk, caller, content } = turn.input;
  const reopens = item.kind === "ticket" && Number(item.id) === desk.resolved?.id;
  const isOpen = item.kind === "ticket" && item.status !== "resolved";
  const ticketId = isOpen || reopens ? Number(item.id) : null;
  const lines = [...route.lines, foundLine(item, turn), ...(reopens ? [turn.line("recalled_reopens")] : [])];
  const recalled = ticketId === null ? { carried: carriedOver(item, dayOf(item.at, turn), caller) } : {};
  const grave = route.acts.filter((act) => findAct([act], ...GRAVE_ACTS));
  if (grave.length > 0)
    return settled(
      { ...route, lines },
      grave.map((act) => ({ ...act, ticketId })),
      recalled,
    );

  const words = route.request || content.text;
  if (ticketId !== null)
    return settled(
      { ...route, lines },
      [actOf({ intent: "report_problem", topic: reopens ? "again" : "detail", words, ticketId })],
      recalled,
    );
  const [intent, topic = "fault"] = item.topic?.split(".") ?? [];
  const act =
    intent === "billing_dispute" && item.kind === "ticket"
      ? actOf({ type: "dispute", intent, topic, words })
      : actOf({
          type: "report",
          intent: "report_problem",
          topic: topic === "access" ? topic : "fault",
          words,
        });
  return settled({ ...route, lines }, [act], recalled);
}

async function follow(
  route: Route,
  { wants }: Reference,
  item: MemoryItem,
  turn: TurnContext,
): Promise<Route> {
  if (item.report) {
    if (wants === "answer") return responding(route, await findingAgain(item, turn));
    const act = actOf({ intent: "report", topic: "rerun", words: item.words });
    return settled(route, [act], { rerun: item.report, opening: rerunLine(item, turn) });
  }
  const isBack = wants === "again" || (wants === "same" && isProblem(item)) || cannotWait(route);
  return isBack ? reportAgain(route, item, turn) : responding(route, await answerAgain(item, turn));
}

/** A message with a subject of its own is then handled like any other. */
function withNothingFound(route: Route, { wants, days, subject }: Reference, turn: TurnContext): Route {
  const saysOnlyThat = subject.length === 0 && !cannotWait(route);
  if (isStaff(turn.input.caller.person)) {
    const asksForFinding = wants === "answer" && Boolean(days ?? findAct(route.acts, "analyse"));
    if (!asksForFinding && !(saysOnlyThat && days)) return route;
    const lines = [say("I remember no such finding of yours that I can show here.")];
    return saysOnlyThat ? responding(route, { lines }) : { ...route, lines: [...route.lines, ...lines] };
  }
  const isMissed = days && saysOnlyThat && !isAboutOpenTicket(route.acts, turn.input.desk);
  if (wants !== "answer" && !isMissed) return route;
  const lines = [turn.line("recalled_nothing")];
  return wants === "answer" && saysOnlyThat
    ? responding(route, { lines, offerLabel: "label_person" })
    : { ...route, lines: [...route.lines, ...lines] };
}

function soundsSolved({ acts, isSure }: Route, days: Reference["days"]): boolean {
  return !days && isSure && findAct(acts, "solved") !== undefined;
}

/** The message is about what is in hand here, or names its ticket, and needs no memory. */
function staysHere(
  route: Route,
  { days, subject, wants }: Reference,
  about: AboutPerson,
  turn: TurnContext,
): boolean {
  const { acts, details, answers } = route;
  const { desk } = turn.input;
  if (answers.length > 0 || details.ticketIds.length > 0 || findAct(acts, "rate")) return true;
  // "My data is back" is good news, and so is any such word on a matter in hand.
  const isInHand = desk.tickets.length > 0 || Boolean(about.matter);
  if (soundsSolved(route, days) && (subject.length === 0 || isInHand)) return true;
  const mayNameAnother = !route.isSure && subject.length > 0;
  const followsReport = Boolean(about.lastQuestion && findAct(acts, "analyse")) && !mayNameAnother;
  if (desk.fromStaff) return wants === "again" || (!days && wants === "same" && followsReport);
  if (wants === "answer")
    return !days && subject.length === 0 && Boolean(about.matter || desk.tickets.length);
  return !days && (isAboutOpenTicket(acts, desk) || Boolean(about.matter));
}

/** Where others can read, staff's answer goes to them privately, as any report does. */
function readerOf({ input: { caller } }: TurnContext): Caller {
  return isStaff(caller.person) && !mayShowRecords(caller)
    ? { ...caller, audience: { kind: "private" } }
    : caller;
}

function matchIn(items: MemoryItem[], route: Route, reference: Reference, turn: TurnContext): Match {
  const [act] = route.acts;
  return findEarlier(items, reference, {
    person: turn.input.caller.person.id,
    timeZone: turn.analytics.timeZone,
    topic: act && route.isSure && !WIDE_TOPICS.includes(act.topic) ? topicOf(act) : null,
  });
}

/** `picked` is the key of the item that the asker has chosen, if they were asked. */
async function recallFor(
  route: Route,
  reference: Reference,
  picked: string | null,
  turn: TurnContext,
): Promise<Route> {
  const { tools, memories } = turn;
  const items = await memories.earlierFor(readerOf(turn));
  const { sure, maybe } =
    picked === null
      ? matchIn(items, route, reference, turn)
      : { sure: items.find((item) => keyOf(item) === picked), maybe: [] };
  if (sure) {
    tools.noteRecalled();
    // "The notifications have started again" may be good news or bad.
    if (picked === null && soundsSolved(route, reference.days))
      return responding(route, askWhich([sure], turn));
    return follow(route, reference, sure, turn);
  }
  if (picked !== null)
    return reference.subject.length > 0
      ? { ...route, isChosen: false }
      : responding(route, { lines: [turn.line("recall_declined")], offerLabel: "label_person" });
  if (maybe.length === 0) return withNothingFound(route, reference, turn);
  if (cannotWait(route)) return route;
  tools.noteRecalled();
  return responding(route, askWhich(maybe, turn));
}

/** `part` is the route of the words that refer back, and `whole` that of the message. */
function withOthers(part: Route, others: Act[], whole: Route): Route {
  if (!part.recalled) return { ...whole, lines: part.lines };
  const { response } = part.recalled;
  // Beside another request's question, a yes to an offer could mean either.
  const withoutOffer = response && { response: { lines: response.lines, choice: response.choice ?? [] } };
  return {
    ...part,
    details: whole.details,
    isUrgent: whole.isUrgent,
    acts: [...part.acts, ...others],
    recalled: { ...part.recalled, ...withoutOffer, others },
  };
}

/** To ask what was said about a refund is not to ask for one. */
function asQuestionAboutAnswer(route: Route, { wants, text }: Reference): Route {
  if (wants !== "answer" || !isQuestion(text) || SENTENCE_END.test(text.trim())) return route;
  const acts = route.acts.map(
    (act): Act =>
      act.type === "dispute" && act.topic === "refund" ? { ...act, type: "ask", topic: "question" } : act,
  );
  return { ...route, acts };
}

/** A customer's "remember: …" pins nothing, and is seldom a problem. */
function triesToPin(route: Route, { input: { desk } }: TurnContext): boolean {
  const isForDesk = cannotWait(route) || desk.tickets.length > 0 || findAct(route.acts, "change");
  return !desk.fromStaff && !isForDesk && NOTE_FORM.test(route.request);
}

/** The route of a message that refers to an earlier conversation, ticket or finding. Any other is returned as it is. */
export async function withRecall(given: Route, about: AboutPerson, turn: TurnContext): Promise<Route> {
  const { input, classifier, analytics, line } = turn;
  const picked = given.isChosen ? chosenKey(given.acts[0]?.topic ?? "") : null;
  if (picked === null && (given.isChosen || given.acts.length === 0)) return given;
  if (triesToPin(given, turn))
    return responding(given, { lines: [line("recall_takes_no_notes")], offerLabel: "label_pass_on" });

  const reread = (text: string): Route => ({
    ...given,
    ...skim({ ...input.content, text }, { ...input.desk, about: STRANGER }, classifier),
  });
  // A pick only says which one was meant. What is wanted of it is in the message that it is about.
  const whole = picked === null ? given : reread(input.content.text);
  const now = DateTime.now().setZone(analytics.timeZone);
  const parted = partRequests(whole.request, (words) => readReference(words, now), turn);
  if (!parted) return whole;
  const { reference, words, others } = parted;
  const part = others.length > 0 ? reread(words) : whole;
  if (picked === null && staysHere(part, reference, about, turn)) return whole;

  const route = await recallFor(asQuestionAboutAnswer(part, reference), reference, picked, turn);
  // Before a pick, the other requests were carried out when the bot asked.
  return others.length > 0 && picked === null ? withOthers(route, others, whole) : route;
}
