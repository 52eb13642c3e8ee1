import type { webApi } from "@slack/bolt";
import type { Destination, SendResult } from "../../src/domain/adapter.ts";
import type { Attachment, StoredFile } from "../../src/domain/message.ts";
import { fetchFile } from "../common/download.ts";
import { ask, toSendFailure } from "./api.ts";
import type { SlackSettings } from "./settings.ts";

/** From a shared channel a file arrives as only its id, which then stands in `url`. */
export async function download(
  client: webApi.WebClient,
  settings: SlackSettings,
  attachment: Attachment,
): Promise<StoredFile> {
  const { url: given = "" } = attachment;
  const info = URL.canParse(given) ? undefined : (await client.files.info({ file: given })).file;
  const url = new URL(info?.url_private ?? given);
  // Our token goes with the request, and a file that is only a link to another service names that service's host.
  const isSlacks =
    (url.protocol === "https:" && url.hostname === "files.slack.com") ||
    url.origin === new URL(settings.SLACK_API_URL).origin;
  if (!isSlacks) throw new Error("it is not stored in Slack");
  return fetchFile(url.href, settings.SLACK_BOT_TOKEN, {
    name: info?.name ?? attachment.name,
    mimeType: info?.mimetype ?? attachment.mimeType,
  });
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
