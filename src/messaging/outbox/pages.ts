import type { Adapter } from "../../domain/adapter.ts";
import type { StoredFile } from "../../domain/message.ts";
import { type Reply, replyAsText, say } from "../../domain/reply.ts";
import { truncate } from "../../domain/text.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { loadFile } from "../files.ts";
import type { LeasedPost } from "./scheduling.ts";

const EXCERPT_LENGTH = 500;

/** What one call to the platform sends. */
export type Page = { words: Reply } | { file: StoredFile };

function inWords(adapter: Adapter, body: Reply): Page[] {
  return adapter.paginate(body).map((words) => ({ words }));
}

/** The start of a long text, and then all of it as a file. If that cannot be uploaded, all of it in posts. */
function withTextAttached(adapter: Adapter, { id, uploadProblem }: LeasedPost, body: Reply): Page[] {
  const excerpt = body.map((part) =>
    part.type === "text" || part.type === "markdown" ? say(truncate(part.text, EXCERPT_LENGTH)) : part,
  );
  const opening = inWords(adapter, [...excerpt, say("That is only its start. All of it follows.")]);
  if (uploadProblem === null) {
    const bytes = Buffer.from(replyAsText(body));
    return [...opening, { file: { name: `message-${id}.txt`, mimeType: "text/plain", bytes } }];
  }
  const withoutMentions = body.filter(({ type }) => type !== "mentions");
  const apology = say(`I couldn't attach it as a file (${uploadProblem}), so here it is:`);
  return [...opening, ...inWords(adapter, [apology, ...withoutMentions])];
}

/** Splits a post into pages. Those that have been sent come out the same in every later attempt. */
export async function pagesOf(sql: Sql, adapter: Adapter, post: LeasedPost, body: Reply): Promise<Page[]> {
  const { kind, fileId, uploadProblem } = post;
  const file = fileId !== null && adapter.sendFile ? await loadFile(sql, fileId) : null;
  if (file) {
    if (uploadProblem === null) return [{ file }];
    const notice = `I have ${file.name}, but couldn't post it here (${uploadProblem}). “deskhand file ${fileId}” saves it.`;
    return inWords(adapter, [say(notice)]);
  }
  // A card is rewritten in place, and so must stay one post.
  if (kind === "card" || kind === "update") return [{ words: adapter.paginate(body).flat() }];
  const pages = inWords(adapter, body);
  const attaches = pages.length > 1 && post.attachesLongText && adapter.uploadsWholeFiles;
  return attaches ? withTextAttached(adapter, post, body) : pages;
}
