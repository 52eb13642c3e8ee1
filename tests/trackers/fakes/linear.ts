import { randomUUID } from "node:crypto";
import { buildSchema, GraphQLError, graphql } from "graphql";
import { markdownEffects } from "./effects.ts";
import { fakeTracker, hmac, reply } from "./tracker.ts";

const TOKEN = "lin_api_fake_key";
const TEAM = { id: "0b1f6c52-7d0e-4a55-9d3b-5c6f1e2a7b40", key: "ENG", name: "Engineering" };
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;
const UUID_V4 = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/;
const STATES = {
  open: { name: "Todo", type: "unstarted" },
  in_progress: { name: "In Progress", type: "started" },
  done: { name: "Done", type: "completed" },
  cancelled: { name: "Canceled", type: "canceled" },
  duplicate: { name: "Duplicate", type: "duplicate" },
  triage: { name: "Triage", type: "triage" },
};
const EFFECTS = { mention: /(?<!\w)@[\w.-]+/g, reference: /\b[A-Z][A-Z\d]*-\d+\b/g };

/** Only what Deskhand uses, so that anything else is refused. */
const SCHEMA = buildSchema(`
  enum PaginationOrderBy { createdAt updatedAt }
  input IdComparator { in: [ID!] }
  input StringComparator { eqIgnoreCase: String }
  input IssueFilter { id: IdComparator }
  input TeamFilter { key: StringComparator }
  input IssueCreateInput { id: String, teamId: String!, title: String, description: String }
  type PageInfo { hasNextPage: Boolean!, endCursor: String }
  type User { name: String!, app: Boolean! }
  type ExternalUser { name: String! }
  type ActorBot { name: String }
  type Team { id: ID!, key: String!, name: String! }
  type WorkflowState { id: ID!, name: String!, type: String! }
  type Comment { id: ID!, body: String!, createdAt: String!, user: User, externalUser: ExternalUser, botActor: ActorBot }
  type Issue {
    id: ID!, identifier: String!, url: String!, title: String!, updatedAt: String!, trashed: Boolean, state: WorkflowState!
    comments(first: Int, after: String, orderBy: PaginationOrderBy, includeArchived: Boolean): CommentConnection!
  }
  type TeamConnection { nodes: [Team!]! }
  type IssueConnection { nodes: [Issue!]!, pageInfo: PageInfo! }
  type CommentConnection { nodes: [Comment!]!, pageInfo: PageInfo! }
  type IssuePayload { issue: Issue }
  type Query {
    viewer: User!
    teams(filter: TeamFilter, first: Int): TeamConnection!
    issue(id: String!): Issue!
    issues(filter: IssueFilter, first: Int, after: String, includeArchived: Boolean): IssueConnection!
  }
  type Mutation { issueCreate(input: IssueCreateInput!): IssuePayload! }
`);

function invalid(message, userPresentableMessage = message) {
  const extensions = {
    type: "invalid input",
    code: "INPUT_ERROR",
    statusCode: 400,
    userError: true,
    userPresentableMessage,
  };
  return new GraphQLError(message, { extensions });
}

function failed(status, message, type, code, headers = {}) {
  return reply(status, { errors: [{ message, extensions: { type, code, userError: true } }] }, headers);
}

function addressOf(key) {
  return { key, url: `https://linear.app/acme/issue/${key}/a-slug-of-the-title` };
}

function linear({ fake, records, insert, change, now }) {
  /** Newest first. */
  function connection(items, { first = 50, after }) {
    if (first > 250) throw invalid("Argument Validation Error", "first must not be greater than 250.");
    const sorted = items.toReversed();
    const start = sorted.findIndex(({ id }) => id === after) + 1;
    const nodes = sorted.slice(start, start + Math.min(first, fake.pageSize));
    return {
      nodes,
      pageInfo: { hasNextPage: start + nodes.length < sorted.length, endCursor: nodes.at(-1)?.id },
    };
  }

  function commentNode({ id, text, author, isBot, createdAt, node }) {
    const actor = node ?? (isBot ? { botActor: { name: author } } : { user: { name: author, app: false } });
    return { id, body: text, createdAt: new Date(createdAt).toISOString(), ...actor };
  }

  function issueNode({ id, key, url, title, state, updatedAt, isRemoved, comments }) {
    return {
      id,
      identifier: key,
      url,
      title,
      updatedAt: new Date(updatedAt).toISOString(),
      trashed: isRemoved ?? null,
      state: { id: state, ...STATES[state] },
      comments: (page) => connection(comments.map(commentNode), page),
    };
  }

  const rootValue = {
    viewer: { name: "Deskhand", app: false },
    teams: ({ filter }) => ({
      nodes: [TEAM].filter(({ key }) => key === filter.key.eqIgnoreCase.toUpperCase()),
    }),
    issue({ id }) {
      const issue = records.find(
        (each) => !each.isPurged && [each.id, each.key, each.formerKey].includes(id),
      );
      if (!issue) throw invalid("Entity not found: Issue", "Could not find referenced Issue.");
      return issueNode(issue);
    },
    issues({ filter, includeArchived, ...page }) {
      const ids = filter.id.in;
      if (!ids.every((id) => UUID.test(id)))
        throw invalid("Argument Validation Error", "each value in in must be a UUID.");
      const shown = records.filter(
        (issue) => !issue.isPurged && (includeArchived || !(issue.isArchived || issue.isRemoved)),
      );
      return connection(shown.filter(({ id }) => ids.includes(id)).map(issueNode), page);
    },
    issueCreate({ input: { id = randomUUID(), teamId, title, description = "" } }) {
      if (!UUID_V4.test(id)) throw invalid("Argument Validation Error", "id must be a UUID.");
      if (teamId !== TEAM.id) throw invalid("Entity not found: Team", "Could not find referenced Team.");
      if (!title?.trim() || title.length > 255)
        throw invalid("Argument Validation Error", "title is empty or too long.");
      if (records.some((issue) => issue.id === id))
        throw invalid("conflict on insert of Issue", `Entity Issue with id ${id} already exists.`);
      return { issue: issueNode(insert({ id, title, text: description, isByApi: true })) };
    },
  };

  return {
    policy: { kind: "linear", token: TOKEN, team: TEAM.key, api_url: `${fake.url}/graphql` },
    // Linear does not promise that they do.
    commentsUpdateIssue: false,
    commentId: () => randomUUID(),
    namesOf: ({ id = randomUUID(), number, project = TEAM.key }) => ({
      id,
      ...addressOf(`${project}-${number}`),
    }),
    isWrite: ({ body }) => /^\s*mutation\b/.test(body?.query ?? ""),
    effectsOf: ({ text }) => markdownEffects(text, EFFECTS),
    refusal: () =>
      failed(
        400,
        "You have reached the issue limit of your plan.",
        "usage limit exceeded",
        "USAGE_LIMIT_EXCEEDED",
      ),
    rateLimit: (waitMs) =>
      failed(400, "Rate limit exceeded", "ratelimited", "RATELIMITED", {
        "x-ratelimit-requests-remaining": "0",
        "x-ratelimit-requests-reset": String(now() + waitMs),
      }),

    async handle({ method, path, headers, body }) {
      if (method !== "POST" || path !== "/graphql") return reply(404, "Not Found");
      if (headers["content-type"] !== "application/json" || !body?.query)
        return failed(400, "The body must be JSON with a query.", "graphql error", "BAD_REQUEST");
      if (headers.authorization === `Bearer ${TOKEN}`)
        return failed(400, "Remove the Bearer prefix from an API key.", "invalid input", "INPUT_ERROR");
      if (headers.authorization !== TOKEN || !fake.isTokenLive)
        return failed(
          401,
          "Authentication required, not authenticated",
          "authentication error",
          "AUTHENTICATION_ERROR",
        );
      const result = await graphql({
        schema: SCHEMA,
        source: body.query,
        variableValues: body.variables,
        rootValue,
      });
      if (!("data" in result))
        return failed(400, result.errors[0].message, "graphql error", "GRAPHQL_VALIDATION_FAILED");
      return reply(result.errors ? fake.errorStatus : 200, result);
    },

    eventOf(issue) {
      const last = issue.comments.at(-1);
      if (last?.createdAt > issue.updatedAt)
        return {
          action: "create",
          type: "Comment",
          data: { id: last.id, body: last.text, issueId: issue.id },
        };
      const { id, identifier, title, state } = issueNode(issue);
      return {
        action: issue.isRemoved ? "remove" : "update",
        type: "Issue",
        data: { id, identifier, title, state },
      };
    },
    signed(event) {
      const body = JSON.stringify({ webhookTimestamp: now(), ...event });
      const headers = {
        "linear-delivery": randomUUID(),
        "linear-event": event.type ?? "",
        "linear-signature": hmac(body),
      };
      return { headers: { "content-type": "application/json", ...headers }, body };
    },

    controls: {
      /** Of an answer with errors. Both 200 and 400 have been seen. */
      errorStatus: 200,
      archive: (id) => change(id, { isArchived: true }),
      /** As when the trash is emptied. */
      purge: (id) => change(id, { isRemoved: true, isPurged: true }),
      transfer(id) {
        const { key, number } = change(id, {});
        return change(id, { formerKey: key, ...addressOf(`OPS-${number}`) });
      },
    },
  };
}

export function fakeLinear() {
  return fakeTracker(linear);
}
