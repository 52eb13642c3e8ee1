import { type Act, findAct } from "../../../src/domain/acts.ts";
import { pluginOf, type ToolDescription, type ToolResult } from "../../../src/domain/tools.ts";
import {
  type Budget,
  type ChatMessage,
  type ChatModel,
  ModelError,
  type OnWords,
  type ToolCall,
} from "../../../src/models/chat-model.ts";
import type { LookUp } from "../findings.ts";
import { procedureActOfCall } from "../procedures/for-model.ts";
import type { TurnContext } from "../state.ts";
import { resultForModel } from "./prompts.ts";
import { actOfCall, isActTool } from "./tools.ts";

const MAX_MODEL_CALLS = 6;
const MAX_CALLS_AT_ONCE = 8;
const MAX_WRITES = 5;
const OPEN_A_TICKET = ["create_ticket", "record_suggestion"];
const NO_SUCH_TOOL: ToolResult = {
  success: false,
  error: "There is no such tool, or it takes other arguments.",
};
const ACT_NOTED: ToolResult = { success: true, note: "The system will do that, and tell the asker." };

export interface LoopOptions {
  offered: ToolDescription[];
  /** The message asks for words as well, so a call that only acts does not end the turn. */
  needsWords: boolean;
  /** For a ticket that the model opens. */
  topic: string | undefined;
  /** The ticket that gets the message, in place of any that the model opens. */
  ticketInHand: number | null;
  /** Asked before each call, for whoever is to hear its words as they come. */
  listener(loop: ToolLoop): Promise<OnWords | undefined>;
}

/** One turn's exchange with the model. What it has read and done is still here if it then fails. */
export class ToolLoop {
  readonly acts: Act[] = [];
  /** Every read, and those of the last round that had any, which are what the answer rests on. */
  readonly reads: LookUp[] = [];
  lastReads: LookUp[] = [];
  modelCalls = 0;
  private writes = 0;
  private readonly messages: ChatMessage[];
  private readonly options: LoopOptions;
  private readonly turn: TurnContext;

  constructor(prompt: ChatMessage[], options: LoopOptions, turn: TurnContext) {
    this.messages = [...prompt];
    this.options = options;
    this.turn = turn;
  }

  /** Whether the turn has an act, a write or a proposal, which code will tell of. */
  async hasActed(): Promise<boolean> {
    const { tools } = this.turn;
    return this.acts.length > 0 || tools.awaitsGoAhead || (await tools.writes()).length > 0;
  }

  /** Lets the model call tools until it has answered or acted, and returns its words. */
  async run(chat: ChatModel, budget: Budget): Promise<string> {
    while (this.modelCalls < MAX_MODEL_CALLS) {
      const isLastCall = ++this.modelCalls === MAX_MODEL_CALLS;
      const { offered, listener } = this.options;
      const answer = await chat.chat(this.messages, isLastCall ? [] : offered, budget, await listener(this));
      const text = answer.text.trim();
      const toolCalls = answer.toolCalls.slice(0, MAX_CALLS_AT_ONCE);
      if (toolCalls.length === 0) return text;
      if (isLastCall) break;
      if (!toolCalls.some((call) => this.isReadable(call)))
        throw new ModelError("the model's act is unknown or unreadable", true);

      const readsBefore = this.reads.length;
      const results = await this.runAll(toolCalls);
      if (this.reads.length > readsBefore) this.lastReads = this.reads.slice(readsBefore);
      this.messages.push(
        { role: "assistant", content: text, toolCalls, providerFields: answer.providerFields },
        ...toolCalls.map(
          ({ id }, at): ChatMessage => ({
            role: "tool",
            toolCallId: id,
            content: resultForModel(results[at]),
          }),
        ),
      );
      // Code reports acts and built-in writes itself, so the model need not hear how they went.
      const isReported = ({ name }: ToolCall, at: number): boolean =>
        results[at]?.success === true && !this.turn.tools.isRead(name) && !pluginOf(name);
      const owesWords =
        this.options.needsWords &&
        !findAct(this.acts, "procedure") &&
        !text &&
        toolCalls.some(({ name }) => !isActTool(name));
      if (toolCalls.every(isReported) && !owesWords) return text;
    }
    throw new ModelError(`the model came to no answer in ${MAX_MODEL_CALLS} calls`, true);
  }

  /** Asks for the answer once more, with no tools. */
  async mend(answer: string, request: string, chat: ChatModel, budget: Budget): Promise<string> {
    this.modelCalls++;
    const asked: ChatMessage[] = [
      { role: "assistant", content: answer },
      { role: "user", content: request },
    ];
    return (await chat.chat([...this.messages, ...asked], [], budget)).text.trim();
  }

  private isReadable({ name, args }: Pick<ToolCall, "name" | "args">): boolean {
    if (procedureActOfCall(name, args, this.turn)) return true;
    return isActTool(name)
      ? actOfCall(name, args, "") !== null
      : args !== null && this.turn.tools.exists(name);
  }

  private async runOne({ name, args }: ToolCall): Promise<ToolResult> {
    const { tools, input } = this.turn;
    const { text } = input.content;
    if (!this.isReadable({ name, args })) return NO_SUCH_TOOL;
    const { topic, ticketInHand } = this.options;
    const act =
      ticketInHand !== null && OPEN_A_TICKET.includes(name)
        ? actOfCall("add_to_ticket", { ticket_id: ticketInHand }, text)
        : (actOfCall(name, args, text) ?? procedureActOfCall(name, args, this.turn));
    if (act) this.acts.push(act);
    if (act || args === null) return ACT_NOTED;
    if (!tools.available().some((tool) => tool.name === name)) return NO_SUCH_TOOL;
    if (tools.isRead(name)) {
      const result = await tools.callForModel(name, args, text);
      this.reads.push({ tool: name, args, result });
      return result;
    }
    if (++this.writes > MAX_WRITES) return { success: false, error: "Too many changes for one message." };
    return tools.callForModel(name, name === "create_ticket" && topic ? { ...args, topic } : args, text);
  }

  /** Reads run together. Writes run in the order given, which is what numbers their keys. */
  private runAll(calls: ToolCall[]): Promise<ToolResult[]> {
    let lastWrite: Promise<unknown> = Promise.resolve();
    return Promise.all(
      calls.map((call) => {
        if (this.turn.tools.isRead(call.name)) return this.runOne(call);
        const result = lastWrite.then(() => this.runOne(call));
        lastWrite = result;
        return result;
      }),
    );
  }
}
