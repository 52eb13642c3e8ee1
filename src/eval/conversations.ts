import { randomUUID } from "node:crypto";
import type { Exchange, TerminalChat } from "../../adapters/terminal/chat.ts";
import { parsePersona } from "../../adapters/terminal/persona.ts";
import { type Button, buttonsIn, replyAsText } from "../domain/reply.ts";
import type { Call } from "../tools/procedure-calls.ts";
import type { Backstage } from "./backstage.ts";
import type { ConversationCase } from "./cases.ts";
import { faultsInReply, faultsInWrites, isLabelled, listButtons } from "./expectations.ts";
import type { ConversationResult } from "./scores.ts";

type Step = ConversationCase["conversation"][number];

/** One conversation as it goes, with the buttons that each of its people has been shown. */
class Play {
  private readonly chat: TerminalChat;
  private readonly backstage: Backstage | undefined;
  private readonly thread = randomUUID();
  private readonly buttons = new Map<string, Button[]>();

  constructor(chat: TerminalChat, backstage: Backstage | undefined) {
    this.chat = chat;
    this.backstage = backstage;
  }

  /** What this person is told, or why the step cannot be taken. */
  async take(step: Step, who: string): Promise<Exchange | string> {
    const exchange = await this.exchangeFor(step, who);
    if (typeof exchange !== "string")
      this.buttons.set(who, [...(this.buttons.get(who) ?? []), ...buttonsIn(exchange.reply)]);
    return exchange;
  }

  private async exchangeFor({ text = "", press, lead }: Step, who: string): Promise<Exchange | string> {
    const { chat, thread } = this;
    const persona = parsePersona(who);
    if (press) {
      const shown = this.buttons.get(who) ?? [];
      const button = shown.findLast((one) => isLabelled(one, press));
      if (!button) return `there is no button “${press}” (${listButtons(shown)})`;
      return chat(persona, thread, { text, press: button.press });
    }
    if (!lead) return chat(persona, thread, { text });
    const id = await this.backstage?.waitingApproval();
    if (!id) return "nothing waits for a lead";
    await chat(parsePersona("lead"), randomUUID(), { text: `${lead} ${id}` });
    return chat(persona, thread, null);
  }
}

/** Without `backstage`, nothing waits for a lead and no write is seen. */
export async function playConversation(
  chat: TerminalChat,
  { name, as, conversation, line }: ConversationCase & { line: number },
  backstage?: Backstage,
): Promise<ConversationResult> {
  const play = new Play(chat, backstage);
  const faults: string[] = [];
  const replies: string[] = [];
  const writes: Call[] = [];
  for (const [index, step] of conversation.entries()) {
    const exchange = await play.take(step, step.as ?? as);
    if (typeof exchange === "string") {
      faults.push(`step ${index + 1} cannot be taken: ${exchange}`);
      break;
    }
    const calls = (await backstage?.takeCalls()) ?? { writes: [], unexpected: [] };
    const found = [...faultsInReply(exchange, step.expect), ...faultsInWrites(calls, step.expect)];
    faults.push(...found.map((fault) => `reply ${index + 1} ${fault}`));
    replies.push(replyAsText(exchange.reply));
    writes.push(...calls.writes);
  }
  return {
    line,
    name,
    text: conversation[0]?.text ?? "",
    passed: faults.length === 0,
    faults,
    replies,
    writes,
  };
}
