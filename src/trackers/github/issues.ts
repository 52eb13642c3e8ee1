import { z } from "zod";
import { fenced, titleLine } from "../plain-text.ts";
import type { Issue, NewIssue } from "../tracker.ts";

// An issue as GitHub has it, in both directions.

/** A body holds 65,536 characters. */
const MAX_TEXT = 60_000;
const ZERO_WIDTH_SPACE = "\u200B";
/** The start of a mention, of a reference to an issue or a commit, or of an address. An email address is none of these. */
const ACTIVE = /(?<![a-z\d])@|@(?=[\da-f]{7})|#(?=\d)|\bGH(?=-\d)|:(?=\/\/)|\bwww(?=\.)/gi;
/** GitHub has no such state, so engineers use a label. */
const IN_PROGRESS = /^(?:status\W+)?in[ _-]progress$/i;

export const ISSUE = z.object({
  number: z.int(),
  html_url: z.url({ protocol: /^https?$/ }),
  comments_url: z.string(),
  title: z.string(),
  body: z.string().nullish(),
  state: z.enum(["open", "closed"]),
  state_reason: z.string().nullish(),
  labels: z.array(
    z.union([z.string(), z.object({ name: z.string().default("") }).transform(({ name }) => name)]),
  ),
  user: z.object({ id: z.number() }).nullable(),
  comments: z.int(),
  created_at: z.string(),
  updated_at: z.string(),
  pull_request: z.unknown().optional(),
});
export type GitHubIssue = z.infer<typeof ISSUE>;

function stateOf({ state, state_reason, labels }: GitHubIssue): Pick<Issue, "state" | "stateName"> {
  if (state === "open") {
    const isStarted = labels.some((label) => IN_PROGRESS.test(label));
    return isStarted
      ? { state: "in_progress", stateName: "In progress" }
      : { state: "open", stateName: "Open" };
  }
  // GitHub itself shows an issue that was closed without a reason as completed.
  const reason = state_reason ?? "completed";
  return {
    state: reason === "completed" ? "done" : "cancelled",
    stateName: `Closed as ${reason.replaceAll("_", " ")}`,
  };
}

export function issueOf(id: string, issue: GitHubIssue): Issue {
  const [, owner, name] = new URL(issue.html_url).pathname.split("/");
  return {
    id,
    key: `${owner}/${name}#${issue.number}`,
    url: issue.html_url,
    title: issue.title,
    ...stateOf(issue),
  };
}

function markerLine(marker: string): string {
  return `<!-- deskhand:${marker} -->`;
}

/** Only at the very start, where no customer's text can be, and only from our own account. */
export function hasMarker(issue: GitHubIssue, marker: string, accountId: number): boolean {
  return (
    !issue.pull_request && issue.user?.id === accountId && (issue.body ?? "").startsWith(markerLine(marker))
  );
}

/** A title has no escapes and no code block, so what would take effect there is broken with an unseen space. */
function inertTitle(title: string): string {
  return titleLine(titleLine(title).replaceAll("`", "'").replace(ACTIVE, `$&${ZERO_WIDTH_SPACE}`));
}

export function fieldsOf({ marker, title, text }: NewIssue): { title: string; body: string } {
  return { title: inertTitle(title), body: `${markerLine(marker)}\n\n${fenced(text, MAX_TEXT)}` };
}
