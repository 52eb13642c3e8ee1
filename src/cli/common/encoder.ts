import type { Encoder } from "../../models/encoder/encoder.ts";
import type { Context } from "./context.ts";
import { printNotice } from "./output.ts";

const HUB_PATIENCE_MS = 2000;

/** Waits for the encoder, however long it takes to fetch. Null when it is off. */
export async function awaitedEncoder({ config, storage, atEnd }: Context): Promise<Encoder | null> {
  const { startEncoder } = await import("../../app/readers.ts");
  const encoder = startEncoder(config.settings, {
    isDemo: storage.isDemo,
    readsMessages: false,
    tell: printNotice,
  });
  if (encoder) atEnd(() => encoder.close());
  await encoder?.settled();
  return encoder;
}

/** Waits the few seconds that a prepared encoder takes to load, but for no download and no learning. */
export async function encoderIfPrepared(
  { config, storage, atEnd }: Context,
  readsMessages: boolean,
): Promise<Encoder | null> {
  const { startEncoder } = await import("../../app/readers.ts");
  const tell = (news: string, isTrouble: boolean): void => {
    if (isTrouble) printNotice(news);
  };
  const encoder = startEncoder(config.settings, { isDemo: storage.isDemo, readsMessages, tell });
  if (!encoder) return null;
  atEnd(() => encoder.close());
  await encoder.settledOrSlow(HUB_PATIENCE_MS);
  if (encoder.stage !== "ready" && encoder.stage !== "failed")
    printNotice(
      "The encoder is not ready, so the bot goes by words for now. It needs a few minutes of `deskhand start`, once.",
    );
  return encoder;
}
