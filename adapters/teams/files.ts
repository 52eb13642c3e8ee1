import type { Attachment, StoredFile } from "../../src/domain/message.ts";
import { type Reply, say } from "../../src/domain/reply.ts";
import { cleanText, head } from "../../src/domain/text.ts";
import { fetchFile } from "../common/download.ts";
import { isAllowedService, type TeamsSettings } from "./settings.ts";

const EXCERPT_LENGTH = 6000;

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
export function excerptOf({ id, name, bytes }: StoredFile): Reply | null {
  if (bytes.includes(0) || bytes.subarray(0, 4).toString() === "%PDF") return null;
  const text = cleanText(bytes.toString());
  return [
    say(
      text.length > EXCERPT_LENGTH ? `${name} (\`deskhand file ${id}\` saves all of it) begins:` : `${name}:`,
    ),
    say(head(text, EXCERPT_LENGTH)),
  ];
}
