import { errorText } from "../domain/text.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { MINUTE_MS, SECOND_MS, within } from "../infra/time.ts";
import type { ChatModel } from "../models/chat-model.ts";
import { triageProblem } from "../pipeline/status.ts";
import type { Check } from "./readiness.ts";

const CHECK_LIMIT_MS = 2 * SECOND_MS;

export function databaseCheck(sql: Sql): Check {
  return {
    name: "database",
    vital: true,
    problem: () => within(CHECK_LIMIT_MS, sql.query("select")).then(() => null, errorText),
  };
}

/** The model is checked at start, and again at most once a minute when readiness is asked for. */
export function modelCheck(model: ChatModel): Check {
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

export function triageCheck(sql: Sql, triage: string | undefined): Check {
  return {
    name: "triage",
    vital: false,
    problem: () =>
      triage ? within(CHECK_LIMIT_MS, triageProblem(sql)).catch(errorText) : "DESKHAND_TRIAGE is not set",
  };
}
