import type { Finding } from "../domain/adapter.ts";
import type { Procedure } from "../domain/procedures.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { SECOND_MS, within } from "../infra/time.ts";
import { type Describe, mistakesAgainstTools, warningsAgainstTools } from "../procedures/tool-check.ts";
import type { Gateway } from "../tools/gateway.ts";
import { noteProcedureProblem } from "../tools/plugins/problems.ts";
import type { Check } from "./readiness.ts";

const NOTE_LIMIT_MS = 2 * SECOND_MS;

type Tools = Pick<Gateway, "describe" | "plugins">;

function describerOf(tools: Tools): Describe {
  return (tool) => tools.describe(tool);
}

export interface Examined {
  procedure: Procedure;
  /** While there is any, it cannot run. */
  mistakes: string[];
  warnings: string[];
}

export function examineProcedures(procedures: Procedure[], tools: Tools): Examined[] {
  return procedures.map((procedure) => ({
    procedure,
    mistakes: mistakesAgainstTools(procedure, describerOf(tools)),
    warnings: warningsAgainstTools(procedure, describerOf(tools)),
  }));
}

/** For the doctor. */
export function procedureFindings(procedures: Procedure[], tools: Tools): Finding[] {
  return examineProcedures(procedures, tools).flatMap(({ procedure, mistakes, warnings }) => {
    const what = `procedure ${procedure.name}`;
    const findings = [
      ...mistakes.map((problem) => ({ what, problem })),
      ...warnings.map((warning) => ({ what, problem: null, warning })),
    ];
    return findings.length > 0 ? findings : [{ what, problem: null }];
  });
}

/** Anyone may ask for readiness, so the reasons are left in the database for `deskhand status`. */
export function procedureChecks(sql: Sql, procedures: Procedure[], tools: Tools): Check[] {
  const noted = new Map<string, string | null>();
  async function note(name: string, problem: string | null): Promise<void> {
    if (noted.get(name) === problem) return;
    await noteProcedureProblem(sql, name, problem);
    noted.set(name, problem);
  }
  async function problem(): Promise<string | null> {
    // A plug-in has its own check, which says that it is still starting.
    if (tools.plugins.some((plugin) => plugin.starting?.())) return null;
    const examined = examineProcedures(procedures, tools);
    const notes = examined.map(({ procedure, mistakes }) => note(procedure.name, mistakes[0] ?? null));
    // The database has its own check too. What was not noted is tried again with the next look.
    await within(NOTE_LIMIT_MS, Promise.all(notes)).catch(() => {});
    const stuck = examined
      .filter(({ mistakes }) => mistakes.length > 0)
      .map(({ procedure }) => procedure.name);
    return stuck.length > 0 ? `${stuck.join(", ")} cannot run; see \`deskhand procedures\`` : null;
  }
  return procedures.length > 0 ? [{ name: "procedures", vital: false, problem }] : [];
}
