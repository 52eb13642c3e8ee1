import { setTimeout as sleep } from "node:timers/promises";
import type { Content, StoredFile } from "../../src/domain/message.ts";
import { type Reply, say } from "../../src/domain/reply.ts";
import type { Sql } from "../../src/infra/postgres/database.ts";
import { loadFile } from "../../src/messaging/files.ts";
import type { Inbox } from "../../src/messaging/inbox/inbox.ts";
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

export type TerminalChat = (persona: Persona, thread: string, content: Content) => Promise<Exchange>;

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
  return async (persona, thread, content) => {
    const accepted = await inbox.accept(terminalMessage(persona, thread, content), { atOnce: true });
    if (!accepted) throw new Error("The message was not stored.");
    const { conversationId, messageId } = accepted;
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
  };
}
