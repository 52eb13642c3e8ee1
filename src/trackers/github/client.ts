import { z } from "zod";
import type { GitHubSettings } from "../../domain/trackers.ts";
import { HOUR_MS, MINUTE_MS } from "../../infra/time.ts";
import { allPages, withoutRepeats } from "../paging.ts";
import { vendorTime } from "../rate-limits.ts";
import { send } from "../request.ts";
import type { Issue, Tracker } from "../tracker.ts";
import { bodyOf, get, gitHubService, nextLink } from "./api.ts";
import { changesOf } from "./changes.ts";
import { fieldsOf, type GitHubIssue, hasMarker, ISSUE, issueOf } from "./issues.ts";
import { idOf, numberIn, placeOf } from "./references.ts";
import { allowedRepository, findRepository, isGone, issuesUrl, repositoryToFileIn } from "./repository.ts";
import { readWebhook } from "./webhook.ts";

/** GitHub ends a request after ten seconds, and its lists come from replicas that are seldom more than seconds behind. */
const LAG_MS = MINUTE_MS;

const ACCOUNT = z.object({ id: z.number(), login: z.string() });
const COMMENTS = z.array(
  z.object({
    id: z.number(),
    body: z.string().nullish(),
    user: z.object({ login: z.string(), type: z.string() }).nullable(),
  }),
);

export function openGitHub(settings: GitHubSettings): Tracker {
  const github = gitHubService(settings);

  async function findAccount(): Promise<z.infer<typeof ACCOUNT>> {
    return bodyOf(github, ACCOUNT, await get(github, `${github.url}/user`));
  }

  async function fetchIssue(id: string): Promise<GitHubIssue | null> {
    const place = placeOf(id);
    if (!place) return null;
    const answer = await get(github, `${issuesUrl(github, place.repositoryId)}/${place.number}`);
    if (await isGone(github, settings.repository, place.repositoryId, answer)) return null;
    const issue = bodyOf(github, ISSUE, answer);
    return issue.pull_request ? null : issue;
  }

  /** A transferred issue keeps its id, under the key and address of its new home. */
  async function read(id: string): Promise<Issue | null> {
    const issue = await fetchIssue(id);
    return issue && issueOf(id, issue);
  }

  return {
    lagMs: LAG_MS,
    read,
    recognises: (reference) => numberIn(reference, settings) !== null,
    changes: (ids, cursor) => changesOf(github, settings.repository, ids, cursor),
    readWebhook: (request) => readWebhook(request, settings.webhook_secret),

    async check() {
      const { login } = await findAccount();
      const { id, full_name } = await repositoryToFileIn(github, settings);
      // A token may see a repository and not its issues.
      bodyOf(github, z.array(ISSUE), await get(github, `${issuesUrl(github, id)}?per_page=1`));
      return `${login} in the GitHub repository ${full_name}`;
    },

    async create(newIssue) {
      const { id, full_name } = await repositoryToFileIn(github, settings);
      const answer = await send(github, `${github.url}/repos/${full_name}/issues`, fieldsOf(newIssue));
      const issue = bodyOf(github, ISSUE, answer);
      return issueOf(idOf({ repositoryId: id, number: issue.number }), issue);
    },

    async findCreated(marker, since) {
      const account = await findAccount();
      const { id } = await findRepository(github, settings.repository);
      const query = new URLSearchParams({
        creator: account.login,
        state: "all",
        sort: "created",
        direction: "desc",
        per_page: "100",
      });
      const issues = await allPages(async (link) => {
        const answer = await get(github, link ?? `${issuesUrl(github, id)}?${query}`);
        const items = bodyOf(github, z.array(ISSUE), answer);
        // `since` is by our clock, so only how long ago it was is taken from it.
        const earliest = vendorTime(answer) - (Date.now() - since.getTime()) - HOUR_MS;
        const isFarEnough = items.some(({ created_at }) => Date.parse(created_at) < earliest);
        return { items, next: isFarEnough ? null : nextLink(answer) };
      });
      const oldest = issues.findLast((issue) => hasMarker(issue, marker, account.id));
      return oldest ? issueOf(idOf({ repositoryId: id, number: oldest.number }), oldest) : null;
    },

    async find(reference) {
      const number = numberIn(reference, settings);
      if (number === null) return null;
      const { id } = await allowedRepository(github, settings);
      return read(idOf({ repositoryId: id, number }));
    },

    async comments(id) {
      // Only the issue knows where its comments are after a transfer.
      const issue = await fetchIssue(id);
      if (!issue?.comments) return [];
      const comments = await allPages(async (link) => {
        const answer = await get(github, link ?? `${issue.comments_url}?per_page=100`);
        return { items: bodyOf(github, COMMENTS, answer), next: nextLink(answer) };
      });
      return withoutRepeats(comments).map(({ id, body, user }) => ({
        id: String(id),
        author: user?.login ?? "ghost",
        text: body ?? "",
        isByBot: user?.type === "Bot",
      }));
    },
  };
}
