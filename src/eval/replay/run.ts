import { randomUUID } from "node:crypto";
import { NO_CONTEXT, topicOf } from "../../domain/acts.ts";
import { SetupError } from "../../domain/errors.ts";
import { INTENTS } from "../../domain/intent.ts";
import { type Content, MAX_MESSAGE_LENGTH } from "../../domain/message.ts";
import { replyAsText } from "../../domain/reply.ts";
import { suggest } from "../../domain/slips.ts";
import { errorText, head } from "../../domain/text.ts";
import type { Agent, TurnResult } from "../../domain/turn.ts";
import type { EarlierDatabase } from "../../infra/postgres/earlier-database.ts";
import { languageAfter } from "../../languages/detect.ts";
import type { Voices } from "../../languages/voices.ts";
import { LABELS } from "../../models/intents/labels.ts";
import { type Action, actionsOf, type Outcome, outcomeOf } from "./outcomes.ts";
import type { Question } from "./question.ts";
import type { StandIns } from "./stand-ins.ts";

/** Today's bot, on a database that it cannot change. */
export interface Bot {
  agent: Agent;
  voices: Voices;
  earlier: EarlierDatabase;
  standIns: StandIns;
  /** Null with no chat model. */
  modelName: string | null;
}

export interface SortedQuestion extends Question {
  /** By the local reader, so that it is the same with any model. */
  topic: string;
}

export interface Replayed {
  question: SortedQuestion;
  outcome: Outcome;
  answer: string;
  /** Others could read the place, so the answer would have gone to the asker alone. */
  isPrivate: boolean;
  sources: string[];
  actions: Action[];
  tokens: number;
  /** Why the model gave no answer, so that the bot went on without it. */
  modelProblem: string | null;
  error: string | null;
}

const UNCLEAR = "unclear";
/** How a step of the trace begins when it had no model's answer. */
const NO_ANSWER = "none: ";

/** An intent, or an intent with one of its topics. */
export function requireTopic(topic: string): void {
  const intents = [...INTENTS, UNCLEAR];
  const topics = [...new Set(LABELS.map(topicOf))];
  if ([...intents, ...topics].includes(topic)) return;
  const siblings = topics.filter((one) => one.split(".")[0] === topic.split(".")[0]);
  const choices =
    siblings.length > 0 ? `be one of ${siblings.join(", ")}` : `begin with one of ${intents.join(", ")}`;
  throw new SetupError(
    `There is no topic "${topic}". ${suggest(topic, [...intents, ...topics], `It must ${choices}.`)}`,
  );
}

function contentOf({ text }: Question): Content {
  return { text: head(text, MAX_MESSAGE_LENGTH), ...(text.length > MAX_MESSAGE_LENGTH && { tooLong: true }) };
}

/** The first `limit` questions, or the first of a topic. */
export async function chooseQuestions(
  { agent }: Bot,
  questions: AsyncIterable<Question> | Iterable<Question>,
  { topic: wanted, limit }: { topic?: string | undefined; limit: number },
): Promise<SortedQuestion[]> {
  const chosen: SortedQuestion[] = [];
  for await (const question of questions) {
    const [act] = (await agent.understand(contentOf(question), NO_CONTEXT)).acts;
    const topic = act ? topicOf(act) : UNCLEAR;
    if (!wanted || topic === wanted || act?.intent === wanted) chosen.push({ ...question, topic });
    if (chosen.length === limit) break;
  }
  return chosen;
}

async function runTurn({ agent, voices, earlier }: Bot, question: Question): Promise<TurnResult> {
  const content = contentOf(question);
  await earlier.goBackTo(question.hidden);
  const { request } = await agent.understand(content, NO_CONTEXT);
  return agent.run({
    turn: { id: randomUUID(), conversationId: randomUUID(), place: question.place, fence: 0 },
    isRetry: false,
    mayUseModel: true,
    caller: question.caller,
    content,
    voice: await voices.of(earlier.db, await languageAfter(request, null)),
    desk: NO_CONTEXT,
    files: [],
    historyEpoch: 0,
    checkpointId: null,
    carriedFocus: null,
  });
}

/** Asks it as the first message of a new conversation. One question runs at a time, and a failure is its result. */
export async function replayQuestion(bot: Bot, question: SortedQuestion): Promise<Replayed> {
  bot.standIns.forget();
  try {
    const result = await runTurn(bot, question);
    const actions = actionsOf(result, bot.standIns);
    const failedStep = bot.modelName ? result.trace.find(({ model }) => model?.startsWith(NO_ANSWER)) : null;
    return {
      question,
      outcome: outcomeOf(result, actions),
      answer: replyAsText([...result.privateReply, ...result.reply]),
      isPrivate: result.privateReply.length > 0,
      sources: result.sources,
      actions,
      tokens: result.trace.reduce((sum, { tokens = 0 }) => sum + tokens, 0),
      modelProblem: failedStep?.model?.slice(NO_ANSWER.length) ?? null,
      error: null,
    };
  } catch (error) {
    const nothing = { answer: "", isPrivate: false, sources: [], actions: [], tokens: 0, modelProblem: null };
    return { question, outcome: "failed", ...nothing, error: errorText(error) };
  }
}
