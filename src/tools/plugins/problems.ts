import { minute } from "../../domain/text.ts";
import type { Sql } from "../../infra/postgres/database.ts";

// A process that still cannot reach a plug-in notes that again with each try, so one row serves them all.

export async function noteProblem(sql: Sql, plugin: string, problem: string | null): Promise<void> {
  if (problem === null) await sql.query("delete from plugin_problems where plugin = $1", [plugin]);
  else
    await sql.query(
      `insert into plugin_problems (plugin, problem) values ($1, $2)
       on conflict (plugin) do update set problem = $2, seen_at = now()`,
      [plugin, problem],
    );
}

/** A procedure that does not fit its tools is noted beside the plug-ins, whose names have no spaces. */
function keyOf(procedure: string): string {
  return `procedure ${procedure}`;
}

export function noteProcedureProblem(sql: Sql, procedure: string, problem: string | null): Promise<void> {
  return noteProblem(sql, keyOf(procedure), problem);
}

/** As the last process to try these plug-ins and procedures found them. */
export async function notedProblems(
  sql: Sql,
  plugins: string[],
  procedures: string[] = [],
): Promise<string[]> {
  const { rows } = await sql.query<{ plugin: string; problem: string; seen_at: Date }>(
    "select plugin, problem, seen_at from plugin_problems where plugin = any($1) order by plugin",
    [[...plugins, ...procedures.map(keyOf)]],
  );
  return rows.map(({ plugin, problem, seen_at }) => {
    const what = plugins.includes(plugin) ? `plug-in ${plugin}` : `${plugin} cannot run`;
    return `${what}, at ${minute(seen_at)} UTC: ${problem}`;
  });
}
