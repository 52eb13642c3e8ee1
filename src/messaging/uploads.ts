import { createHash } from "node:crypto";
import { Refused } from "../domain/errors.ts";
import { safeFileName } from "../domain/file-names.ts";
import { imageType, MAX_FILE_BYTES, MOST_FILES, sizeInWords, TOO_MANY_FILES } from "../domain/files.ts";
import type { Attachment } from "../domain/message.ts";
import type { Address } from "../domain/people.ts";
import type { Database, Sql, Transaction } from "../infra/postgres/database.ts";
import { lockKey, maybeOne, one, transaction } from "../infra/postgres/database.ts";
import { maskFile } from "./file-masking.ts";
import { isFileId } from "./files.ts";

// Files from a browser. One belongs to its uploader until a message, a reply or a note takes it.

/** What may wait unsent. One person has room for two full messages. */
export const ROOM_OF_ONE = { files: 10 * MOST_FILES, bytes: 2 * MOST_FILES * MAX_FILE_BYTES };
/** Anyone can be a new guest, so they also share one limit, of which those at one network address may use a tenth. */
export const ROOM_OF_NETWORK = { files: 200, bytes: 100_000_000 };
export const ROOM_OF_GUESTS = { files: 2000, bytes: 1_000_000_000 };

/** In SQL, of a file. It is given a message's key before that message is stored, which may then fail. */
const IS_UNSENT = `turn_id is null and not is_note and ticket_id is null
  and not exists (select from inbox where key = files.message_key)`;

const GONE = "An attached file is no longer here. Remove it, and attach it again.";

export type Uploader = { id: Address; isGuest: false } | { id: Address; isGuest: true; network: string };

export interface NewUpload {
  name: string;
  bytes: Buffer;
  /** The sender's own. It tells a file that is attached a second time from a second try at attaching it. */
  key: string;
}

export interface StoredUpload {
  id: string;
  name: string;
  bytes: number;
}

/** A browser only guesses the type from the name, so the bytes decide. */
function typeOf(bytes: Buffer): string {
  if (bytes.subarray(0, 5).toString() === "%PDF-") return "application/pdf";
  return imageType(bytes) ?? (bytes.includes(0) ? "application/octet-stream" : "text/plain");
}

/** Throws `Refused` if one more file of this size would be too much. */
async function requireRoom(sql: Sql, uploader: Uploader, bytes: number): Promise<void> {
  const fits = async (room: typeof ROOM_OF_ONE, whose: string, ...values: string[]): Promise<boolean> => {
    const held = await one<typeof room>(
      sql,
      `select count(*)::int as files, coalesce(sum(octet_length(bytes)), 0)::float as bytes
       from files where ${whose} and ${IS_UNSENT}`,
      values,
    );
    return held.files < room.files && held.bytes + bytes <= room.bytes;
  };
  if (!(await fits(ROOM_OF_ONE, "uploaded_by = $1", uploader.id)))
    throw new Refused(
      `Your unsent files are at the limit of ${ROOM_OF_ONE.files} files or ${sizeInWords(ROOM_OF_ONE.bytes)}. Send or remove some first.`,
    );
  if (!uploader.isGuest) return;
  if (!(await fits(ROOM_OF_NETWORK, "guest_network = $1", uploader.network)))
    throw new Refused(
      `Unsent files from your network are at the limit of ${ROOM_OF_NETWORK.files} files or ${sizeInWords(ROOM_OF_NETWORK.bytes)}. You can still send a message.`,
    );
  if (!(await fits(ROOM_OF_GUESTS, "guest_network is not null")))
    throw new Refused("There is no room for more files just now. You can still send a message.");
}

/** Masks a file's secrets and stores it. A second try at the same upload is answered with the first. */
export async function storeUpload(
  db: Database,
  uploader: Uploader,
  upload: NewUpload,
): Promise<StoredUpload> {
  const name = safeFileName(upload.name);
  const bytes = await maskFile(upload.bytes);
  const key = createHash("sha256")
    .update(JSON.stringify([upload.key, name]))
    .update(bytes)
    .digest("hex");
  return transaction(db, async (tx) => {
    // Uploads that share a limit are counted one at a time.
    await lockKey(tx, `uploads of ${uploader.isGuest ? "guests" : uploader.id}`);
    const earlier = await maybeOne<{ id: string }>(
      tx,
      "update files set uploaded_at = now() where uploaded_by = $1 and upload_key = $2 returning id",
      [uploader.id, key],
    );
    if (earlier) return { id: earlier.id, name, bytes: bytes.length };
    await requireRoom(tx, uploader, bytes.length);
    const { id } = await one<{ id: string }>(
      tx,
      `insert into files (position, name, mime_type, bytes, uploaded_by, uploaded_at, guest_network, upload_key)
       values (0, $1, $2, $3, $4, now(), $5, $6) returning id`,
      [name, typeOf(bytes), bytes, uploader.id, uploader.isGuest ? uploader.network : null, key],
    );
    return { id, name, bytes: bytes.length };
  });
}

/** One that has been sent, or is someone else's, stays. */
export async function discardUpload(sql: Sql, uploader: Address, id: string): Promise<void> {
  if (!isFileId(id)) return;
  await sql.query(`delete from files where id = $1 and uploaded_by = $2 and ${IS_UNSENT}`, [id, uploader]);
}

function checked(ids: string[]): string[] {
  const distinct = [...new Set(ids)];
  if (distinct.length > MOST_FILES) throw new Refused(TOO_MANY_FILES);
  if (!distinct.every(isFileId)) throw new Refused(GONE);
  return distinct;
}

export interface TicketUploads {
  uploader: Address;
  ids: string[];
  ticketId: number;
  /** A note's files are for staff alone, and last as long as the ticket. A reply's last as long as its posts. */
  isNote: boolean;
}

/**
 * Gives a writer's uploads to a reply or a note. Call it in the command's transaction, with the ticket locked, and pass
 * the result to `ReplyCommands.send`, or keep its ids in the note's event for `linksOfFiles`.
 * Throws `Refused`.
 */
export async function takeUploads(
  tx: Transaction,
  { uploader, ids, ticketId, isNote }: TicketUploads,
): Promise<{ id: string; name: string }[]> {
  const taken: { id: string; name: string }[] = [];
  for (const id of checked(ids)) {
    const file = await maybeOne<{ id: string; name: string }>(
      tx,
      `update files set ticket_id = $3, is_note = $4, upload_key = null, uploaded_at = now()
       where id = $1 and uploaded_by = $2 and ${IS_UNSENT} returning id, name`,
      [id, uploader, ticketId, isNote],
    );
    if (!file) throw new Refused(GONE);
    taken.push(file);
  }
  return taken;
}

/**
 * Gives a visitor's uploads to the message with this key, and returns its `content.files`. Call it just before the
 * inbox accepts the message. It is safe to call again for a message that is sent again. Throws `Refused`.
 */
export async function attachUploads(
  db: Database,
  { key, sender }: { key: string; sender: Address },
  ids: string[],
): Promise<Attachment[]> {
  const wanted = checked(ids);
  if (wanted.length === 0) return [];
  return transaction(db, async (tx) => {
    const { rows } = await tx.query<Attachment>(
      `with taken as (
         update files set message_key = $3, upload_key = null, uploaded_at = now()
         where id = any($1) and uploaded_by = $2
           and (message_key = $3 or ${IS_UNSENT} and not exists (select from inbox where key = $3))
         returning id, name, mime_type
       ) select id::text as "uploadId", name, mime_type as "mimeType" from taken order by array_position($1, id)`,
      [wanted, sender, key],
    );
    if (rows.length < wanted.length) throw new Refused(GONE);
    return rows;
  });
}
