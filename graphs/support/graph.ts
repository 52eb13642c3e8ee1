import {
  type BaseCheckpointSaver,
  END,
  type LangGraphRunnableConfig,
  START,
  StateGraph,
} from "@langchain/langgraph";
import { z } from "zod";
import type { IntentClassifier } from "../../src/domain/intent.ts";
import { say } from "../../src/domain/reply.ts";
import type { TurnTranscript } from "../../src/domain/transcript.ts";
import { type Agent, NO_CHECKPOINT } from "../../src/domain/turn.ts";
import { withoutRepeats } from "../../src/domain/wording.ts";
import type { ReadMeaning } from "../../src/models/classifier/by-meaning.ts";
import { type ToolAccess, ToolSession } from "../../src/tools/session.ts";
import { writesOfTurn } from "../../src/tools/writes.ts";
import { runTraced } from "../common/tracing.ts";
import { type Models, TurnModel } from "../common/turn-model.ts";
import { fileUnanswered } from "./acts/filing.ts";
import { choiceIn } from "./choices.ts";
import { lastAnswerIn, type Memory, STRANGER } from "./memory.ts";
import { readableFiles } from "./model/attachments.ts";
import { briefPrompt } from "./model/prompts.ts";
import { analytics, needsAnalytics } from "./nodes/analytics.ts";
import { customerData, needsRecords } from "./nodes/customer-data.ts";
import { router } from "./nodes/router.ts";
import { needsSupport, support } from "./nodes/support.ts";
import { synthesize } from "./nodes/synthesize.ts";
import type { WaitingProcedures } from "./procedures/types.ts";
import { receiptsFor } from "./receipts.ts";
import { type Character, type State, SupportState, type TurnContext } from "./state.ts";
import { readConsent } from "./understand/consent.ts";
import { skim, understand } from "./understand/read.ts";

const STEP_LIMIT = 8;

export interface SupportAgentOptions {
  checkpointer: BaseCheckpointSaver;
  tools: ToolAccess;
  transcript: TurnTranscript;
  memories: TurnContext["memories"];
  staffMember: TurnContext["staffMember"];
  classifier: IntentClassifier;
  readClaim?: ReadMeaning | undefined;
  findSaved?: TurnContext["findSaved"];
  model: Models | null;
  /** For all of a turn's model calls together. */
  modelLimitMs: number;
  modelTakesImages: boolean;
  character: Character;
  analytics: TurnContext["analytics"];
  procedures: Omit<TurnContext["procedures"], "waitingIn">;
  /** Null for a conversation that has none. */
  committedCheckpoint(conversationId: string): Promise<string | null>;
}

const briefSchema = z.object({ summary: z.string(), suggested_reply: z.string() });

function contextOf(config: LangGraphRunnableConfig): TurnContext {
  return config.context as unknown as TurnContext;
}

function traced(
  name: string,
  node: (state: State, turn: TurnContext) => Promise<Partial<State> & { decision: string }>,
  { usesModel = false } = {},
): (state: State, config: LangGraphRunnableConfig) => Promise<Partial<State>> {
  return (state, config) => {
    const turn = contextOf(config);
    return runTraced({ node: name, usesModel }, turn, state.trace, () => node(state, turn));
  };
}

function afterRecords(state: State, config: LangGraphRunnableConfig): "support" | "synthesize" {
  return needsSupport(state, contextOf(config)) ? "support" : "synthesize";
}

function afterRouter(
  state: State,
  config: LangGraphRunnableConfig,
): "analytics" | "customer-data" | "support" | "synthesize" {
  if (!state.route.isForModel && needsAnalytics(state.route.acts, contextOf(config))) return "analytics";
  return needsRecords(state.route, contextOf(config)) ? "customer-data" : afterRecords(state, config);
}

function afterSupport(state: State, config: LangGraphRunnableConfig): "analytics" | "synthesize" {
  const isModelsAct = state.route.isForModel && state.response.explanation.length === 0;
  return isModelsAct && needsAnalytics(state.response.acts, contextOf(config)) ? "analytics" : "synthesize";
}

export const supportGraph = new StateGraph(SupportState)
  .addNode("router", traced("router", router, { usesModel: true }))
  .addNode("customer-data", traced("customer-data", customerData))
  .addNode("support", traced("support", support, { usesModel: true }))
  .addNode("analytics", traced("analytics", analytics))
  .addNode("synthesize", traced("synthesize", synthesize))
  .addEdge(START, "router")
  .addConditionalEdges("router", afterRouter, ["analytics", "customer-data", "support", "synthesize"])
  .addConditionalEdges("customer-data", afterRecords, ["support", "synthesize"])
  .addConditionalEdges("support", afterSupport, ["analytics", "synthesize"])
  .addEdge("analytics", "synthesize")
  .addEdge("synthesize", END);

export function createSupportAgent(options: SupportAgentOptions): Agent {
  const { checkpointer, tools, transcript, staffMember, classifier, modelLimitMs, character } = options;
  const graph = supportGraph.compile({ checkpointer });

  async function waitingIn(thread_id: string): Promise<WaitingProcedures> {
    const checkpoint_id = (await options.committedCheckpoint(thread_id)) ?? NO_CHECKPOINT;
    const saved = await checkpointer.get({ configurable: { thread_id, checkpoint_id } });
    return (saved?.channel_values.memory as Memory | undefined)?.procedures ?? {};
  }

  return {
    async run(input) {
      const model = input.mayUseModel ? options.model : null;
      const session = new ToolSession(tools, input.turn, input.caller, input.voice.wording);
      if (input.isRetry) await session.resume();
      const chosen = await choiceIn(input.content, session, model !== null);
      const recent = await transcript.before(input.turn);
      const wording = withoutRepeats(input.voice.wording, lastAnswerIn(recent));
      const context: TurnContext = {
        input: chosen && "content" in chosen ? { ...input, content: chosen.content } : input,
        chosen,
        tools: session,
        transcript: recent,
        memories: options.memories,
        staffMember,
        classifier,
        readClaim: options.readClaim ?? (async () => null),
        findSaved: options.findSaved,
        character: { ...character, wording, formatTime: input.voice.formatTime },
        analytics: options.analytics,
        procedures: { ...options.procedures, waitingIn },
        model: new TurnModel(model, modelLimitMs),
        line: (...template) => say(wording(...template)),
        attached: readableFiles(model ? input.files : [], options.modelTakesImages),
      };
      let checkpointId: string | undefined;

      const { result, trace } = await graph.invoke(
        { trace: [] },
        {
          context: { ...context },
          configurable: {
            thread_id: input.turn.conversationId,
            checkpoint_id: input.checkpointId ?? NO_CHECKPOINT,
            onCheckpoint: (id: string) => {
              checkpointId = id;
            },
          },
          // One checkpoint, at the end. A turn that crashes runs again from its input.
          durability: "exit",
          recursionLimit: STEP_LIMIT,
        },
      );
      if (!checkpointId) throw new Error("The graph ended without saving a checkpoint.");
      return { ...result, trace, checkpointId };
    },

    openTicket: (turn, caller, content, understanding) =>
      fileUnanswered(new ToolSession(tools, turn, caller), understanding, content),

    skim: (content, desk) => skim(content, { ...desk, about: STRANGER }, classifier),

    understand: (content, desk) => understand(content, { ...desk, about: STRANGER }, classifier),

    refuses: ({ text }) => readConsent(text)?.answer === "no",

    receiptsOf: async (turn, { wording }) => receiptsFor(await writesOfTurn(tools.db, turn.id), wording),

    async brief(messages, tried) {
      const prompt = briefPrompt(character, messages, tried);
      const written = await new TurnModel(options.model, modelLimitMs).use("main", (chat, budget) =>
        chat.extract(prompt, briefSchema, budget),
      );
      return written && { summary: written.summary, suggestedReply: written.suggested_reply };
    },
  };
}
