import { randomUUID } from "node:crypto";
import { documentWith, effectsIn, isDocument, textIn } from "./adf.ts";
import { fakeTracker, hmac, reply, unknownKey } from "./tracker.ts";

const EMAIL = "deskhand@acme.example";
const TOKEN = "fake-jira-token";
const CREDENTIALS = `Basic ${Buffer.from(`${EMAIL}:${TOKEN}`).toString("base64")}`;
/** A scoped token's calls come through Atlassian's gateway, under the site's id. */
const API = /^(?:\/ex\/jira\/[\w-]+)?\/rest\/api\/3(\/.*)$/;
const ISSUE_TYPES = ["Epic", "Story", "Task", "Sub-task", "Spike", "Bug"].map((name, index) => ({
  id: String(10_001 + index),
  name,
  subtask: name === "Sub-task",
}));
const STATES = {
  open: { status: "To Do", category: "new", resolution: null },
  in_progress: { status: "In Progress", category: "indeterminate", resolution: null },
  done: { status: "Done", category: "done", resolution: "Done" },
  cancelled: { status: "Done", category: "done", resolution: "Won't Do" },
};
const NO_ISSUE = "Issue does not exist or you do not have permission to see it.";

function failed(status, message, headers = {}) {
  return reply(status, { errorMessages: [message], errors: {} }, headers);
}

function badField(field, message) {
  return reply(400, { errorMessages: [], errors: { [field]: message } });
}

function timeOf(ms) {
  return new Date(ms).toISOString().replace("Z", "+0000");
}

/** It has the fields that were asked for, and no others. */
function issueJson(issue, wanted = []) {
  const { status, category, resolution } = { ...STATES[issue.state], ...issue.workflow };
  const all = {
    summary: issue.title,
    status: { name: status, statusCategory: { key: category } },
    resolution: resolution && { name: resolution },
    updated: timeOf(issue.updatedAt),
  };
  if (wanted.length === 0) return { id: issue.jiraId };
  return {
    id: issue.jiraId,
    key: issue.key,
    fields: Object.fromEntries(wanted.map((name) => [name, all[name]])),
  };
}

function commentJson({ id, text, document = documentWith(text), author, isBot, createdAt }) {
  const account = {
    accountId: `id-of-${author}`,
    displayName: author,
    accountType: isBot ? "app" : "atlassian",
  };
  return { id, author: account, body: document, created: timeOf(createdAt), jsdPublic: true };
}

function jira({ fake, insert, change }) {
  const addressOf = (key) => ({ key, url: `${fake.url}/browse/${key}` });

  function pageOf(name, items, query) {
    const startAt = Number(query.get("startAt"));
    const maxResults = Math.min(Number(query.get("maxResults") ?? 50), fake.pageSize);
    return reply(200, {
      startAt,
      maxResults,
      total: items.length,
      [name]: items.slice(startAt, startAt + maxResults),
    });
  }

  function problemWith(fields) {
    const offScreen = unknownKey(
      fields,
      fake.screen.map(({ fieldId }) => fieldId),
    );
    if (offScreen)
      return badField(
        offScreen,
        `Field '${offScreen}' cannot be set. It is not on the appropriate screen, or unknown.`,
      );
    const missing = fake.screen.find(
      ({ fieldId, required, hasDefaultValue }) => required && !hasDefaultValue && !fields[fieldId],
    );
    if (missing) return badField(missing.fieldId, `${missing.name} is required.`);
    if (fields.project.key !== "ENG") return badField("project", "valid project is required");
    if (!ISSUE_TYPES.some(({ id, subtask }) => id === fields.issuetype.id && !subtask))
      return badField("issuetype", "Specify a valid issue type");
    if (fields.summary.length > 255 || /[\r\n]/.test(fields.summary))
      return badField("summary", "The summary must be one line of at most 255 characters.");
    if (!isDocument(fields.description))
      return badField("description", "Operation value must be an Atlassian Document");
    if (JSON.stringify(fields.description).length > 32_767)
      return badField("description", "CONTENT_LIMIT_EXCEEDED");
    if (fields.labels?.some((label) => /\s/.test(label)))
      return badField("labels", "A label can't contain spaces.");
    return null;
  }

  function create(body) {
    if (unknownKey(body, ["fields"]) || !body.fields) return failed(400, "Invalid request payload.");
    const problem = problemWith(body.fields);
    if (problem) return problem;
    const { summary, description, labels } = body.fields;
    const issue = insert({ title: summary, text: textIn(description), description, labels, isByApi: true });
    return reply(201, {
      id: issue.jiraId,
      key: issue.key,
      self: `${fake.url}/rest/api/3/issue/${issue.jiraId}`,
    });
  }

  function search(body, visible) {
    if (unknownKey(body, ["jql", "fields", "maxResults", "nextPageToken"]))
      return failed(400, "Invalid request payload.");
    const [, label, order] = /^labels = "([^"]+)"( ORDER BY created ASC)?$/.exec(body.jql) ?? [];
    if (!label) return failed(400, "Error in the JQL Query.");
    const found = visible.filter((issue) => !issue.isUnlisted && issue.labels?.includes(label));
    const start = Number(body.nextPageToken?.replace("page-", "") ?? 0);
    const end = start + fake.pageSize;
    const issues = (order ? found : found.toReversed())
      .slice(start, end)
      .map((issue) => issueJson(issue, body.fields));
    return reply(200, {
      issues,
      isLast: end >= found.length,
      ...(end < found.length && { nextPageToken: `page-${end}` }),
    });
  }

  function bulkFetch(body, visible) {
    if (unknownKey(body, ["issueIdsOrKeys", "fields"])) return failed(400, "Invalid request payload.");
    const ids = body.issueIdsOrKeys ?? [];
    if (ids.length === 0 || ids.length > 100)
      return failed(400, "Between 1 and 100 issues may be asked for.");
    const issues = visible
      .filter(({ jiraId }) => ids.includes(jiraId))
      .map((issue) => issueJson(issue, body.fields));
    return reply(200, { issues, issueErrors: [] });
  }

  function get(route, query, isKnown, visible) {
    if (route === "/myself")
      return isKnown
        ? reply(200, { accountId: "id-of-deskhand", displayName: "Deskhand" })
        : reply(401, "Client must be authenticated.");
    const [, project, typeId] = /^\/issue\/createmeta\/(\w+)\/issuetypes(?:\/(\d+))?$/.exec(route) ?? [];
    if (project && (project !== "ENG" || !isKnown))
      return failed(404, `No project could be found with key '${project}'.`);
    if (project)
      return typeId ? pageOf("fields", fake.screen, query) : pageOf("issueTypes", ISSUE_TYPES, query);
    const [, name, wantsComments] = /^\/issue\/([\w-]+)(\/comment)?$/.exec(route) ?? [];
    const issue =
      name && visible.find(({ jiraId, key, formerKey }) => [jiraId, key, formerKey].includes(name));
    if (!issue) return failed(404, NO_ISSUE);
    if (wantsComments) return pageOf("comments", issue.comments.map(commentJson), query);
    return reply(200, issueJson(issue, query.get("fields")?.split(",")));
  }

  return {
    policy: { kind: "jira", token: TOKEN, site: fake.url, email: EMAIL, project: "ENG", issue_type: "Bug" },
    commentsUpdateIssue: true,
    commentId: (count) => String(20_000 + count),
    namesOf({ number, project = "ENG" }) {
      const jiraId = String(10_000 + number);
      return { jiraId, id: `${new URL(fake.url).host}/${jiraId}`, ...addressOf(`${project}-${number}`) };
    },
    isWrite: ({ method, path }) =>
      method !== "GET" && !/\/(?:search|search\/jql|issue\/bulkfetch)$/.test(path),
    effectsOf: ({ description }) => effectsIn(description),
    refusal: () => badField("customfield_10042", "Severity is required."),
    rateLimit: (waitMs) =>
      failed(429, "Rate limit exceeded.", {
        "retry-after": String(Math.ceil(waitMs / 1000)),
        "ratelimit-reason": "jira-burst-based",
      }),

    handle({ method, path, query, headers, body }) {
      const route = API.exec(path)?.[1];
      if (!route) return failed(404, "Not found.");
      if (route === "/search") return failed(410, "The requested API has been removed.");
      // Wrong credentials are not refused: the caller is taken for a visitor, who sees nothing.
      const isKnown = headers.authorization === CREDENTIALS && fake.isTokenLive;
      const visible = isKnown ? fake.issues : [];
      if (method === "GET") return get(route, query, isKnown, visible);
      if (method !== "POST") return failed(405, "Method not allowed.");
      if (headers["content-type"] !== "application/json" || !body)
        return failed(415, "Unsupported media type.");
      if (route === "/search/jql") return search(body, visible);
      if (route === "/issue/bulkfetch") return bulkFetch(body, visible);
      if (route !== "/issue") return failed(404, "Not found.");
      return isKnown ? create(body) : badField("project", "valid project is required");
    },

    eventOf: (issue) => ({
      timestamp: issue.updatedAt,
      webhookEvent: issue.isRemoved ? "jira:issue_deleted" : "jira:issue_updated",
      issue: issueJson(issue, ["summary", "status", "resolution"]),
    }),
    signed(event) {
      const body = JSON.stringify(event);
      const headers = {
        "x-atlassian-webhook-identifier": randomUUID(),
        "x-hub-signature": `sha256=${hmac(body)}`,
      };
      return { headers: { "content-type": "application/json", ...headers }, body };
    },

    controls: {
      /** The fields of the create screen. */
      screen: [
        { fieldId: "project", name: "Project", required: true },
        { fieldId: "issuetype", name: "Issue Type", required: true },
        { fieldId: "summary", name: "Summary", required: true },
        { fieldId: "priority", name: "Priority", required: true, hasDefaultValue: true },
        { fieldId: "description", name: "Description", required: false },
        { fieldId: "labels", name: "Labels", required: false },
      ],
      transfer(id) {
        const { key, number } = change(id, {});
        return change(id, { formerKey: key, ...addressOf(`OPS-${number}`) });
      },
    },
  };
}

export function fakeJira() {
  return fakeTracker(jira);
}
