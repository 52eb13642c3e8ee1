import type { EncoderUse } from "../../app/readers.ts";
import type { Encoder } from "../../models/encoder/encoder.ts";
import type { Context } from "./context.ts";
import { printNotice } from "./output.ts";

const HUB_PATIENCE_MS = 2000;

/** It is closed when the command ends. Null when it is off. */
async function startForCommand(
  { config, storage, atEnd }: Context,
  use: Omit<EncoderUse, "isDemo">,
): Promise<Encoder | null> {
  const { startEncoder } = await import("../../app/readers.ts");
  const encoder = startEncoder(config.settings, { ...use, isDemo: storage.isDemo });
  if (encoder) atEnd(() => encoder.close());
  return encoder;
}

/** Waits for the encoder, however long it takes to fetch. */
export async function awaitedEncoder(context: Context): Promise<Encoder | null> {
  const encoder = await startForCommand(context, { readsMessages: false, tell: printNotice });
  await encoder?.settled();
  return encoder;
}

/** Waits the few seconds that a prepared encoder takes to load, but for no download and no learning. */
export async function encoderIfPrepared(context: Context, readsMessages: boolean): Promise<Encoder | null> {
  const tell = (news: string, isTrouble: boolean): void => {
    if (isTrouble) printNotice(news);
  };
  const encoder = await startForCommand(context, { readsMessages, tell });
  if (!encoder) return null;
  await encoder.settledOrSlow(HUB_PATIENCE_MS);
  if (encoder.stage !== "ready" && encoder.stage !== "failed")
    printNotice(
      "The encoder is not ready, so the bot goes by words for now. It needs a few minutes of `deskhand start`, once.",
    );
  return encoder;
}
