import { z } from "zod";
import type { Finding } from "../domain/adapter.ts";
import { errorText } from "../domain/text.ts";
import type { ToolDescription } from "../domain/tools.ts";
import {
  type Budget,
  type ChatMessage,
  type ChatModel,
  ModelError,
  type Notice,
} from "../models/chat-model.ts";

const SYSTEM: ChatMessage = {
  role: "system",
  content: "You are a support assistant. Look things up with your tools, and answer briefly.",
};
/** As long as a turn's passages and history together, so that a context that is too small shows. */
const PASSAGES = JSON.stringify({
  success: true,
  data: Array.from({ length: 52 }, (_, week) => ({
    title: `Opening hours in week ${week + 1}`,
    text: "The desk is open from nine to five on weekdays, and is closed at the weekend.",
  })),
});

export interface Trial {
  model: ChatModel;
  /** The most that anyone is offered. None for a model that is only asked for JSON. */
  tools: ToolDescription[];
  /** What a turn gets. */
  limitMs: number;
}

/** No tool is run: the result is made up here. */
async function callInTwoSteps({ model, tools }: Trial, budget: Budget): Promise<void> {
  const asked: ChatMessage[] = [
    SYSTEM,
    { role: "user", content: "Call search_help to find our opening hours." },
  ];
  const { text, toolCalls, providerFields } = await model.chat(asked, tools, budget);
  if (!toolCalls.some(({ name, args }) => args && tools.some((tool) => tool.name === name)))
    throw new ModelError(
      "it called no tool when asked to. Choose a model with tool calls, and turn them on in its server",
    );
  const results = toolCalls.map(
    ({ id }, at): ChatMessage => ({ role: "tool", toolCallId: id, content: at === 0 ? PASSAGES : "{}" }),
  );
  const second = await model.chat(
    [...asked, { role: "assistant", content: text, toolCalls, providerFields }, ...results],
    tools,
    budget,
  );
  if (!second.text && second.toolCalls.length === 0)
    throw new ModelError("it said nothing after a tool's result");
}

async function askForJson({ model }: Trial, budget: Budget): Promise<void> {
  const asked: ChatMessage[] = [
    SYSTEM,
    { role: "user", content: "Is this urgent? 'The site is down for everyone.'" },
  ];
  await model.extract(asked, z.object({ urgent: z.boolean() }), budget);
}

/** Makes the kinds of call that a turn makes, which spends some thousands of tokens. */
export async function tryModel(trial: Trial): Promise<Finding[]> {
  const { model, tools, limitMs } = trial;
  const what = `model ${model.name}`;
  const notices = new Map<string, Notice>();
  const attempt = (call: typeof askForJson): Promise<string | null> =>
    call(trial, {
      deadline: Date.now() + limitMs,
      spend() {},
      note: (notice) => notices.set(notice.text, notice),
    }).then(() => null, errorText);

  const calls = tools.length > 0 ? [{ what, problem: await attempt(callInTwoSteps) }] : [];
  const findings = [...calls, { what: `${what}, structured answers`, problem: await attempt(askForJson) }];
  // The list of models is no proof either way, but may explain a failure.
  const hint = findings.some(({ problem }) => problem) ? await model.check() : null;
  return [
    ...findings,
    ...(hint && !findings.some(({ problem }) => problem?.includes(hint))
      ? [{ what: `${what}, its server`, problem: hint }]
      : []),
    ...[...notices.values()].map(({ text, isLoss }) =>
      isLoss ? { what: `${what}, its requests`, problem: text } : { what: `${what}: ${text}`, problem: null },
    ),
  ];
}
