import type { Attachment } from "../../../src/domain/message.ts";
import { type Carried, paragraph, unread } from "../../common/written.ts";
import { type Fields, fieldsOf, listOf, stringOf } from "./fields.ts";
import type { Parts } from "./parts.ts";
import { linkTo } from "./text.ts";

export const CANVAS = "application/vnd.slack-docs";

/** Where the bytes of a file object are. From a shared channel it has only its id, which then stands in `url`. */
export function attachmentOf(file: Fields): Attachment {
  const mimeType = stringOf(file.mimetype) || undefined;
  const title = stringOf(file.title) || stringOf(file.name) || "a file";
  const csv = stringOf(file.list_csv_download_url);
  if (csv) return { name: `${title}.csv`, mimeType: "text/csv", url: csv };
  return {
    name: mimeType === CANVAS ? title : stringOf(file.name) || title,
    mimeType,
    // For a PDF, `url_private` leads to a viewer on another host.
    url: stringOf(file.url_private_download ?? file.url_private ?? file.id) || undefined,
  };
}

/** The words that Slack shows of a file: an email, a clip's transcript, or the start of a snippet. */
function previewOf(file: Fields, name: string): Carried[] {
  const preview = (kind: Carried["kind"], from: string, words: unknown, hasMore: unknown): Carried[] => {
    const text = stringOf(words).trim();
    return text ? [{ kind, from, body: [paragraph(hasMore ? `${text} …` : text)] }] : [];
  };
  if (file.mode === "email") {
    const mail = [file.subject, file.plain_text].map(stringOf).join("\n");
    return preview("forward", stringOf(listOf(file.from)[0]?.original), mail, false);
  }
  const { content, has_more } = fieldsOf(fieldsOf(file.transcription).preview);
  if (content) return preview("clip", name, content, has_more);
  return preview("snippet", name, file.preview, file.preview_is_truncated || Number(file.lines_more) > 0);
}

export function readFile(file: Fields): Partial<Parts> {
  if (file.mode === "tombstone" || file.mode === "hidden_by_limit")
    return { own: [unread("a file that Slack no longer shows")] };
  const attachment = attachmentOf(file);
  const elsewhere = file.is_external ? stringOf(file.external_url ?? file.url_private) : "";
  if (elsewhere) return { own: [{ type: "paragraph", children: [linkTo(elsewhere, attachment.name)] }] };
  return { files: [attachment], carried: previewOf(file, attachment.name) };
}
