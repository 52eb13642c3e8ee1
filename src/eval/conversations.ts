import { randomUUID } from "node:crypto";
import type { Exchange, TerminalChat } from "../../adapters/terminal/chat.ts";
import { parsePersona } from "../../adapters/terminal/persona.ts";
import { SetupError } from "../domain/errors.ts";
import { replyAsText } from "../domain/reply.ts";
import type { ConversationCase } from "./cases.ts";
import type { ConversationResult } from "./scores.ts";

type Expectation = ConversationCase["conversation"][number]["expect"];

function faultsIn(
  { reply, intents, acts = [], sources, tickets, escalation }: Exchange,
  expected: Expectation,
): string[] {
  const said = replyAsText(reply).toLowerCase();
  return [
    ...(expected.intents ?? [])
      .filter((intent) => !intents.includes(intent))
      .map((intent) => `not taken for ${intent}`),
    ...(expected.acts ?? []).filter((act) => !acts.includes(act)).map((act) => `not read as ${act}`),
    ...(expected.includes ?? [])
      .filter((words) => !said.includes(words.toLowerCase()))
      .map((words) => `does not say “${words}”`),
    ...(expected.excludes ?? [])
      .filter((words) => said.includes(words.toLowerCase()))
      .map((words) => `says “${words}”`),
    ...(expected.sources ?? [])
      .filter((page) => !sources.some((source) => source.includes(page)))
      .map((page) => `does not cite ${page}`),
    ...(expected.tickets !== undefined && expected.tickets !== tickets.length
      ? [`opened ${tickets.length} tickets, not ${expected.tickets}`]
      : []),
    ...(expected.escalates !== undefined && expected.escalates !== (escalation !== null)
      ? [expected.escalates ? "does not escalate" : "escalates"]
      : []),
  ];
}

export async function playConversation(
  chat: TerminalChat,
  { as, conversation, line }: ConversationCase & { line: number },
): Promise<ConversationResult> {
  try {
    const thread = randomUUID();
    const faults: string[] = [];
    const replies: string[] = [];
    for (const [index, step] of conversation.entries()) {
      const exchange = await chat(parsePersona(step.as ?? as), thread, { text: step.text });
      replies.push(replyAsText(exchange.reply));
      faults.push(...faultsIn(exchange, step.expect).map((fault) => `reply ${index + 1} ${fault}`));
    }
    return { line, text: conversation[0]?.text ?? "", passed: faults.length === 0, faults, replies };
  } catch (error) {
    throw error instanceof SetupError ? new SetupError(`Line ${line}: ${error.message}`) : error;
  }
}
