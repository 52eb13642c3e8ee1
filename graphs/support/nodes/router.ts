import { MAX_MESSAGE_LENGTH } from "../../../src/domain/message.ts";
import { isStaff } from "../../../src/domain/people.ts";
import { type Consent, readConsent } from "../consent.ts";
import { readDetails } from "../details.ts";
import { answersIn, findHelp } from "../help.ts";
import { aboutAsker, type Memory, recall } from "../memory.ts";
import { askAbout } from "../questions.ts";
import { certain, findRequests, type Routing } from "../requests.ts";
import { type Draft, mergeDrafts, type Route, type SupportNode, type TurnContext } from "../state.ts";

function settled(decision: string, ...lines: Draft["lines"]): Routing {
  return { decision, draft: { lines } };
}

/** "Yes" counts only when exactly one thing waits. "No" is safe for any number. Null when nothing waits. */
async function answerInWords({ answer, rest }: Consent, turn: TurnContext): Promise<Routing | null> {
  // An offer, and anything met with a mere "ok" or a "no, …", must be what the bot has just said.
  const isPlain = answer !== "mild yes" && !(answer === "no" && rest);
  const waiting = (await turn.tools.pending()).filter(
    ({ kind, isLatest }) => (isLatest && kind === "offer") || (kind === "change" && (isLatest || isPlain)),
  );
  if (waiting.length === 0) return null;
  if (answer === "no" || waiting.length === 1) {
    return {
      decision: `${answer} in words`,
      consents: waiting.map(({ id }) => ({ id, agrees: answer !== "no" })),
    };
  }
  const again = (await turn.tools.pendingToShow()).filter(({ id }) => waiting.some((one) => one.id === id));
  return settled("yes, with several things waiting", turn.line("still_pending"), ...askAbout(again, turn));
}

function requestsIn(text: string, memory: Memory, turn: TurnContext): Promise<Routing> {
  const { input, images } = turn;
  const asking = {
    ...turn,
    about: aboutAsker(memory, input),
    fromStaff: isStaff(input.caller.person),
    hasImages: images.length > 0,
    isInPages: async () => answersIn(await findHelp(memory, turn)).length > 0,
  };
  return findRequests(text, readDetails(text), memory, asking);
}

async function routeWords(text: string, memory: Memory, turn: TurnContext): Promise<Routing> {
  const consent = readConsent(text);
  const answered = consent && (await answerInWords(consent, turn));
  if (answered?.consents && consent?.rest) {
    const then = await requestsIn(consent.rest, memory, turn);
    return { ...then, consents: answered.consents, decision: `${answered.decision}, then ${then.decision}` };
  }
  if (answered) return answered;

  if (consent && !consent.rest) {
    const { awaiting } = aboutAsker(memory, turn.input);
    if (consent.answer === "no" && awaiting)
      return settled("no, to being asked for a value", turn.line("change_declined"));
    // It may answer a question that the model asked.
    const isForModel = turn.model.isAvailable && memory.history.length > 0;
    if (consent.answer === "yes" && !isForModel)
      return settled("yes, with nothing waiting", turn.line("nothing_pending"));
    return {
      decision: "nothing waiting",
      requests: [certain("small_talk", "acknowledge")],
      needsModel: isForModel,
    };
  }
  return requestsIn(text, memory, turn);
}

function routeMessage(memory: Memory, turn: TurnContext): Routing | Promise<Routing> {
  const { text, files, press, tooLong } = turn.input.content;
  const { chosen } = turn;
  if (chosen && "obstacle" in chosen)
    return settled("a choice that is used up", turn.line(`button_${chosen.obstacle}`));
  if (chosen) return { decision: "chosen by the asker", requests: [chosen.request], isChosen: true };
  if (press)
    return {
      decision: `${press.action} by button`,
      consents: [{ id: press.id, agrees: press.action === "confirm" }],
    };
  if (tooLong)
    return settled("too long", turn.line("too_long", { limit: MAX_MESSAGE_LENGTH.toLocaleString("en") }));
  if (text.trim()) return routeWords(text.trim(), memory, turn);
  if (turn.images.length > 0)
    return { decision: "only images", requests: [certain("question")], needsModel: true };
  if (files?.length) return settled("only files", turn.line("only_files"));
  return { decision: "no words", requests: [certain("small_talk", "greeting")] };
}

/** Decides what the message asks for. The model is asked only when the classifier cannot tell. */
export const router: SupportNode = async (state, turn) => {
  const memory = recall(state.memory, turn.input);
  const details = readDetails(turn.input.content.text);
  const { decision, draft = {}, ...found } = await routeMessage(memory, turn);
  const route: Route = {
    requests: [],
    details,
    urgent: false,
    consents: [],
    needsModel: false,
    isChosen: false,
    mayMean: [],
    ...found,
  };
  const labels = route.requests.map(({ intent, topic }) => `${intent}.${topic}`).join(", ");
  return {
    memory,
    route,
    draft: mergeDrafts(draft),
    decision: labels ? `${labels}${route.urgent ? ", urgent" : ""} (${decision})` : decision,
  };
};
