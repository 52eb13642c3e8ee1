import { z } from "zod";
import type { Page } from "../paging.ts";

// Each query, and the shape of its answer.

/** The most that Linear gives in a page. */
export const PAGE_SIZE = 250;

const PAGE_INFO = "pageInfo { hasNextPage endCursor }";
const ISSUE_FIELDS = "id identifier url title trashed state { name type }";

const ISSUE = z.object({
  id: z.string(),
  identifier: z.string(),
  url: z.url({ protocol: /^https?$/ }),
  title: z.string(),
  trashed: z.boolean().nullish(),
  state: z.object({ name: z.string(), type: z.string() }),
});
export type LinearIssue = z.infer<typeof ISSUE>;

const COMMENT = z.object({
  id: z.string(),
  body: z.string(),
  createdAt: z.string(),
  user: z.object({ name: z.string(), app: z.boolean() }).nullish(),
  externalUser: z.object({ name: z.string() }).nullish(),
  botActor: z.object({ name: z.string().nullish() }).nullish(),
});
export type LinearComment = z.infer<typeof COMMENT>;

function pageOf<Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> {
  return z
    .object({
      nodes: z.array(item),
      pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullish() }),
    })
    .transform(({ nodes, pageInfo }) => ({
      items: nodes,
      next: pageInfo.hasNextPage ? pageInfo.endCursor : null,
    }));
}

export const TEAM = {
  query: `query Team($key: String!) {
    viewer { name }
    teams(filter: { key: { eqIgnoreCase: $key } }, first: 1) { nodes { id key name } }
  }`,
  data: z.object({
    viewer: z.object({ name: z.string() }),
    teams: z.object({ nodes: z.array(z.object({ id: z.string(), key: z.string(), name: z.string() })) }),
  }),
};

export const CREATE = {
  query: `mutation Create($input: IssueCreateInput!) { issueCreate(input: $input) { issue { ${ISSUE_FIELDS} } } }`,
  data: z.object({ issueCreate: z.object({ issue: ISSUE }) }),
};

/** By its id, or by a key that it has or once had. */
export const READ = {
  query: `query Read($id: String!) { issue(id: $id) { ${ISSUE_FIELDS} } }`,
  data: z.object({ issue: ISSUE }),
};

export const COMMENTS = {
  query: `query Comments($id: String!, $after: String) {
    issue(id: $id) {
      trashed
      comments(first: 100, after: $after, includeArchived: true) {
        nodes { id body createdAt user { name app } externalUser { name } botActor { name } }
        ${PAGE_INFO}
      }
    }
  }`,
  data: z.object({ issue: z.object({ trashed: z.boolean().nullish(), comments: pageOf(COMMENT) }) }),
};

/** Linear does not promise that a comment moves its issue's `updatedAt`. Its lists give the newest first. */
export const STAMPS = {
  query: `query Stamps($ids: [ID!]!, $after: String) {
    issues(filter: { id: { in: $ids } }, first: ${PAGE_SIZE}, after: $after, includeArchived: true) {
      nodes { id updatedAt state { id } comments(first: 1, orderBy: createdAt, includeArchived: true) { nodes { id } } }
      ${PAGE_INFO}
    }
  }`,
  data: z.object({
    issues: pageOf(
      z.object({
        id: z.string(),
        updatedAt: z.string(),
        state: z.object({ id: z.string() }),
        comments: z.object({ nodes: z.array(z.object({ id: z.string() })) }),
      }),
    ),
  }),
};
