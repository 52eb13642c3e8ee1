import { type Act, actOf, findAct, topicOf } from "../../../src/domain/acts.ts";
import { MAX_MESSAGE_LENGTH } from "../../../src/domain/message.ts";
import { isBareQuestion } from "../../../src/domain/questions.ts";
import { withoutLabels } from "../../../src/domain/quotes.ts";
import type { ReplyPart } from "../../../src/domain/reply.ts";
import type { Confirmation } from "../../../src/domain/tools.ts";
import type { TranscriptEntry } from "../../../src/domain/transcript.ts";
import { NO_PROCEDURE } from "../choices.ts";
import { savedQuestionsIn } from "../help/saved.ts";
import { aboutAsker, lastAnswerIn, type Usable, usableIn } from "../memory.ts";
import { askedAboveOffer } from "../model/questions.ts";
import {
  type Awaited,
  routeFollowUp,
  routeRequest,
  routeResume,
  routeRunChoice,
  withMove,
  withProcedureChosen,
} from "../procedures/routing.ts";
import { runsOf } from "../procedures/waiting.ts";
import { askAbout } from "../questions.ts";
import { withRecall } from "../recall/route.ts";
import type { Route, Routing, SupportNode, TurnContext } from "../state.ts";
import { verdictOn } from "../understand/answers.ts";
import { hedges, readConsent } from "../understand/consent.ts";
import { isPlain } from "../understand/plain.ts";
import { type Reading, skim, understand } from "../understand/read.ts";

function settled(decision: string, ...lines: ReplyPart[]): Routing {
  return { decision, lines };
}

async function readRequest(
  text: string,
  { memory, history }: Usable,
  turn: TurnContext,
): Promise<Routing & Reading> {
  const { input, classifier, model, attached } = turn;
  const about = aboutAsker(memory, input);
  const isGuest = input.caller.person.role === "guest";
  const reading = await understand({ ...input.content, text }, { ...input.desk, about, isGuest }, classifier);
  const { details, isSure, isByMeaning } = reading;
  const { cardTicketId } = input.desk;
  const isOfCard =
    cardTicketId !== null && details.ticketIds.length === 0 && !findAct(reading.acts, "analyse", "change");
  const hasAttached = attached.images.length + attached.texts.length > 0;
  const setting = {
    hasHistory: history.length > 0,
    followsQuestion: !about.awaiting && lastAnswerIn(turn.transcript).includes("?"),
    hasPlugins: turn.tools.hasPlugins(),
  };
  const saved = hasAttached ? [] : await savedQuestionsIn(reading, turn);
  if (saved.length > 0)
    return {
      ...reading,
      acts: saved,
      isForModel: saved.length > 1 && model.isAvailable,
      isSure: true,
      mayMean: null,
      hasSavedAnswer: true,
      decision: "it has a saved answer",
    };
  const isForCode = isPlain(reading, about, setting) && (!hasAttached || reading.kind === "person");
  return {
    ...reading,
    ...(isOfCard &&
      reading.acts.every(isAboutOneTicket) && { details: { ...details, ticketIds: [cardTicketId] } }),
    isForModel: model.isAvailable && !isForCode,
    decision: isSure ? `by the ${isByMeaning ? "encoder" : "local reader"}` : "the local reader is unsure",
  };
}

/** Under a card, these mean its ticket. */
function isAboutOneTicket({ topic }: Act): boolean {
  return ["one", "news", "task"].includes(topic);
}

/** The words that a yes may repeat. Code's bare question about a plug-in shows only ids, so there the answer before it counts too. */
function whatWasAsked(waiting: Confirmation[], history: TranscriptEntry[], turn: TurnContext): string {
  const lastAnswer = lastAnswerIn(turn.transcript);
  const isBare = waiting.some(({ tool }) => isBareQuestion(lastAnswer, tool, turn.character.wording));
  const before = history.filter(({ kind }) => kind === "answer").at(-2);
  return isBare && before ? `${before.text}\n${lastAnswer}` : lastAnswer;
}

async function routeWords(
  text: string,
  usable: Usable,
  { pending, runs }: Awaited,
  turn: TurnContext,
): Promise<Routing> {
  const { tools, classifier, line } = turn;
  let whole: ReturnType<typeof readRequest> | undefined;
  const readPart = (part: string): ReturnType<typeof readRequest> => {
    if (part !== text) return readRequest(part, usable, turn);
    whole ??= readRequest(text, usable, turn);
    return whole;
  };
  // A correction comes first, since "no, the other one" is more than a no.
  const followUp = await routeFollowUp(text, { pending, runs }, usable.history, readPart, turn);
  if (followUp) return followUp;

  const waiting = pending.filter(
    ({ kind }) => kind !== "question" && !(kind === "offer" && askedAboveOffer(turn)),
  );
  const lastAnswer = whatWasAsked(waiting, usable.history, turn);
  const verdict = verdictOn(waiting, text, { classifier, lastAnswer });
  if (!verdict) return routeRequest(await readPart(text), runs, readPart, turn);
  const { does, about, rest } = verdict;
  if (does === "ask again") {
    // Words that are no yes at all may be a correction, which a model can read.
    const run = runs.find(({ id }) => about.length === 1 && id === about[0]?.id);
    if (run && !readConsent(text)) return withMove(await readPart(text), { does: "miss", run }, turn);
    tools.showAgain(about);
    return settled(
      "no clear answer",
      line(about.length === 1 ? "ask_again" : "still_pending"),
      ...askAbout(about, turn),
    );
  }
  const answers = about.map(({ id }) => ({ id, agrees: does === "confirm" }));
  const then = rest ? await readPart(rest) : null;
  const answer = actOf({ type: "answer", intent: "small_talk", topic: "settled", words: text });
  // What follows an answer to an offer is often only more of it, as in "yes, someone should look at this".
  const acceptsOffer = does === "confirm" && about[0]?.kind !== "change";
  const isApart = ({ type, words }: Act): boolean => {
    if (acceptsOffer) return ["ask", "look_up", "change", "sensitive"].includes(type);
    // "No, I'll ask my manager first" wants nobody of ours.
    if (type === "want_person") return !hedges(words, "request");
    return !["chatter", "answer", "solved", "rate"].includes(type);
  };
  const more = then?.isSure ? (then.acts ?? []).filter(isApart) : [];
  return {
    ...(more.length > 0 && then),
    acts: [answer, ...more],
    answers,
    decision: `${does} in words`,
  };
}

async function routeMessage(usable: Usable, awaited: Awaited, turn: TurnContext): Promise<Routing> {
  const { text, files, press, tooLong } = turn.input.content;
  const { chosen, line } = turn;
  if (chosen && "obstacle" in chosen)
    return settled("a choice that is used up", line(`button_${chosen.obstacle}`));
  if (chosen && !("act" in chosen)) return routeRunChoice(chosen, awaited.runs, turn);
  if (chosen?.act.topic === NO_PROCEDURE) return readRequest(text, usable, turn);
  if (chosen?.act.procedure)
    return withProcedureChosen(await readRequest(text, usable, turn), chosen.act.procedure.name, turn);
  if (chosen) {
    const { details, isUrgent } = await readRequest(text, usable, turn);
    return {
      decision: "chosen by the asker",
      acts: [chosen.act],
      isChosen: true,
      ...(details && { details }),
      isUrgent: isUrgent === true,
    };
  }
  if (press?.action === "resume") return routeResume(press.id, awaited.runs);
  if (press)
    return {
      decision: `${press.action} by button`,
      answers: [{ id: press.id, agrees: press.action === "confirm" }],
    };
  if (tooLong)
    return settled("too long", line("too_long", { limit: MAX_MESSAGE_LENGTH.toLocaleString("en") }));
  if (withoutLabels(text)) return routeWords(text.trim(), usable, awaited, turn);
  if (files?.length) return { ...(await readRequest("", usable, turn)), decision: "only files" };
  if (text.trim()) return settled("nothing that can be read", line("only_files"));
  return { decision: "no words", acts: [actOf({ intent: "small_talk", topic: "greeting", words: "" })] };
}

/** Reads the message, and decides whether code or the model acts on it. It calls no model itself. */
export const router: SupportNode<"memory" | "history" | "route"> = async (state, turn) => {
  const { input, classifier, transcript } = turn;
  const usable = usableIn(state.memory, transcript, input);
  const nothing = skim({ text: "" }, { ...input.desk, about: aboutAsker(usable.memory, input) }, classifier);
  const pending = await turn.tools.confirmations.pending();
  const runs = await runsOf(usable.memory, pending, turn);
  const { decision, ...found } = await routeMessage(usable, { pending, runs }, turn);
  const read: Route = {
    ...nothing,
    answers: [],
    isForModel: false,
    isChosen: false,
    lines: [],
    runs,
    move: null,
    ...found,
  };
  const route = read.move ? read : await withRecall(read, aboutAsker(usable.memory, input), turn);
  const acts = route.acts.map((act) => `${act.type}: ${topicOf(act)}`).join(", ");
  const notes = [decision, route.isUrgent && "urgent", route.isForModel && "for the model to decide"]
    .filter(Boolean)
    .join(", ");
  return { ...usable, route, decision: acts ? `${acts} (${notes})` : notes };
};
