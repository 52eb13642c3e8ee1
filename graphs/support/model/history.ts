import type { Address } from "../../../src/domain/people.ts";
import type { TranscriptEntry } from "../../../src/domain/transcript.ts";
import type { ChatMessage } from "../../../src/models/chat-model.ts";
import type { Memory } from "../memory.ts";
import type { TurnContext } from "../state.ts";

/** Without this, a model would answer the earlier message a second time. */
const UNSENT_ANSWER = "(This has been answered, but the answer has not reached them yet.)";

async function nameOf(sender: Address, { people }: Memory, turn: TurnContext): Promise<string> {
  const { person } = turn.input.caller;
  if (sender === person.id) return person.name;
  const name = people[sender]?.name;
  if (name) return name;
  // A name is not worth failing a turn for.
  const staff = await turn.staffMember(sender).catch(() => null);
  return staff ? `${staff.name} (support team)` : "Someone else";
}

/** The history as a model is shown it. In a private chat, messages need no name. */
export async function historyMessages(
  history: TranscriptEntry[],
  memory: Memory,
  turn: TurnContext,
): Promise<ChatMessage[]> {
  const isPrivate = turn.input.caller.audience.kind === "private";
  const senders = new Set(isPrivate ? [] : history.map(({ sender }) => sender));
  const names = new Map<Address | null, string>();
  for (const sender of senders) if (sender) names.set(sender, await nameOf(sender, memory, turn));

  return history.map(({ kind, sender, text }): ChatMessage => {
    if (kind === "answer") return { role: "assistant", content: text };
    if (kind === "unsent answer") return { role: "assistant", content: UNSENT_ANSWER };
    // Not the model's own words, or it would take staff's promises for its own.
    if (kind === "notice") return { role: "user", content: `[From the support team]\n${text}` };
    return { role: "user", content: isPrivate ? text : `${names.get(sender)}: ${text}` };
  });
}
