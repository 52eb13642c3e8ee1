import { z } from "zod";
import { sha256 } from "../../infra/hashing.ts";
import { MINUTE_MS } from "../../infra/time.ts";
import { allPages } from "../paging.ts";
import { vendorTime } from "../rate-limits.ts";
import type { Service } from "../request.ts";
import type { Changes } from "../tracker.ts";
import { bodyOf, get, nextLink } from "./api.ts";
import { type GitHubIssue, ISSUE, issueOf } from "./issues.ts";
import { idOf, placeOf } from "./references.ts";
import { isGone, issuesUrl } from "./repository.ts";

// GitHub's REST API cannot be asked for issues by id, so we list what was updated since the cursor: a time by its clock.

/** A list may show a change some time after it was made. */
const OVERLAP_MS = 5 * MINUTE_MS;
/** After a long downtime in a busy repository, reading our own issues costs less than listing on. */
const MAX_LISTED = 1000;

/** `updated_at` goes by the second, and two changes may fall in one. */
function stampOf(id: string, issue: GitHubIssue): string {
  const seen = JSON.stringify([issueOf(id, issue), issue.comments]);
  return `${issue.updated_at}/${sha256(seen).toString("hex").slice(0, 12)}`;
}

/** `since` is NaN when there is no cursor. */
async function changesInRepository(
  github: Service,
  configured: string,
  repositoryId: number,
  ids: string[],
  since: number,
): Promise<{ changed: Changes["changed"]; listedAt: number }> {
  // Newest first: an issue that changes while we page then pushes the others back, and none slips past.
  const query = new URLSearchParams({ state: "all", sort: "updated", direction: "desc", per_page: "100" });
  if (since) query.set("since", new Date(since).toISOString().replace(/\.\d+/, ""));
  const unseen = new Set(ids);
  let listedAt = 0;
  let listed = 0;
  const changed = await allPages(async (link) => {
    const answer = await get(github, link ?? `${issuesUrl(github, repositoryId)}?${query}`);
    listedAt ||= vendorTime(answer);
    if (await isGone(github, configured, repositoryId, answer)) return { items: [], next: null };
    const issues = bodyOf(github, z.array(ISSUE), answer);
    listed += issues.length;
    const items = issues.flatMap((issue) => {
      const id = idOf({ repositoryId, number: issue.number });
      return unseen.delete(id) ? [{ id, stamp: stampOf(id, issue) }] : [];
    });
    return { items, next: unseen.size > 0 && listed < MAX_LISTED ? nextLink(answer) : null };
  });
  const unsure = !since || listed >= MAX_LISTED ? [...unseen] : [];
  return { changed: [...changed, ...unsure.map((id) => ({ id, stamp: `unlisted/${listedAt}` }))], listedAt };
}

/** Ids may be of a repository that the settings named earlier, so each repository is listed. */
export async function changesOf(
  github: Service,
  configured: string,
  ids: string[],
  cursor: string | null,
): Promise<Changes> {
  const since = Date.parse(cursor ?? "") - OVERLAP_MS;
  const changed: Changes["changed"] = [];
  let startedAt = 0;
  for (const repositoryId of new Set(ids.flatMap((id) => placeOf(id)?.repositoryId ?? []))) {
    const inside = ids.filter((id) => placeOf(id)?.repositoryId === repositoryId);
    const found = await changesInRepository(github, configured, repositoryId, inside, since);
    changed.push(...found.changed);
    startedAt ||= found.listedAt;
  }
  return { changed, cursor: startedAt ? new Date(startedAt).toISOString() : (cursor ?? "none") };
}
