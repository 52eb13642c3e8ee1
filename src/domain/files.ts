// The rules for attachments, which the server and the pages share.

export const MAX_FILE_BYTES = 10_000_000;
export const MOST_FILES = 10;
export const TOO_MANY_FILES = `A message can have at most ${MOST_FILES} files.`;

/** An attachment. `url` is null when it cannot be fetched, and `problem` then says why. */
export interface FileLink {
  name: string;
  bytes: number | null;
  url: string | null;
  /** Its bytes are those of a picture that a browser can show. */
  isImage: boolean;
  problem: string | null;
}

/** Says why a file of this size cannot be attached, if it cannot. */
export function sizeProblem(bytes: number): string | null {
  if (bytes === 0) return "That file is empty.";
  return bytes > MAX_FILE_BYTES ? `That file is over the limit of ${sizeInWords(MAX_FILE_BYTES)}.` : null;
}

export function sizeInWords(bytes: number): string {
  if (bytes < 1000) return bytes === 1 ? "1 byte" : `${bytes} bytes`;
  const kilobytes = Math.round(bytes / 1000);
  return kilobytes < 1000 ? `${kilobytes} KB` : `${Number((bytes / 1_000_000).toFixed(1))} MB`;
}

/** `imageType` reads no more than this many bytes. */
export const SIGNATURE_BYTES = 12;

/** By a file's first bytes, since a name or a stated type can say anything. SVG is left out, because it can hold scripts. */
export function imageType(bytes: Uint8Array): string | null {
  const start = String.fromCharCode(...bytes.subarray(0, SIGNATURE_BYTES));
  if (start.startsWith("\x89PNG")) return "image/png";
  if (start.startsWith("\xff\xd8\xff")) return "image/jpeg";
  if (start.startsWith("GIF87a") || start.startsWith("GIF89a")) return "image/gif";
  return start.startsWith("RIFF") && start.endsWith("WEBP") ? "image/webp" : null;
}
