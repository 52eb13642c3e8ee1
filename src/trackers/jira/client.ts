import { z } from "zod";
import type { JiraSettings } from "../../domain/trackers.ts";
import { MINUTE_MS } from "../../infra/time.ts";
import { allPages, stampsInBatches } from "../paging.ts";
import { titleLine } from "../plain-text.ts";
import { withoutLastSlash } from "../request.ts";
import type { Changes, Issue, Tracker } from "../tracker.ts";
import { documentOf } from "./adf.ts";
import { confirmToken, get, jiraService, post } from "./api.ts";
import { commentsOn } from "./comments.ts";
import { checkFields, findIssueType } from "./project.ts";
import { idOf, jiraIdIn, keyIn } from "./references.ts";
import { stateOf } from "./states.ts";
import { readWebhook } from "./webhook.ts";

/** Atlassian puts its search's delay at seconds to minutes, and gives no bound. */
const LAG_MS = 5 * MINUTE_MS;
const MAX_BULK_FETCH = 100;

const FIELDS = ["summary", "status", "resolution"];
const NAMED = z.object({ id: z.string().regex(/^\d+$/), key: z.string() });
const ISSUE = NAMED.extend({
  fields: z.object({
    summary: z.string(),
    status: z.object({ name: z.string(), statusCategory: z.object({ key: z.string() }) }),
    resolution: z.object({ name: z.string() }).nullish(),
  }),
});
const FOUND = z.object({ issues: z.array(ISSUE), nextPageToken: z.string().nullish() });
const UPDATED = z.object({
  issues: z.array(z.object({ id: z.string(), fields: z.object({ updated: z.string() }) })),
});

function labelOf(marker: string): string {
  return `deskhand-${marker}`;
}

export function openJira(settings: JiraSettings): Tracker {
  const jira = jiraService(settings);
  const site = withoutLastSlash(settings.site);
  const project = settings.project.toUpperCase();

  function namesOf({ id, key }: z.infer<typeof NAMED>): Pick<Issue, "id" | "key" | "url"> {
    return { id: idOf(id, site), key, url: `${site}/browse/${encodeURIComponent(key)}` };
  }

  function issueOf(issue: z.infer<typeof ISSUE>): Issue {
    const { summary, status, resolution } = issue.fields;
    return {
      ...namesOf(issue),
      title: summary,
      ...stateOf(status.statusCategory.key, status.name, resolution?.name),
    };
  }

  async function readBy(idOrKey: string | null): Promise<Issue | null> {
    const issue = idOrKey && (await get(jira, `/issue/${idOrKey}?fields=${FIELDS.join(",")}`, ISSUE));
    return issue ? issueOf(issue) : null;
  }

  /** Not a search, which lags and may refuse a whole query for one deleted id. A comment moves `updated`. */
  async function stampsOf(jiraIds: string[]): Promise<Changes["changed"]> {
    const { issues } = await post(
      jira,
      "/issue/bulkfetch",
      { issueIdsOrKeys: jiraIds, fields: ["updated"] },
      UPDATED,
    );
    if (issues.length < jiraIds.length) await confirmToken(jira);
    return issues.map(({ id, fields }) => ({ id: idOf(id, site), stamp: fields.updated }));
  }

  return {
    lagMs: LAG_MS,
    recognises: (reference) => keyIn(reference, site) !== null,
    find: (reference) => readBy(keyIn(reference, site)),
    read: (id) => readBy(jiraIdIn(id, site)),
    readWebhook: (request) => readWebhook(request, settings),

    async check() {
      const account = await confirmToken(jira);
      const type = await findIssueType(jira, project, settings.issue_type);
      await checkFields(jira, project, type);
      return `${account} in the Jira project ${project}, filing as ${type.name}`;
    },

    async create({ marker, title, text }) {
      const type = await findIssueType(jira, project, settings.issue_type);
      const summary = titleLine(title);
      const fields = {
        project: { key: project },
        issuetype: { id: type.id },
        summary,
        description: documentOf(text),
        labels: [labelOf(marker)],
      };
      const made = await post(jira, "/issue", { fields }, NAMED);
      // The issue exists now, so a failure to read its status must not look like a failure to create it.
      const issue = await readBy(made.id).catch(() => null);
      return issue ?? { ...namesOf(made), title: summary, state: "open", stateName: "Open" };
    },

    async findCreated(marker) {
      // A clone has the label too. No project is named, since the issue may have been moved.
      const jql = `labels = ${JSON.stringify(labelOf(marker))} ORDER BY created ASC`;
      const [oldest] = await allPages(async (token) => {
        const search = { jql, fields: FIELDS, ...(token && { nextPageToken: token }) };
        const { issues, nextPageToken } = await post(jira, "/search/jql", search, FOUND);
        return { items: issues, next: issues.length > 0 ? null : nextPageToken };
      });
      if (oldest) return issueOf(oldest);
      await confirmToken(jira);
      return null;
    },

    async comments(id) {
      const jiraId = jiraIdIn(id, site);
      return jiraId ? commentsOn(jira, jiraId) : [];
    },

    changes(ids) {
      const jiraIds = ids.flatMap((id) => jiraIdIn(id, site) ?? []);
      return stampsInBatches(jiraIds, MAX_BULK_FETCH, stampsOf);
    },
  };
}
