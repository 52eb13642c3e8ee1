import type { Attachment, StoredFile } from "../../src/domain/message.ts";
import { bodyWithin } from "../../src/infra/response-body.ts";
import { SECOND_MS } from "../../src/infra/time.ts";

const MAX_FILE_BYTES = 10_000_000;
const TOO_LARGE = "it is over the limit of 10 MB";

/** The caller has checked the host. Redirects are refused, since they would lead past that check. */
export async function fetchFile(
  url: string,
  token: string | null,
  { name, mimeType }: Attachment,
): Promise<StoredFile> {
  const response = await fetch(url, {
    headers: token ? { authorization: `Bearer ${token}` } : {},
    redirect: "manual",
    signal: AbortSignal.timeout(20 * SECOND_MS),
  });
  if (!response.ok || Number(response.headers.get("content-length")) > MAX_FILE_BYTES) {
    await response.body?.cancel();
    throw new Error(response.ok ? TOO_LARGE : `the platform answered ${response.status}`);
  }
  const bytes = await bodyWithin(MAX_FILE_BYTES, response);
  if (!bytes) throw new Error(TOO_LARGE);
  return { name, bytes, mimeType: imageType(bytes) ?? mimeType ?? "application/octet-stream" };
}

/** Platforms often say only "an image". */
function imageType(bytes: Buffer): string | undefined {
  const start = bytes.subarray(0, 4).toString("latin1");
  if (start === "\x89PNG") return "image/png";
  if (start === "GIF8") return "image/gif";
  return start.startsWith("\xff\xd8\xff") ? "image/jpeg" : undefined;
}
