import { setTimeout as sleep } from "node:timers/promises";
import { terminalAdapter, terminalMessage } from "../../adapters/terminal/adapter.ts";
import type { Persona } from "../../adapters/terminal/persona.ts";
import type { Content } from "../domain/message.ts";
import type { Reply } from "../domain/reply.ts";
import type { Log } from "../infra/log.ts";
import { answerTo, type TurnReport } from "../pipeline/turns.ts";
import type { Config } from "./config.ts";
import { createCore } from "./core.ts";
import { requireKnownCustomer } from "./links.ts";
import type { Storage } from "./storage.ts";

const POLL_MS = 100;

export interface Exchange extends TurnReport {
  reply: Reply;
}

export type TerminalChat = (persona: Persona, thread: string, content: Content) => Promise<Exchange>;

/**
 * The whole pipeline without the queue, for one conversation at a time. A running server never takes these
 * conversations, since it has no terminal adapter; the platforms are opened here only to post to triage.
 */
export async function openTerminalChat(config: Config, storage: Storage, log: Log): Promise<TerminalChat> {
  const { db } = storage;
  const platforms = config.settings.DESKHAND_TRIAGE
    ? await Promise.all(config.platforms.map((open) => open(db, log)))
    : [];
  const adapters = [terminalAdapter, ...platforms.map(({ adapter }) => adapter)];
  const { inbox, runner, sender } = await createCore({
    settings: config.settings,
    db,
    adapters,
    wake: async () => {},
    log,
  });

  return async (persona, thread, content) => {
    if (persona.customerId !== null) await requireKnownCustomer(storage, persona.customerId);
    const accepted = await inbox.accept(terminalMessage(persona, thread, content));
    if (!accepted) throw new Error("The message was not stored.");
    for (;;) {
      await runner.drain(accepted.conversationId);
      await sender.flush(accepted.conversationId);
      const answer = await answerTo(db, accepted.messageId);
      if (answer) return { ...answer.report, reply: answer.reply };
      await sleep(POLL_MS);
    }
  };
}
