import { z } from "zod";
import type { Intake } from "../../src/domain/adapter.ts";
import { ACTIONS } from "../../src/domain/message.ts";
import { address } from "../../src/domain/people.ts";
import { WEB, webChatOf } from "../../src/domain/web.ts";
import { sha256 } from "../../src/infra/hashing.ts";
import type { Database } from "../../src/infra/postgres/database.ts";
import { attachUploads } from "../../src/messaging/uploads.ts";
import { isGuest } from "./visitors.ts";

export const messageSchema = z
  .object({
    /** The page's own, so a message that is sent again is stored once. */
    id: z.string().regex(/^[\w-]{1,64}$/),
    text: z.string().default(""),
    press: z.object({ action: z.enum(ACTIONS), id: z.string().max(100) }).optional(),
    /** The ids of uploads. */
    files: z.array(z.string()).default([]),
  })
  .refine(({ text, press, files }) => text.trim() || press || files.length > 0);

/** Two bytes of a hash: few visitors at one time share them, and they are too few to give an address away. */
export function networkOf(ip: string): string {
  return sha256(ip).toString("hex", 0, 2);
}

/** Throws `Refused` for files that are not the visitor's to send. */
export async function acceptFrom(
  { db, inbox }: { db: Database; inbox: Intake },
  visitor: string,
  { id, text, press, files: uploads }: z.infer<typeof messageSchema>,
  ip: string,
): Promise<void> {
  const message = { key: address(WEB, `${visitor}/${id}`), sender: address(WEB, visitor) };
  const files = await attachUploads(db, message, uploads);
  await inbox.accept({
    ...message,
    place: webChatOf(visitor),
    content: { text, ...(press && { press }), ...(files.length > 0 && { files }) },
    sentAt: new Date(),
    addressee: "bot",
    startsThread: false,
    ...(isGuest(visitor) && { network: networkOf(ip) }),
  });
}
