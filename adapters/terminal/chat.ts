import { setTimeout as sleep } from "node:timers/promises";
import type { Content, Place, StoredFile } from "../../src/domain/message.ts";
import { type Reply, say } from "../../src/domain/reply.ts";
import type { Sql } from "../../src/infra/postgres/database.ts";
import { conversationAt } from "../../src/messaging/conversations.ts";
import { loadFile } from "../../src/messaging/files.ts";
import type { Inbox } from "../../src/messaging/inbox/inbox.ts";
import { type StoredMessage, unsaidMessagesAt } from "../../src/messaging/inbox/unsaid.ts";
import type { Sender } from "../../src/messaging/outbox/sender.ts";
import { waitingNotices } from "../../src/messaging/outbox/store.ts";
import type { TurnRunner } from "../../src/messaging/turns/runner.ts";
import { EMPTY_REPORT, endingOf, type TurnReport } from "../../src/messaging/turns/store.ts";
import { terminalMessage } from "./adapter.ts";
import type { Persona } from "./persona.ts";

const POLL_MS = 100;

export interface Exchange extends TurnReport {
  reply: Reply;
  files: StoredFile[];
}

/** With no content, it only tells what has come for this person since they last wrote. */
export type TerminalChat = (persona: Persona, thread: string, content: Content | null) => Promise<Exchange>;

export interface TerminalChatOptions {
  db: Sql;
  inbox: Inbox;
  runner: TurnRunner;
  sender: Sender;
  /** A command can tell staff, or send mail, outside its own conversation. */
  sendElsewhere(): Promise<void>;
}

/** Stores a message, runs its turn here with no queue, and waits for how it ended. */
export function terminalChat({
  db,
  inbox,
  runner,
  sender,
  sendElsewhere,
}: TerminalChatOptions): TerminalChat {
  async function runTurn({ conversationId, messageId }: StoredMessage): Promise<Exchange> {
    // What staff have written since the last message is shown first.
    const earlier = (await waitingNotices(db, conversationId)).flat();
    for (;;) {
      await runner.drain(conversationId);
      await sender.flush(conversationId);
      const ending = await endingOf(db, messageId);
      if (ending) {
        await sendElsewhere();
        const silence = [say(`(No answer from the bot: ${ending.reason ?? "done"}.)`)];
        const files = await Promise.all((ending.report?.fileIds ?? []).map((id) => loadFile(db, id)));
        return {
          ...EMPTY_REPORT,
          ...ending.report,
          files: files.filter((file) => file !== null),
          reply: [...earlier, ...(ending.reply ?? silence)],
        };
      }
      await sleep(POLL_MS);
    }
  }

  async function takeNotices(place: Place): Promise<Exchange> {
    const conversation = await conversationAt(db, place);
    const reply = conversation ? (await waitingNotices(db, conversation.id)).flat() : [];
    if (conversation) await sender.flush(conversation.id);
    return { ...EMPTY_REPORT, files: [], reply };
  }

  return async (persona, thread, content) => {
    const message = terminalMessage(persona, thread, content ?? { text: "" });
    const exchanges: Exchange[] = [];
    // No worker serves a terminal, so a procedure that a lead has woken goes on only now.
    for (const unsaid of await unsaidMessagesAt(db, message.place)) exchanges.push(await runTurn(unsaid));
    if (content) {
      const accepted = await inbox.accept(message, { atOnce: true });
      if (!accepted) throw new Error("The message was not stored.");
      exchanges.push(await runTurn(accepted));
    }
    const last = exchanges.pop() ?? (await takeNotices(message.place));
    return { ...last, reply: [...exchanges, last].flatMap(({ reply }) => reply) };
  };
}
