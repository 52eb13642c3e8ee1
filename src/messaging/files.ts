import type { Adapter } from "../domain/adapter.ts";
import { MOST_FILES } from "../domain/files.ts";
import type { Attachment, Content, StoredFile } from "../domain/message.ts";
import { cleanText, errorText } from "../domain/text.ts";
import { maybeOne, one, type Sql } from "../infra/postgres/database.ts";
import { maskFile } from "./file-masking.ts";

const STORED_FILE = `id, name, mime_type as "mimeType", bytes`;

/** The turn that a file belongs to, and is deleted with. */
interface FileOwner {
  turnId: string;
  conversationId: string;
}

export interface KeptFile {
  id: string;
  name: string;
  /** Why it could not be fetched. */
  problem: string | null;
}

async function masked(file: StoredFile): Promise<StoredFile> {
  return { ...file, bytes: await maskFile(file.bytes) };
}

/** An upload was masked when it was stored, and only changes hands. */
function adoptUpload(
  sql: Sql,
  { turnId, conversationId }: FileOwner,
  uploadId: string,
  position: number,
): Promise<StoredFile | null> {
  return maybeOne<StoredFile>(
    sql,
    `update files set turn_id = $2, conversation_id = $3, position = $4 where id = $1 returning ${STORED_FILE}`,
    [uploadId, turnId, conversationId, position],
  );
}

async function fetchFile(
  adapter: Adapter,
  attachment: Attachment,
  position: number,
): Promise<StoredFile | string> {
  if (position >= MOST_FILES) return `only the first ${MOST_FILES} files of a message are fetched`;
  if (attachment.uploadId) return "it has been removed";
  if (!adapter.download) return "this platform's files cannot be fetched";
  return adapter.download(attachment).then(masked).catch(errorText);
}

/** Fetches a message's files while their links still work. One that cannot be fetched is recorded with the reason. */
export async function keepFiles(
  sql: Sql,
  adapter: Adapter,
  { turnId, conversationId, content }: FileOwner & { content: Content },
): Promise<StoredFile[]> {
  const kept = (content.files ?? []).map(async (attachment, position) => {
    const { uploadId } = attachment;
    const uploaded = uploadId && (await adoptUpload(sql, { turnId, conversationId }, uploadId, position));
    if (uploaded) return uploaded;
    const fetched = await fetchFile(adapter, attachment, position);
    const file = typeof fetched === "string" ? null : fetched;
    await sql.query(
      `insert into files (turn_id, position, conversation_id, name, mime_type, bytes, problem)
       values ($1, $2, $3, $4, $5, $6, $7) on conflict (turn_id, position) do nothing`,
      [
        turnId,
        position,
        conversationId,
        cleanText(file?.name ?? attachment.name),
        file?.mimeType,
        file?.bytes,
        file ? null : fetched,
      ],
    );
    return file ?? [];
  });
  return (await Promise.all(kept)).flat();
}

/** A message's attachments have the positions 0, 1, 2… The bot's own files are told apart by having -1, -2, -3… */
function ownFilePosition(index: number): number {
  return -(index + 1);
}

/** Stores a file that the bot made in this turn, and returns its id. It is never passed on to a card. */
export async function storeOwnFile(
  sql: Sql,
  { turnId, conversationId }: FileOwner,
  index: number,
  file: StoredFile,
): Promise<string> {
  const { id } = await one<{ id: string }>(
    sql,
    `insert into files (turn_id, position, conversation_id, name, mime_type, bytes, passed_on)
     values ($1, $2, $3, $4, $5, $6, true) returning id`,
    [turnId, ownFilePosition(index), conversationId, file.name, file.mimeType, file.bytes],
  );
  return id;
}

/** The conversation's files that have not been passed on, or only one turn's. They then count as passed on. */
export async function takeFiles(
  sql: Sql,
  conversationId: string,
  turnId: string | null = null,
): Promise<KeptFile[]> {
  const { rows } = await sql.query<KeptFile>(
    `with taken as (
       update files set passed_on = true
       where conversation_id = $1 and not passed_on and ($2::uuid is null or turn_id = $2) returning id, name, problem
     ) select * from taken order by id`,
    [conversationId, turnId],
  );
  return rows;
}

export function isFileId(id: string): boolean {
  return /^[1-9]\d{0,17}$/.test(id);
}

export function loadFile(sql: Sql, id: string): Promise<StoredFile | null> {
  return maybeOne<StoredFile>(sql, `select ${STORED_FILE} from files where id = $1 and bytes is not null`, [
    id,
  ]);
}
