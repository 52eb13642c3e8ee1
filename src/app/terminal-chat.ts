import { terminalAdapter } from "../../adapters/terminal/adapter.ts";
import { type TerminalChat, terminalChat } from "../../adapters/terminal/chat.ts";
import { pageEmbedding } from "../../mcp-servers/knowledge/catch-up.ts";
import { requireKnownCustomer } from "../customers/known.ts";
import { TERMINAL } from "../domain/adapter.ts";
import type { Log } from "../infra/log.ts";
import type { Storage } from "../infra/postgres/storage.ts";
import type { Wake } from "../infra/queue.ts";
import type { Encoder } from "../models/encoder/encoder.ts";
import { waitForPlugins } from "../tools/plugins/waiting.ts";
import { type Config, openPlatforms } from "./config.ts";
import { createCore } from "./core.ts";

/**
 * The whole pipeline without the queue, for one conversation at a time. A running server never takes these
 * conversations, since it has no terminal adapter; the platforms are opened here only to post to triage.
 */
export async function openTerminalChat(
  config: Config,
  storage: Storage,
  log: Log,
  encoder: Encoder | null = null,
  tell: (notice: string) => void = () => {},
): Promise<TerminalChat & { close(): Promise<void> }> {
  const { db } = storage;
  // The sample pages are few, and no sync is run for them.
  if (storage.isDemo && encoder?.stage === "ready" && !config.settings.OPENAI_EMBEDDING_MODEL)
    await pageEmbedding(db, encoder)();
  const platforms =
    config.settings.DESKHAND_TRIAGE || config.policy.tickets.cards || config.policy.routing.length > 0
      ? await openPlatforms(config, db, log)
      : [];
  const adapters = [terminalAdapter, ...platforms.map(({ adapter }) => adapter)];
  const woken: string[] = [];
  const wake: Wake = async (kind, id) => {
    if (kind === "post") woken.push(id);
  };
  const { inbox, runner, sender, senderTo, desk, gateway } = await createCore({
    config,
    db,
    adapters,
    wake,
    log,
    encoder,
  });
  await waitForPlugins(gateway.plugins, tell);
  // It leaves alone what is for another terminal, which shows it when its user next writes.
  const others = new Map([...desk.adapters].filter(([platform]) => platform !== TERMINAL));
  const elsewhere = senderTo(others);
  const sendElsewhere = async (): Promise<void> => {
    for (const id of woken.splice(0)) await elsewhere.drain(id);
  };
  const chat = terminalChat({ db, inbox, runner, sender, sendElsewhere });

  const asKnownPerson: TerminalChat = async (persona, thread, content) => {
    if (persona.customerId !== null) await requireKnownCustomer(storage, persona.customerId);
    return chat(persona, thread, content);
  };
  return Object.assign(asKnownPerson, { close: () => gateway.close() });
}
