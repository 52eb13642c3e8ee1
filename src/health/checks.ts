import { latestCardProblem } from "../desk/cards/store.ts";
import { factsOf } from "../desk/channel-life/store.ts";
import type { Adapters, Listener } from "../domain/adapter.ts";
import type { Address } from "../domain/people.ts";
import { errorText } from "../domain/text.ts";
import type { Database, Sql } from "../infra/postgres/database.ts";
import { newerSchemaProblem } from "../infra/postgres/migrate.ts";
import type { WakeQueue } from "../infra/queue.ts";
import { MINUTE_MS, SECOND_MS, within } from "../infra/time.ts";
import type { Inbox } from "../messaging/inbox/inbox.ts";
import { type Blockage, storingProblem, stuckMessages, stuckPosts } from "../messaging/problems.ts";
import type { ChatModel } from "../models/chat-model.ts";
import type { ToolSource } from "../tools/tool.ts";
import { trackerProblem } from "../trackers/following/store.ts";
import type { BackgroundTasks } from "./background.ts";
import type { Check } from "./readiness.ts";

const CHECK_LIMIT_MS = 2 * SECOND_MS;
const TOKEN_PAUSE_MS = 2 * SECOND_MS;

/** Anyone may ask for readiness, so those who ask together share one look. */
function shared(find: () => Promise<string | null>): Check["problem"] {
  let looking: Promise<string | null> | null = null;
  return () => {
    looking ??= within(CHECK_LIMIT_MS, find())
      .catch(errorText)
      .finally(() => {
        looking = null;
      });
    return looking;
  };
}

/** For a check that costs a call to another service. */
function atMostEvery(pauseMs: number, find: () => Promise<string | null>): Check["problem"] {
  let last: { at: number; problem: Promise<string | null> } | null = null;
  return () => {
    if (!last || performance.now() - last.at > pauseMs) last = { at: performance.now(), problem: find() };
    return last.problem;
  };
}

function databaseCheck(db: Database, inbox: Running["inbox"]): Check {
  const find = async (): Promise<string | null> =>
    (await storingProblem(db)) ?? (await newerSchemaProblem(db)) ?? inbox.problem();
  return { name: "database", vital: true, problem: shared(find) };
}

function modelCheck(model: ChatModel): Check {
  const listed = atMostEvery(MINUTE_MS, () => model.check());
  return { name: "model", vital: false, problem: () => model.refusalProblem?.() ?? listed() };
}

/** Without a token, messages are still stored and other platforms answered, so it takes no process out of service. */
function tokenChecks(adapters: Adapters): Check[] {
  return [...adapters.values()].flatMap(({ platform, tokenProblem }) => {
    if (!tokenProblem) return [];
    // A platform that is slow to say has refused nothing.
    const find = (): Promise<string | null> => within(CHECK_LIMIT_MS, tokenProblem()).catch(() => null);
    return { name: `${platform} token`, vital: false, problem: atMostEvery(TOKEN_PAUSE_MS, find) };
  });
}

/** The cause is left to `deskhand status`, since an error may quote a message and anyone may ask for readiness. */
function backlogCheck(name: string, find: () => Promise<Blockage[]>): Check {
  const describe = async (): Promise<string | null> => {
    const stuck = (await find()).map(({ what }) => what);
    return stuck.length > 0 ? `${stuck.join("; ")}; see \`deskhand status\`` : null;
  };
  return { name, vital: false, problem: shared(describe) };
}

async function triageProblem(sql: Sql, triage: Address): Promise<string | null> {
  if ((await factsOf(sql, triage))?.isClosed)
    return "the channel is archived or deleted, or the bot was removed from it";
  return latestCardProblem(sql);
}

function triageCheck(sql: Sql, triage: Address | null): Check {
  return {
    name: "triage",
    vital: false,
    problem: () =>
      triage
        ? within(CHECK_LIMIT_MS, triageProblem(sql, triage)).catch(errorText)
        : "DESKHAND_TRIAGE is not set",
  };
}

function pluginCheck(plugin: ToolSource): Check {
  return {
    name: `plug-in ${plugin.name}`,
    vital: false,
    problem: () =>
      plugin.starting?.()
        ? "still starting"
        : plugin.problem() && "down, or not as the policy file expects; see `deskhand tools list`",
  };
}

/** The cause is left to `deskhand status`, since it names the project. */
function trackerCheck(sql: Sql, name: string): Check {
  const find = async (): Promise<string | null> =>
    (await trackerProblem(sql, name)) && "failing; see `deskhand status`";
  return { name: `tracker ${name}`, vital: false, problem: shared(find) };
}

export interface Running {
  db: Database;
  inbox: Pick<Inbox, "problem">;
  adapters: Adapters;
  plugins: ToolSource[];
  /** By name. */
  trackers: string[];
  model: ChatModel | null;
  triage: Address | null;
  queue: WakeQueue;
  /** By platform. */
  listeners: Map<string, Listener>;
  tasks: BackgroundTasks;
  isWorker: boolean;
  hasPlatforms: boolean;
  policyProblem(): string | null;
}

/** What `/readyz` and the console's Health page show. */
export function checksOf(running: Running): Check[] {
  const { db, inbox, adapters, plugins, model, triage, queue, listeners, tasks, isWorker, hasPlatforms } =
    running;
  return [
    databaseCheck(db, inbox),
    // A web process stores messages without the queue, and must not be taken out of service for it.
    { name: "queue", vital: isWorker, problem: () => queue.problem() },
    ...[...listeners].map(([name, listener]) => ({ name, vital: true, problem: () => listener.problem() })),
    ...tokenChecks(adapters),
    backlogCheck("answering", () => stuckMessages(db)),
    backlogCheck("posting", () => stuckPosts(db)),
    ...(isWorker ? [{ name: "background", vital: false, problem: () => tasks.problem() }] : []),
    { name: "policy", vital: false, problem: running.policyProblem },
    ...plugins.map(pluginCheck),
    ...running.trackers.map((name) => trackerCheck(db, name)),
    ...(model ? [modelCheck(model)] : []),
    ...(hasPlatforms ? [triageCheck(db, triage)] : []),
  ];
}
