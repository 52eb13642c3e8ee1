import type { ToolDescription, ToolResult } from "../../src/domain/tools.ts";
import { type ChatMessage, ModelError, type ToolCall } from "../../src/models/chat-model.ts";
import type { LookUp } from "./findings.ts";
import { resultForModel } from "./prompts.ts";
import type { TurnContext } from "./state.ts";

const MAX_MODEL_CALLS = 6;
const MAX_CALLS_AT_ONCE = 8;
const MAX_WRITES = 5;
/** OpenAI refuses a request with more than 128. */
const MAX_TOOLS = 120;

const NO_ARGUMENTS = { type: "object", properties: {} };

/** Actions of the graph itself. They set a flag, and code does the rest. */
const ACTIONS: ToolDescription[] = [
  {
    name: "hand_off_to_person",
    description: "Pass this conversation to a support lead now.",
    inputSchema: NO_ARGUMENTS,
  },
  {
    name: "offer_person",
    description: "Ask the asker whether they would like a person.",
    inputSchema: NO_ARGUMENTS,
  },
];

export interface LoopOutcome {
  /** Null when the model failed, or never came to an answer. */
  prose: string | null;
  /** The reads of the last round that had any: what the answer rests on. */
  lookUps: LookUp[];
  actions: Set<string>;
  modelCalls: number;
}

/** Lets the model call tools until it answers. `ticket` is the result of a ticket that code opened for this message. */
export async function runToolLoop(
  prompt: ChatMessage[],
  ticket: ToolResult | null,
  { tools, model, input }: TurnContext,
): Promise<LoopOutcome> {
  const outcome: LoopOutcome = { prose: null, lookUps: [], actions: new Set(), modelCalls: 0 };
  const messages = [...prompt];
  const offered = [...tools.available().slice(0, MAX_TOOLS), ...ACTIONS];
  let writes = 0;
  const reads: LookUp[] = [];

  async function run({ name, args }: ToolCall): Promise<ToolResult> {
    if (!offered.some((tool) => tool.name === name))
      return { success: false, error: "There is no such tool." };
    if (ACTIONS.some((action) => action.name === name)) {
      outcome.actions.add(name);
      return { success: true, note: "The system will tell the asker." };
    }
    if (args === null) return { success: false, error: "The arguments were not a JSON object." };
    if (name === "create_ticket" && ticket) return ticket;
    if (!tools.isRead(name)) {
      return ++writes > MAX_WRITES
        ? { success: false, error: "Too many changes for one message." }
        : tools.callForModel(name, args, input.content.text);
    }
    const result = await tools.callForModel(name, args, input.content.text);
    reads.push({ tool: name, args, result });
    return result;
  }

  /** Reads run together. Writes run in the order given, which is what numbers their keys. */
  function runAll(calls: ToolCall[]): Promise<ToolResult[]> {
    let lastWrite: Promise<unknown> = Promise.resolve();
    return Promise.all(
      calls.map((call) => {
        if (tools.isRead(call.name)) return run(call);
        const result = lastWrite.then(() => run(call));
        lastWrite = result;
        return result;
      }),
    );
  }

  outcome.prose = await model.use("main", async (chat, budget) => {
    while (outcome.modelCalls < MAX_MODEL_CALLS) {
      const isLastCall = ++outcome.modelCalls === MAX_MODEL_CALLS;
      const answer = await chat.chat(messages, isLastCall ? [] : offered, budget);
      if (answer.toolCalls.length === 0) return answer.text;
      if (isLastCall) break;
      const toolCalls = answer.toolCalls.slice(0, MAX_CALLS_AT_ONCE);
      const results = await runAll(toolCalls);
      if (reads.length > 0) outcome.lookUps = reads.splice(0);
      messages.push(
        { role: "assistant", content: answer.text, toolCalls },
        ...toolCalls.map(
          ({ id }, index): ChatMessage => ({
            role: "tool",
            toolCallId: id,
            content: resultForModel(results[index]),
          }),
        ),
      );
    }
    throw new ModelError(`the model came to no answer in ${MAX_MODEL_CALLS} calls`, true);
  });
  return outcome;
}
