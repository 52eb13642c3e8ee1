import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { Intake, Transcripts } from "../../src/domain/adapter.ts";
import { ACTIONS, conversationKey, type Place } from "../../src/domain/message.ts";
import { address } from "../../src/domain/people.ts";
import { type Entry, WEB } from "../../src/domain/web.ts";
import { SECOND_MS } from "../../src/infra/time.ts";
import { forPage } from "./render.ts";

const POLL_MS = 400;
/** A stream then ends and is opened again, so that a token is checked again and no proxy tires of it. */
const STREAM_MS = 45 * SECOND_MS;

const messageSchema = z
  .object({
    id: z.string().regex(/^[\w-]{1,64}$/),
    text: z.string().default(""),
    press: z.object({ action: z.enum(ACTIONS), id: z.string().max(100) }).optional(),
  })
  .refine(({ text, press }) => text.trim() || press);

function placeOf(visitor: string): Place {
  return { platform: WEB, channel: visitor, kind: "direct", thread: null };
}

/** False when the body is no message. Its id is the page's own, so one that is sent again is stored once. */
export async function acceptFrom(visitor: string, body: unknown, intake: Intake): Promise<boolean> {
  const { data } = messageSchema.safeParse(body);
  if (!data) return false;
  const { id, text, press } = data;
  await intake.accept({
    key: address(WEB, `${visitor}/${id}`),
    sender: address(WEB, visitor),
    place: placeOf(visitor),
    content: { text, ...(press && { press }) },
    sentAt: new Date(),
    addressee: "bot",
    startsThread: false,
  });
  return true;
}

function withoutWorkings({ reason: _reason, trace: _trace, ...entry }: Entry): Entry {
  return entry;
}

/** Sends the conversation, and again whenever it changes. It asks the database, so any web process can serve it. */
export async function streamTo(
  response: ServerResponse,
  visitor: string,
  transcripts: Transcripts,
  { withTraces }: { withTraces: boolean },
): Promise<void> {
  const key = conversationKey(placeOf(visitor));
  response.writeHead(200, { "content-type": "text/event-stream", "x-accel-buffering": "no" });
  let sent: string | undefined;
  try {
    for (const end = Date.now() + STREAM_MS; Date.now() < end && !response.destroyed; await sleep(POLL_MS)) {
      const version = await transcripts.versionOf(key);
      if (version === sent) continue;
      const entries = await transcripts.entriesOf(key);
      response.write(
        `data: ${JSON.stringify((withTraces ? entries : entries.map(withoutWorkings)).map(forPage))}\n\n`,
      );
      sent = version;
    }
  } finally {
    response.end();
  }
}
