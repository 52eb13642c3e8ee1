import { type Act, findAct, isNewMatter, topicOf } from "../../../src/domain/acts.ts";
import type { Guidance } from "../../../src/domain/guidance.ts";
import { isStaff } from "../../../src/domain/people.ts";
import { parseJson } from "../../../src/domain/text.ts";
import { ModelError, type OnWords } from "../../../src/models/chat-model.ts";
import { checkAnswer, type Fault, mendingRequest } from "../checks/answer.ts";
import { meaningsIn } from "../checks/claims.ts";
import { type Evidence, idsIn } from "../checks/evidence.ts";
import { procedureTools } from "../procedures/for-model.ts";
import type { State, TurnContext } from "../state.ts";
import { chooseGuidance, guidanceText } from "./guidance.ts";
import { historyMessages } from "./history.ts";
import { ToolLoop } from "./loop.ts";
import { factsOf, supportPrompt } from "./prompts.ts";
import { areActsSettled } from "./settled.ts";
import { AnswerStream } from "./streaming.ts";
import { ticketInsteadOfNew } from "./ticket-in-hand.ts";
import { toolsToOffer } from "./tools.ts";

export interface Consultation {
  loop: ToolLoop;
  /** It has passed the checks, whole. Empty when the model only acted, and null when it failed. */
  prose: string | null;
  /** The prose is only the answer's start, which the asker had seen when a later sentence failed a check. */
  isCutShort: boolean;
  notes: string[];
}

/** In a turn that disputes money, hands off or runs a procedure, only code speaks. */
function silencesModel(acts: Act[]): boolean {
  return findAct(acts, "dispute", "sensitive", "want_person", "procedure") !== undefined;
}

const CALL_AS_TEXT = /\{\s*"name"\s*:\s*"\w+"\s*,\s*"(?:arguments|parameters)"/;

/** Bare JSON, or a tool call written out, is a model's slip, and counts as no answer. */
function inWords(answer: string): string {
  return typeof parseJson(answer) === "object" || CALL_AS_TEXT.test(answer) ? "" : answer;
}

function evidenceFor(state: State, turn: TurnContext, guidance: Guidance[]): Evidence {
  const { memory, history } = state;
  const { input, tools, character, attached } = turn;
  const ids = idsIn(tools.results);
  const textsOf = (isAskers: boolean): string[] =>
    history.filter(({ kind }) => (kind === "message") === isAskers).map(({ text }) => text);
  return {
    results: tools.results,
    said: [
      character.company,
      character.instructions,
      guidanceText(guidance),
      factsOf(state, turn),
      ...textsOf(false),
    ].join("\n"),
    asked: [...textsOf(true), input.content.text, ...attached.texts.map(({ text }) => text)].join("\n"),
    tickets: [...ids.tickets, ...memory.shown.tickets, ...input.desk.tickets.map(({ id }) => id)],
    customers: [...ids.customers, ...memory.shown.customers],
    figures: memory.figures ?? [],
    forStaff: isStaff(input.caller.person),
    mayPropose: tools.awaitsGoAhead || tools.hasPlugins(),
  };
}

/** Gives the message to the model, with its situation. An answer that fails a check is mended once, or not used. */
export async function consult(state: State, turn: TurnContext): Promise<Consultation> {
  const { route, history, memory } = state;
  const { input, tools, model } = turn;
  const { person } = input.caller;
  if (history.length > 0) tools.noteHistoryRead();
  const toolsOffered = toolsToOffer(tools.available(), {
    person,
    mayHaveTicket:
      input.desk.tickets.length + route.details.ticketIds.length > 0 || person.customerId !== null,
    words: [...history.slice(-4).map(({ text }) => text), route.request].join("\n"),
  });
  const offered = [...toolsOffered, ...procedureTools(route.runs, turn)];
  const problem = route.acts.find(isNewMatter);
  const needsWords = isStaff(person) || (route.isSure && findAct(route.acts, "ask") !== undefined);
  const topic = isStaff(person) ? undefined : problem ? topicOf(problem) : "report_problem.fault";
  const conversation = { message: input.content.text, meanings: route.acts, history };
  const guidance = chooseGuidance(turn.character.guidance, conversation, turn.classifier);
  const prompt = supportPrompt(state, await historyMessages(history, memory, turn), turn, guidance);
  const faultsIn = async (answer: string): Promise<Fault[]> =>
    checkAnswer(answer, evidenceFor(state, turn, guidance), await meaningsIn(answer, turn.readClaim));
  const passes = async (text: string): Promise<boolean> =>
    inWords(text) !== "" && (await faultsIn(text)).length === 0;
  const stream = input.showWords && new AnswerStream(input.showWords, passes);
  const listener = async ({ acts }: ToolLoop): Promise<OnWords | undefined> =>
    stream && (await areActsSettled(acts, state, turn)) ? stream.listen() : undefined;
  const ticketInHand = ticketInsteadOfNew(state, turn);
  const loop = new ToolLoop(prompt, { offered, needsWords, topic, ticketInHand, listener }, turn);
  const notes = guidance.map(({ name }) => `guidance “${name}”`);
  let isCutShort = false;

  const prose = await model.use("main", async (chat, budget) => {
    const answer = inWords(await loop.run(chat, budget).finally(() => stream?.stop()));
    const hasActed = await loop.hasActed();
    if (!answer && !hasActed && loop.reads.length === 0)
      throw new ModelError("the model's answer was empty", true);
    if (!answer || silencesModel(loop.acts)) return "";
    const faults = await faultsIn(answer);
    if (faults.length === 0) return answer;
    const kinds = [...new Set(faults.map(({ kind }) => kind))];
    notes.push(`its answer failed a check (${kinds.join(", ")})`);
    if (stream?.hasShownStartOf(answer)) {
      isCutShort = true;
      return stream.checkedStartOf(answer);
    }
    // Code reports what was really done, so words that only claim it are not missed.
    if (
      hasActed &&
      !findAct(route.acts, "ask") &&
      kinds.every((kind) => kind === "action" || kind === "handoff")
    )
      return "";
    const mended = inWords(await loop.mend(answer, mendingRequest(faults), chat, budget));
    if (!mended && hasActed) return "";
    if (mended && (await faultsIn(mended)).length === 0) return mended;
    throw new ModelError("the model's answer could not be mended", true);
  });
  return { loop, prose, isCutShort, notes };
}
