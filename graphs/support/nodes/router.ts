import type { PendingConfirmation } from "../../../src/domain/confirmations.ts";
import { MAX_MESSAGE_LENGTH } from "../../../src/domain/message.ts";
import { isStaff } from "../../../src/domain/people.ts";
import type { Reply } from "../../../src/domain/reply.ts";
import { answersIn, findHelp } from "../help.ts";
import { aboutAsker, type Recalled, recall } from "../memory.ts";
import { askAbout } from "../questions.ts";
import { certain, findRequests, type Routing } from "../requests.ts";
import type { Route, SupportNode, TurnContext } from "../state.ts";
import { mayBeAnAnswer, verdictOn } from "../understand/answers.ts";
import { readConsent, type YesOrNo } from "../understand/consent.ts";
import { readDetails } from "../understand/details.ts";

function settled(decision: string, ...lines: Reply): Routing {
  return { decision, lines };
}

function askAgain(decision: string, waiting: PendingConfirmation[], turn: TurnContext): Routing {
  turn.tools.showAgain(waiting);
  const opening = turn.line(waiting.length === 1 ? "ask_again" : "still_pending");
  return settled(decision, opening, ...askAbout(waiting, turn));
}

function requestsIn(text: string, recalled: Recalled, turn: TurnContext): Promise<Routing> {
  const { input, images } = turn;
  const asking = {
    ...turn,
    about: aboutAsker(recalled.memory, input),
    fromStaff: isStaff(input.caller.person),
    hasHistory: recalled.history.length > 0,
    hasImages: images.length > 0,
    isInPages: async () => answersIn(await findHelp(recalled.history, turn)).length > 0,
  };
  return findRequests(text, readDetails(text), asking);
}

function answerToNothing({ answer }: YesOrNo, recalled: Recalled, turn: TurnContext): Routing {
  const { awaiting } = aboutAsker(recalled.memory, turn.input);
  if (answer === "no" && awaiting)
    return settled("no, to being asked for a value", turn.line("change_declined"));
  // It may answer a question that the model asked.
  const isForModel = turn.model.isAvailable && recalled.history.length > 0;
  if (answer === "yes" && !isForModel)
    return settled("yes, with nothing waiting", turn.line("nothing_pending"));
  return {
    decision: "nothing waiting",
    requests: [certain("small_talk", "acknowledge")],
    needsModel: isForModel,
  };
}

async function routeConsent(
  consent: YesOrNo,
  recalled: Recalled,
  turn: TurnContext,
): Promise<Routing | null> {
  const { answer, rest } = consent;
  const verdict = verdictOn(await turn.tools.confirmations.pending(), consent, turn.classifier);
  if (!verdict) return rest ? null : answerToNothing(consent, recalled, turn);
  if (verdict.does === "ask again") {
    // What follows the yes may correct the change, or ask for a person.
    const asksMore = rest !== "" && !mayBeAnAnswer(rest, turn.classifier);
    return asksMore ? null : askAgain(`${answer}, but in doubt`, verdict.about, turn);
  }
  const answers = verdict.about.map(({ id }) => ({ id, agrees: verdict.does === "confirm" }));
  if (!rest) return { decision: `${answer} in words`, answers };
  const then = await requestsIn(rest, recalled, turn);
  return { ...then, answers, decision: `${answer} in words, then ${then.decision}` };
}

async function routeWords(text: string, recalled: Recalled, turn: TurnContext): Promise<Routing> {
  const consent = readConsent(text);
  const answered = consent && (await routeConsent(consent, recalled, turn));
  if (answered) return answered;
  // "You're welcome" would read as if the change had been made.
  if (mayBeAnAnswer(text, turn.classifier)) {
    const asked = (await turn.tools.confirmations.pending()).filter(
      ({ kind, isJustAsked }) => kind === "change" && isJustAsked,
    );
    if (asked.length > 0) return askAgain("no clear answer", asked, turn);
  }
  return requestsIn(text, recalled, turn);
}

function routeMessage(recalled: Recalled, turn: TurnContext): Routing | Promise<Routing> {
  const { text, files, press, tooLong } = turn.input.content;
  const { chosen } = turn;
  if (chosen && "obstacle" in chosen)
    return settled("a choice that is used up", turn.line(`button_${chosen.obstacle}`));
  if (chosen) return { decision: "chosen by the asker", requests: [chosen.request], isChosen: true };
  if (press)
    return {
      decision: `${press.action} by button`,
      answers: [{ id: press.id, agrees: press.action === "confirm" }],
    };
  if (tooLong)
    return settled("too long", turn.line("too_long", { limit: MAX_MESSAGE_LENGTH.toLocaleString("en") }));
  if (text.trim()) return routeWords(text.trim(), recalled, turn);
  if (turn.images.length > 0)
    return { decision: "only images", requests: [certain("question")], needsModel: true };
  if (files?.length) return settled("only files", turn.line("only_files"));
  return { decision: "no words", requests: [certain("small_talk", "greeting")] };
}

/** Decides what the message asks for. The model is asked only when the classifier cannot tell. */
export const router: SupportNode<"memory" | "history" | "route"> = async (state, turn) => {
  const recalled = recall(state.memory, await turn.transcript.before(turn.input.turn), turn.input);
  const details = readDetails(turn.input.content.text);
  const { decision, ...found } = await routeMessage(recalled, turn);
  const route: Route = {
    requests: [],
    details,
    urgent: false,
    answers: [],
    needsModel: false,
    isChosen: false,
    mayMean: [],
    lines: [],
    ...found,
  };
  const labels = route.requests.map(({ intent, topic }) => `${intent}.${topic}`).join(", ");
  return {
    ...recalled,
    route,
    decision: labels ? `${labels}${route.urgent ? ", urgent" : ""} (${decision})` : decision,
  };
};
