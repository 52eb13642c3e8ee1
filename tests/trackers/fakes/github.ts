import { randomUUID } from "node:crypto";
import { markdownEffects, textEffects } from "./effects.ts";
import { fakeTracker, hmac, reply, unknownKey } from "./tracker.ts";

const TOKEN = "fake-github-token";
const OUR_ACCOUNT = { id: 1, login: "deskhand-bot", type: "User" };
const ENGINEER = { id: 2, login: "dana", type: "User" };
const ROUTE = /^\/(?:repos\/([^/]+\/[^/]+)|repositories\/(\d+))(\/issues(?:\/(\d+)(\/comments)?)?)?$/;
const LIST_PARAMETERS = ["state", "sort", "direction", "since", "creator", "per_page", "page"];
const REASONS = { done: "completed", cancelled: "not_planned", duplicate: "duplicate" };
const EFFECTS = {
  mention: /(?<![a-z\d])@[a-z\d][\w/-]*/gi,
  reference: /(?:[\w.-]+\/[\w.-]+)?#\d+|\bGH-\d+|https?:\/\/\S+/gi,
  closing: /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +(?:[\w.-]+\/[\w.-]+)?#\d+/gi,
};

function failed(status, message, headers = {}) {
  return reply(status, { message, status: String(status) }, headers);
}

function invalid(field, code) {
  return reply(422, { message: "Validation Failed", errors: [{ resource: "Issue", field, code }] });
}

function timeOf(ms) {
  return new Date(ms).toISOString().replace(/\.\d+/, "");
}

function commentJson({ id, text, author, isBot, createdAt }) {
  return {
    id: Number(id),
    body: text,
    user: { login: author, type: isBot ? "Bot" : "User" },
    created_at: timeOf(createdAt),
  };
}

function github({ fake, records, insert, change, now }) {
  // The addresses are those of an Enterprise Server, whose pages and API share a host.
  const api = `${fake.url}/api/v3`;
  const [app, other] = ["acme/app", "acme/other"].map((full_name, index) => ({
    id: 4001 + index,
    full_name,
    private: true,
    has_issues: true,
    archived: false,
  }));

  /** The next place in a repository, each of which counts from one. */
  function placeIn(repository) {
    const places = records.flatMap(({ place, formerPlace }) => [place, formerPlace]);
    const number = places.filter((place) => place?.repository === repository).length + 1;
    const { full_name } = repository;
    return {
      place: { repository, number },
      key: `${full_name}#${number}`,
      url: `${fake.url}/${full_name}/issues/${number}`,
    };
  }

  function apiUrlOf({ repository, number }) {
    return `${api}/repos/${repository.full_name}/issues/${number}`;
  }

  function issueJson(issue) {
    const { repository, number } = issue.place;
    return {
      id: 900_000 + issue.number,
      number,
      html_url: `${fake.url}/${repository.full_name}/issues/${number}`,
      comments_url: `${apiUrlOf(issue.place)}/comments`,
      title: issue.title,
      body: issue.text || null,
      state: REASONS[issue.state] ? "closed" : "open",
      state_reason: REASONS[issue.state] ?? null,
      labels: issue.state === "in_progress" ? [{ name: "in progress" }] : [],
      user: issue.isByApi ? OUR_ACCOUNT : ENGINEER,
      comments: issue.comments.length,
      created_at: timeOf(issue.createdAt),
      updated_at: timeOf(issue.updatedAt),
      ...(issue.isPullRequest && { pull_request: { merged_at: null } }),
    };
  }

  function pageOf(items, path, query) {
    const size = Math.min(Number(query.get("per_page") ?? 30), 100, fake.pageSize);
    const page = Number(query.get("page") ?? 1);
    const link = (to, rel) =>
      `<${fake.url}${path}?${new URLSearchParams({ ...Object.fromEntries(query), page: to })}>; rel="${rel}"`;
    const links = [
      page > 1 && link(page - 1, "prev"),
      page * size < items.length && link(page + 1, "next"),
    ].filter(Boolean);
    return reply(
      200,
      items.slice((page - 1) * size, page * size),
      links.length > 0 ? { link: links.join(", ") } : {},
    );
  }

  function list(repository, path, query) {
    const {
      state = "open",
      sort = "created",
      direction = "desc",
      since,
      creator,
    } = Object.fromEntries(query);
    const unknown = unknownKey(Object.fromEntries(query), LIST_PARAMETERS);
    if (unknown) return invalid(unknown, "invalid");
    if (since && !/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/.test(since)) return invalid("since", "invalid");
    const issues = fake.issues
      .filter((issue) => issue.place.repository === repository && !issue.isUnlisted)
      .sort((one, another) => (one[`${sort}At`] - another[`${sort}At`]) * (direction === "asc" ? 1 : -1))
      .map(issueJson)
      .filter((issue) => state === "all" || issue.state === state)
      .filter((issue) => (!since || issue.updated_at >= since) && (!creator || issue.user.login === creator));
    return pageOf(issues, path, query);
  }

  function create(repository, body) {
    if (!body) return failed(400, "Problems parsing JSON");
    if (repository.archived) return failed(403, "Repository was archived so is read-only.");
    if (!repository.has_issues) return failed(410, "Issues are disabled for this repo");
    const unknown = unknownKey(body, ["title", "body"]);
    if (unknown) return invalid(unknown, "invalid");
    if (!body.title?.trim()) return invalid("title", "missing_field");
    if (body.title.length > 256) return invalid("title", "too_long");
    if (body.body?.length > 65_536) return invalid("body", "too_long");
    return reply(
      201,
      issueJson(insert({ title: body.title, text: body.body ?? "", repository, isByApi: true })),
    );
  }

  function read(repository, number, wantsComments, { path, query }) {
    const isHere = (place) => place?.repository === repository && place.number === number;
    const issue = records.find(({ place, formerPlace }) => isHere(place) || isHere(formerPlace));
    if (!issue || issue.place.repository.isHidden) return failed(404, "Not Found");
    if (issue.isRemoved) return failed(410, "This issue was deleted");
    if (isHere(issue.place))
      return wantsComments
        ? pageOf(issue.comments.map(commentJson), path, query)
        : reply(200, issueJson(issue));
    return wantsComments
      ? failed(404, "Not Found")
      : failed(301, "Moved Permanently", { location: apiUrlOf(issue.place) });
  }

  function route(request) {
    const { method, path, query, body } = request;
    const [, name, id, rest = "", number, wantsComments] = ROUTE.exec(path.replace("/api/v3", "")) ?? [];
    const repository = [app, other].find((each) =>
      name ? [each.full_name, each.formerName].includes(name.toLowerCase()) : each.id === Number(id),
    );
    if (!repository || repository.isHidden) return failed(404, "Not Found");
    if (name && name === repository.formerName)
      return failed(method === "GET" ? 301 : 307, "Moved Permanently", {
        location: `${api}/repositories/${repository.id}${rest}`,
      });
    if (method === "POST" && rest === "/issues") return create(repository, body);
    if (method !== "GET") return failed(404, "Not Found");
    if (!rest) return reply(200, repository);
    return number ? read(repository, Number(number), wantsComments, request) : list(repository, path, query);
  }

  return {
    policy: { kind: "github", token: TOKEN, repository: app.full_name, allow_public: false, api_url: api },
    commentsUpdateIssue: true,
    commentId: (count) => String(70_000 + count),
    namesOf({ repository = app }) {
      const names = placeIn(repository);
      return { id: `${repository.id}/${names.place.number}`, ...names };
    },
    isWrite: ({ method }) => method !== "GET",
    effectsOf: ({ title, text }) => [
      ...textEffects(title, { ...EFFECTS, inlineCode: /`[^`]+`/g }),
      // GitHub's parser counts an opening fence only up to 255 backticks.
      ...markdownEffects(text.replace(/`{256,}/g, "`".repeat(255)), EFFECTS),
    ],
    refusal: () => failed(410, "Issues are disabled for this repo"),
    rateLimit: (waitMs) =>
      failed(403, "API rate limit exceeded for user ID 1.", {
        "x-ratelimit-remaining": "0",
        "x-ratelimit-reset": String(Math.floor((now() + waitMs) / 1000)),
      }),

    handle(request) {
      const { path, headers } = request;
      if (!path.startsWith("/api/v3/")) return failed(404, "Not Found");
      // Node sends "node" when no name is given.
      if (["node", undefined].includes(headers["user-agent"]))
        return failed(403, "Please make sure your request has a User-Agent header.");
      if (headers.accept !== "application/vnd.github+json")
        return failed(415, "Unsupported 'Accept' header.");
      if (headers["x-github-api-version"] !== "2022-11-28")
        return failed(400, "Unsupported 'X-GitHub-Api-Version' header.");
      if (headers.authorization !== `Bearer ${TOKEN}` || !fake.isTokenLive)
        return failed(401, "Bad credentials");
      return path === "/api/v3/user" ? reply(200, OUR_ACCOUNT) : route(request);
    },

    eventOf(issue) {
      const action = issue.isRemoved ? "deleted" : REASONS[issue.state] ? "closed" : "edited";
      return { action, issue: issueJson(issue), repository: issue.place.repository, sender: ENGINEER };
    },
    signed(event) {
      const body = JSON.stringify(event);
      const headers = {
        "x-github-event": event.issue ? "issues" : "ping",
        "x-github-delivery": randomUUID(),
        "x-hub-signature-256": `sha256=${hmac(body)}`,
      };
      return { headers: { "content-type": "application/json", ...headers }, body };
    },

    controls: {
      /** A test may change `private`, `has_issues`, `archived` and `isHidden`, or rename one and set `formerName`. */
      repository: app,
      otherRepository: other,
      transfer: (id) => change(id, { formerPlace: change(id, {}).place, ...placeIn(other) }),
    },
  };
}

export function fakeGitHub() {
  return fakeTracker(github);
}
