import { pageEmbedding } from "../../mcp-servers/knowledge/catch-up.ts";
import { errorText } from "../domain/text.ts";
import type { Check } from "../health/readiness.ts";
import type { Settings } from "../infra/config/settings.ts";
import type { Log } from "../infra/log.ts";
import type { Storage } from "../infra/postgres/storage.ts";
import { repeat, SECOND_MS } from "../infra/time.ts";
import type { Encoder } from "../models/encoder/encoder.ts";
import { startEncoder } from "./readers.ts";

const PAGES_PAUSE_MS = 5 * SECOND_MS;

export interface EncoderWork {
  encoder: Encoder;
  checks: Check[];
  stop(): Promise<void>;
}

/** A worker's encoder, which also embeds the pages that were synced without it. Null when it is off. */
export function startEncoderWork(settings: Settings, { db, isDemo }: Storage, log: Log): EncoderWork | null {
  const encoder = startEncoder(settings, {
    isDemo,
    readsMessages: true,
    tell: (news, isTrouble) => log[isTrouble ? "warn" : "info"](news),
  });
  if (!encoder) return null;
  const embedPages = pageEmbedding(db, encoder);
  const catchUp = async (): Promise<void> => {
    const pages = settings.OPENAI_EMBEDDING_MODEL ? 0 : await embedPages();
    if (pages > 0) log.info({ pages }, "The encoder has read the help pages");
  };
  const task = repeat(PAGES_PAUSE_MS, catchUp, (error) => {
    // The encoder has told of its own failure.
    if (encoder.isReady) log.warn({ error: errorText(error) }, "The help pages could not be embedded");
  });
  // Anyone may ask for readiness, and the cause may name a path.
  const problem = (): string | null =>
    encoder.stage === "failed" ? "not in use; see `deskhand doctor`" : null;
  return {
    encoder,
    // The demo is whole without the encoder that it turns on by itself.
    checks: settings.DESKHAND_ENCODER ? [{ name: "encoder", vital: false, problem }] : [],
    async stop() {
      await Promise.all([encoder.close(), task.stop()]);
    },
  };
}
