import { randomUUID } from "node:crypto";
import type { Post } from "../../domain/post.ts";
import { buttonsIn, replyAsText } from "../../domain/reply.ts";
import { sha256 } from "../../infra/hashing.ts";

/** Text of this length is one post on every platform. */
const ONE_PAGE_LENGTH = 2000;

/** A short answer that reports nothing done and asks for no press. Another wording of it would tell the asker nothing new. */
function isPlainAnswer({ body, ifTakenOver, conditionalLines = [], fileId }: Post): boolean {
  const reportsNothing = ifTakenOver?.length === 0 && conditionalLines.length === 0;
  return (
    reportsNothing && !fileId && buttonsIn(body).length === 0 && replyAsText(body).length <= ONE_PAGE_LENGTH
  );
}

/**
 * The id by which a post is found again on its platform. Work that is done a second time, after a restore, gives the
 * same post the same marker. A post with anything new in it, such as another ticket's number, gets another.
 */
export function markerFor(post: Post, traceId: string | null): string {
  const { kind, to, underPostId, fileId, body, conditionalLines = [] } = post;
  // Their receivers drop a second one with the same id, even if it was meant.
  if (traceId === null || kind === "event" || kind === "mail") return randomUUID();
  const place = "user" in to ? [to.platform, to.user] : [to.platform, to.channel, to.thread];
  const words = isPlainAnswer(post) ? [] : [body, conditionalLines.map(({ ifSent }) => ifSent)];
  return sha256(JSON.stringify([traceId, kind, place, underPostId, fileId, words])).toString("hex", 0, 16);
}
