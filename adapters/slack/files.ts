import type { webApi } from "@slack/bolt";
import { fromHtml } from "hast-util-from-html";
import { toMdast } from "hast-util-to-mdast";
import type { Root } from "mdast";
import type { Destination, SendResult } from "../../src/domain/adapter.ts";
import type { Attachment, StoredFile } from "../../src/domain/message.ts";
import { type DownloadRules, fetchFile, isPageFile } from "../common/download.ts";
import { written } from "../common/written.ts";
import { ask, toSendFailure } from "./api.ts";
import { attachmentOf, CANVAS } from "./reading/files.ts";
import type { SlackSettings } from "./settings.ts";

/** A canvas that is larger stays HTML. */
const LARGEST_CANVAS_BYTES = 300_000;

/** Slack's file hosts get the token. Its other hosts need none, and a file's address must not become a call in the bot's name. */
export function slackHosts(apiUrl: string): DownloadRules["follows"] {
  const api = new URL(apiUrl);
  return ({ origin, protocol, host }) => {
    // Another server that stands in for Slack has its files too.
    if (origin === api.origin && host !== "slack.com") return "with the token";
    if (protocol !== "https:") return null;
    if (/^files[\w.-]*\.slack\.com$/.test(host)) return "with the token";
    return /(?:^|\.)slack(?:-files|-edge)?\.com$/.test(host) ? "without it" : null;
  };
}

/** When the token may not read a file, Slack sends a page with no error: from another path, and not as a download. */
function mayBePage(attachment: Attachment, asked: URL): DownloadRules["mayBePage"] {
  return (url, { headers }) =>
    /^attachment/i.test(headers.get("content-disposition") ?? "") ||
    ((isPageFile(attachment) || attachment.mimeType === CANVAS) && url.pathname === asked.pathname);
}

/** A canvas comes as HTML, which neither staff in a chat nor a model would read well. */
function canvasAsText({ name, bytes }: StoredFile): StoredFile {
  if (bytes.length > LARGEST_CANVAS_BYTES) return { name: `${name}.html`, mimeType: "text/html", bytes };
  const { children } = toMdast(fromHtml(bytes.toString())) as Root;
  return { name: `${name}.txt`, mimeType: "text/plain", bytes: Buffer.from(written(children).text) };
}

/** From a shared channel a file arrives as only its id, which then stands in `url`. */
export async function download(
  client: webApi.WebClient,
  settings: SlackSettings,
  given: Attachment,
): Promise<StoredFile> {
  const { url: idOrUrl = "" } = given;
  const attachment = URL.canParse(idOrUrl)
    ? given
    : attachmentOf({ name: given.name, ...(await client.files.info({ file: idOrUrl })).file });
  const follows = slackHosts(settings.SLACK_API_URL);
  const url = URL.canParse(attachment.url ?? "") ? new URL(attachment.url ?? "") : null;
  // A file that is only a link to another service names that service's host.
  if (!url || follows(url) !== "with the token") throw new Error("it is not stored in Slack");
  const rules = { follows, mayBePage: mayBePage(attachment, url) };
  const file = await fetchFile(url.href, settings.SLACK_BOT_TOKEN, attachment, rules);
  return file.mimeType === CANVAS ? canvasAsText(file) : file;
}

export async function upload(
  client: webApi.WebClient,
  to: Destination,
  { name, bytes }: StoredFile,
): Promise<SendResult> {
  if (bytes.length === 0) return { outcome: "refused", reason: "it is empty" };
  // Unlike a post, an upload cannot be addressed to a person.
  const channel_id =
    "user" in to ? (await ask(() => client.conversations.open({ users: to.user })))?.channel?.id : to.channel;
  if (!channel_id) return { outcome: "refused", reason: "no direct message could be opened" };
  const file = { file: bytes, filename: name, channel_id };
  const uploading = client.filesUploadV2(
    "thread" in to && to.thread ? { ...file, thread_ts: to.thread } : file,
  );
  return uploading.then(() => ({ outcome: "sent", postId: "" }), toSendFailure);
}
