import { Router } from "express";
import { z } from "zod";
import type { DeskState, WaitingWork } from "../../../../adapters/web/operations-types.ts";
import { readPause, setPaused } from "../../../desk/channels.ts";
import { countWatches } from "../../../desk/watching/store.ts";
import type { Readiness } from "../../../health/readiness.ts";
import { transaction } from "../../../infra/postgres/database.ts";
import { SECOND_MS } from "../../../infra/time.ts";
import { backlogSize, oldestWaiting } from "../../../messaging/backlog.ts";
import { workWithIds } from "../../../messaging/failures.ts";
import { trackerProblem } from "../../../trackers/following/store.ts";
import { issueProblems } from "../../../trackers/problems.ts";
import { refuseUnlessLead } from "../commands.ts";
import { read } from "../input.ts";
import type { ConsoleOptions } from "../options.ts";
import { partsOf, trackerOfCheck } from "./service-parts.ts";
import { reasonInWords, workInWords } from "./work-words.ts";

type Options = Pick<ConsoleOptions, "db" | "adapters" | "readiness" | "trackers">;

const OLDEST_SHOWN = 8;

function waiting(count: number, ageSeconds: number): WaitingWork["messages"] {
  return { count, since: count > 0 ? new Date(Date.now() - ageSeconds * SECOND_MS).toISOString() : null };
}

async function waitingWork(options: Options): Promise<WaitingWork> {
  const { db } = options;
  const [size, unanswered, oldest] = await Promise.all([
    backlogSize(db),
    countWatches(db),
    oldestWaiting(db, OLDEST_SHOWN),
  ]);
  const words = await workInWords(
    options,
    await workWithIds(
      db,
      oldest.map(({ id }) => id),
    ),
  );
  return {
    messages: waiting(size.messages_waiting, size.queue_age_seconds),
    posts: waiting(size.posts_waiting, size.outbox_age_seconds),
    unanswered,
    oldest: oldest.flatMap(({ id, reason, at }) => {
      const what = words.get(id);
      return what ? { id, what, reason: reasonInWords(reason), at: at.toISOString() } : [];
    }),
  };
}

/** Anyone can read `/readyz`, so a tracker's check does not say why it fails. Staff may know. */
async function withCauses({ db, readiness }: Options): Promise<Readiness> {
  const found = await readiness();
  const checks = { ...found.checks };
  for (const [check, state] of Object.entries(checks)) {
    const tracker = trackerOfCheck(check);
    if (tracker && state !== "ok") checks[check] = (await trackerProblem(db, tracker)) ?? state;
  }
  return { ...found, checks };
}

/** Without the problems of a whole tracker, which its check gives. */
async function issueSentences({ db, trackers }: Options): Promise<string[]> {
  const problems = await issueProblems(
    db,
    trackers.connections.map(({ name }) => name),
  );
  return problems.map((problem) => `${problem.replace(/^the /, "The ")}.`);
}

export function healthRoutes(options: Options): Router {
  const { db } = options;
  return Router()
    .get("/desk", async (_request, response) => {
      const parts = partsOf(await withCauses(options));
      const pause = await readPause(db);
      response.json({
        pause: pause && { ...pause, since: pause.since.toISOString() },
        parts,
      } satisfies DeskState);
    })
    .get("/desk/work", async (_request, response) => response.json(await waitingWork(options)))
    .get("/desk/issue-problems", async (_request, response) => response.json(await issueSentences(options)))
    .post("/desk/pause", async ({ body }, response) => {
      const { paused } = read(z.object({ paused: z.boolean() }), body);
      const { person } = response.locals;
      await refuseUnlessLead(db, person, "pause");
      response.json({ text: await transaction(db, (tx) => setPaused(tx, paused, person)) });
    });
}
