import { z } from "zod";
import type { LinearSettings } from "../../domain/trackers.ts";
import { allPages, stampsInBatches, withoutRepeats } from "../paging.ts";
import { fenced, titleLine } from "../plain-text.ts";
import {
  type Changes,
  type Issue,
  type IssueComment,
  type IssueState,
  type Tracker,
  TrackerError,
} from "../tracker.ts";
import { ask, askUnless, linearService } from "./api.ts";
import {
  COMMENTS,
  CREATE,
  type LinearComment,
  type LinearIssue,
  PAGE_SIZE,
  READ,
  STAMPS,
  TEAM,
} from "./operations.ts";
import { parseReference } from "./references.ts";
import { readWebhook } from "./webhook.ts";

const MAX_TEXT = 60_000;
const NOT_FOUND = /^entity not found|^could not find referenced issue/i;
const ID_TAKEN = /^conflict on insert|^entity issue with id .* already exists/i;
const ID = z.guid();

/** Triage, backlog, unstarted and any type that Linear may add are open. */
const STATES: Record<string, IssueState> = {
  started: "in_progress",
  completed: "done",
  canceled: "cancelled",
  duplicate: "cancelled",
};

function issueOf({ id, identifier, url, title, state }: LinearIssue): Issue {
  return { id, key: identifier, url, title, state: STATES[state.type] ?? "open", stateName: state.name };
}

/** An integration that carries a person's words, as from a chat, names the person as well as itself. */
function commentOf({ id, body, user, externalUser, botActor }: LinearComment): IssueComment {
  const author = user?.name ?? externalUser?.name ?? botActor?.name ?? "Linear";
  return { id, author, text: body, isByBot: user ? user.app : !externalUser };
}

export function openLinear(settings: LinearSettings): Tracker {
  const linear = linearService(settings);

  async function findTeam(): Promise<{ id: string; description: string }> {
    const { viewer, teams } = await ask(linear, TEAM, { key: settings.team });
    const [team] = teams.nodes;
    if (team)
      return { id: team.id, description: `${viewer.name} in the Linear team ${team.name} (${team.key})` };
    throw new TrackerError(
      "refused",
      `Linear shows this token no team with the key ${settings.team}. Correct "team", or give the token access to it.`,
    );
  }

  async function read(id: string): Promise<Issue | null> {
    const data = await askUnless(linear, READ, { id }, NOT_FOUND);
    return data && !data.issue.trashed ? issueOf(data.issue) : null;
  }

  async function stampsOf(ids: string[]): Promise<Changes["changed"]> {
    const issues = await allPages(async (after) => (await ask(linear, STAMPS, { ids, after })).issues);
    return issues.map(({ id, updatedAt, state, comments }) => ({
      id,
      stamp: [updatedAt, state.id, comments.nodes[0]?.id].join("/"),
    }));
  }

  return {
    // The marker is the issue's id, so Linear itself refuses a second one.
    lagMs: 0,
    read,
    findCreated: read,
    check: async () => (await findTeam()).description,
    recognises: (reference) => parseReference(reference) !== null,
    readWebhook: (request) => readWebhook(request, settings.webhook_secret),

    async create({ marker, title, text }) {
      const team = await findTeam();
      const input = {
        id: marker,
        teamId: team.id,
        title: titleLine(title),
        description: fenced(text, MAX_TEXT),
      };
      const data = await askUnless(linear, CREATE, { input }, ID_TAKEN);
      const issue = data ? issueOf(data.issueCreate.issue) : await read(marker);
      if (issue) return issue;
      throw new TrackerError(
        "refused",
        "This issue was filed in Linear before, and has since been deleted. Restore it there, or file a new one.",
      );
    },

    async find(typed) {
      const reference = parseReference(typed);
      if (!reference) return null;
      const issue = await read(reference.key);
      // Another workspace may have an issue with the same key as one of ours.
      const isOurs =
        !reference.workspace || reference.workspace === parseReference(issue?.url ?? "")?.workspace;
      return isOurs ? issue : null;
    },

    async comments(id) {
      const comments = await allPages(async (after) => {
        const data = await askUnless(linear, COMMENTS, { id, after }, NOT_FOUND);
        return data && !data.issue.trashed ? data.issue.comments : { items: [], next: null };
      });
      return withoutRepeats(comments)
        .sort((one, other) => Date.parse(one.createdAt) - Date.parse(other.createdAt))
        .map(commentOf);
    },

    changes(ids) {
      // One id that is no UUID, left from another kind of tracker, would fail the whole query.
      const ours = ids.filter((id) => ID.safeParse(id).success);
      return stampsInBatches(ours, PAGE_SIZE, stampsOf);
    },
  };
}
