import { z } from "zod";
import type { Intake } from "../../src/domain/adapter.ts";
import { ACTIONS, type Place } from "../../src/domain/message.ts";
import { address } from "../../src/domain/people.ts";
import { WEB } from "../../src/domain/web.ts";
import { sha256 } from "../../src/infra/hashing.ts";
import { isGuest } from "./visitors.ts";

const messageSchema = z
  .object({
    id: z.string().regex(/^[\w-]{1,64}$/),
    text: z.string().default(""),
    press: z.object({ action: z.enum(ACTIONS), id: z.string().max(100) }).optional(),
  })
  .refine(({ text, press }) => text.trim() || press);

export function placeOf(visitor: string): Place {
  return { platform: WEB, channel: visitor, kind: "direct", thread: null };
}

/** Two bytes of a hash: few visitors at one time share them, and they are too few to give an address away. */
function networkOf(ip: string): string {
  return sha256(ip).toString("hex", 0, 2);
}

/** False when the body is no message. Its id is the page's own, so one that is sent again is stored once. */
export async function acceptFrom(
  visitor: string,
  body: unknown,
  intake: Intake,
  ip: string,
): Promise<boolean> {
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
    ...(isGuest(visitor) && { network: networkOf(ip) }),
  });
  return true;
}
