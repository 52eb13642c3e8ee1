import type { Listener } from "../../domain/adapter.ts";
import type { Address } from "../../domain/people.ts";
import { errorText } from "../../domain/text.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import type { WakeQueue } from "../../infra/queue.ts";
import { MINUTE_MS, SECOND_MS, within } from "../../infra/time.ts";
import type { ChatModel } from "../../models/chat-model.ts";
import { triageProblem } from "../../pipeline/views/status.ts";
import type { ToolSource } from "../../tools/tool.ts";
import type { Core } from "../core.ts";
import type { Check } from "./readiness.ts";

const CHECK_LIMIT_MS = 2 * SECOND_MS;

function databaseCheck(sql: Sql): Check {
  return {
    name: "database",
    vital: true,
    problem: () => within(CHECK_LIMIT_MS, sql.query("select")).then(() => null, errorText),
  };
}

/** The model is checked at start, and again at most once a minute when readiness is asked for. */
function modelCheck(model: ChatModel): Check {
  let last = { at: 0, problem: Promise.resolve<string | null>(null) };
  return {
    name: "model",
    vital: false,
    problem() {
      if (Date.now() - last.at > MINUTE_MS) last = { at: Date.now(), problem: model.check() };
      return last.problem;
    },
  };
}

function triageCheck(sql: Sql, triage: Address | null): Check {
  return {
    name: "triage",
    vital: false,
    problem: () =>
      triage ? within(CHECK_LIMIT_MS, triageProblem(sql)).catch(errorText) : "DESKHAND_TRIAGE is not set",
  };
}

function pluginCheck(plugin: ToolSource): Check {
  return {
    name: `plug-in ${plugin.name}`,
    vital: false,
    problem: () => plugin.problem() && "down, or not as the policy file expects; see `deskhand tools list`",
  };
}

export interface Running {
  core: Core;
  queue: WakeQueue;
  /** By platform. */
  listeners: Map<string, Listener>;
  isWorker: boolean;
  hasPlatforms: boolean;
}

/** What `/readyz` and the console's Health page show. */
export function checksOf({
  core: { desk, gateway, model },
  queue,
  listeners,
  isWorker,
  hasPlatforms,
}: Running): Check[] {
  return [
    databaseCheck(desk.db),
    // A web process stores messages without the queue, and must not be taken out of service for it.
    { name: "queue", vital: isWorker, problem: () => queue.problem() },
    ...[...listeners].map(([name, listener]) => ({ name, vital: true, problem: () => listener.problem() })),
    ...gateway.plugins.map(pluginCheck),
    ...(model ? [modelCheck(model)] : []),
    ...(hasPlatforms ? [triageCheck(desk.db, desk.roster.triage)] : []),
  ];
}
