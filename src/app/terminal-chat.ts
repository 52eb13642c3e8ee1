import { setTimeout as sleep } from "node:timers/promises";
import { terminalAdapter, terminalMessage } from "../../adapters/terminal/adapter.ts";
import type { Persona } from "../../adapters/terminal/persona.ts";
import { TERMINAL } from "../domain/adapter.ts";
import type { Content, StoredFile } from "../domain/message.ts";
import { type Reply, say } from "../domain/reply.ts";
import type { Log } from "../infra/log.ts";
import type { Wake } from "../infra/queue.ts";
import { loadFile } from "../messaging/files.ts";
import { waitingNotices } from "../messaging/outbox/store.ts";
import { EMPTY_REPORT, endingOf, type TurnReport } from "../messaging/turns/store.ts";
import { type Config, openPlatforms } from "./config.ts";
import { createCore } from "./core.ts";
import type { Storage } from "./storage.ts";
import { requireKnownCustomer } from "./storage.ts";

const POLL_MS = 100;

export interface Exchange extends TurnReport {
  reply: Reply;
  files: StoredFile[];
}

export type TerminalChat = (persona: Persona, thread: string, content: Content) => Promise<Exchange>;

/**
 * The whole pipeline without the queue, for one conversation at a time. A running server never takes these
 * conversations, since it has no terminal adapter; the platforms are opened here only to post to triage.
 */
export async function openTerminalChat(config: Config, storage: Storage, log: Log): Promise<TerminalChat> {
  const { db } = storage;
  const platforms =
    config.settings.DESKHAND_TRIAGE || config.policy.tickets.cards || config.policy.routing.length > 0
      ? await openPlatforms(config, db, log)
      : [];
  const adapters = [terminalAdapter, ...platforms.map(({ adapter }) => adapter)];
  const woken: string[] = [];
  const wake: Wake = async (kind, id) => {
    if (kind === "post") woken.push(id);
  };
  const { inbox, runner, sender, senderTo, desk } = await createCore({ config, db, adapters, wake, log });
  // It leaves alone what is for another terminal, which shows it when its user next writes.
  const others = new Map([...desk.adapters].filter(([platform]) => platform !== TERMINAL));
  const elsewhere = senderTo(others);

  return async (persona, thread, content) => {
    if (persona.customerId !== null) await requireKnownCustomer(storage, persona.customerId);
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
        // A command can tell staff, or send mail, outside its own conversation.
        for (const id of woken.splice(0)) await elsewhere.drain(id);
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
