import type { Attachment, StoredFile } from "../../src/domain/message.ts";
import { type Reply, say } from "../../src/domain/reply.ts";
import { cleanText, head } from "../../src/domain/text.ts";
import { fetchFile } from "../common/download.ts";
import { isAllowedService, type TeamsSettings } from "./settings.ts";

export const EXCERPT_LENGTH = 6000;

/** A pasted image is at the connector and needs our token. A shared file has a signed SharePoint link, and must not get it. */
export async function download(
  attachment: Attachment,
  settings: TeamsSettings,
  token: () => Promise<string | null>,
): Promise<StoredFile> {
  const { url = "" } = attachment;
  if (isAllowedService(url, settings)) return fetchFile(url, await token(), attachment);
  const isSharePoint =
    settings.TEAMS_AUTH !== "off" &&
    url.startsWith("https://") &&
    URL.canParse(url) &&
    new URL(url).hostname.endsWith(".sharepoint.com");
  if (!isSharePoint) throw new Error("it is not stored in Teams");
  return fetchFile(url, null, attachment);
}

/** Null for a file that is not text. */
export function excerptOf({ id, name, bytes }: StoredFile): { reply: Reply; isWhole: boolean } | null {
  if (bytes.includes(0) || bytes.subarray(0, 4).toString() === "%PDF") return null;
  const text = cleanText(bytes.toString());
  const isWhole = text.length <= EXCERPT_LENGTH;
  const heading = isWhole ? `${name}:` : `${name} (\`deskhand file ${id}\` saves all of it) begins:`;
  return { reply: [say(heading), say(head(text, EXCERPT_LENGTH))], isWhole };
}
