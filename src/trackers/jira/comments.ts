import { z } from "zod";
import { allPages, withoutRepeats } from "../paging.ts";
import type { Service } from "../request.ts";
import type { IssueComment } from "../tracker.ts";
import { textOf } from "./adf.ts";
import { get, nextStart } from "./api.ts";

const PAGE = z.object({
  total: z.number(),
  comments: z.array(
    z.object({
      id: z.string(),
      author: z.object({ displayName: z.string().optional(), accountType: z.string().optional() }).nullish(),
      body: z.unknown().optional(),
    }),
  ),
});

export async function commentsOn(jira: Service, jiraId: string): Promise<IssueComment[]> {
  const comments = await allPages(async (start) => {
    const path = `/issue/${jiraId}/comment?startAt=${start ?? 0}&maxResults=100&orderBy=created`;
    const { comments, total } = (await get(jira, path, PAGE)) ?? { comments: [], total: 0 };
    return { items: comments, next: nextStart(start, comments.length, total) };
  });
  return withoutRepeats(comments).map(({ id, author, body }) => ({
    id,
    author: author?.displayName ?? "Anonymous",
    text: textOf(body),
    isByBot: author?.accountType === "app",
  }));
}
