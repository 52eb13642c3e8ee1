import { once } from "node:events";
import { existsSync } from "node:fs";
import { connect } from "node:net";
import { resolve } from "node:path";
import type { PolicyFile } from "../desk/policy/file.ts";
import type { Finding } from "../domain/adapter.ts";
import type { Settings } from "../infra/config/settings.ts";
import { LOCALHOST_IN_CONTAINER, pointsAtContainer } from "../infra/container.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { SECOND_MS, within } from "../infra/time.ts";

/** Without its database a process does not start, and says the same of DATABASE_URL. */
const ADDRESSES = ["OPENAI_BASE_URL", "REDIS_URL", "ANALYTICS_DATABASE_URL"] as const;
const USUAL_PORTS: Record<string, number> = {
  "http:": 80,
  "https:": 443,
  "redis:": 6379,
  "rediss:": 6379,
  "postgres:": 5432,
  "postgresql:": 5432,
};

async function isListening(url: string): Promise<boolean> {
  const { hostname, port, protocol } = new URL(url);
  const socket = connect(Number(port || USUAL_PORTS[protocol]), hostname.replace(/^\[|\]$/g, ""));
  try {
    await within(SECOND_MS, once(socket, "connect"));
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

/** The addresses that name localhost inside a container where nothing answers them. */
export async function localhostMistakes(settings: Settings): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const what of ADDRESSES) {
    const url = settings[what];
    if (url && pointsAtContainer(settings, url) && !(await isListening(url)))
      findings.push({ what, problem: `nothing answers there. ${LOCALHOST_IN_CONTAINER}` });
  }
  return findings;
}

/** No policy file is no fault, but it must not go unsaid: one that was never mounted looks just the same. */
export function describePolicy(file: PolicyFile | null, { DESKHAND_CONTAINER }: Settings): string {
  if (!file) return "the defaults";
  if (existsSync(file.name)) return file.name;
  return DESKHAND_CONTAINER === "on"
    ? `the defaults, since the container has no ${resolve(file.name)}. Mount yours there, or build the image again beside it`
    : `the defaults, since there is no ${file.name}`;
}

/** Supabase serves over HTTP whatever these two roles may read. */
export async function dataApiExposure(sql: Sql): Promise<Finding[]> {
  const { rows } = await sql.query<{ role: string; schema: string }>(
    `select distinct rolname as role, relnamespace::regnamespace::text as schema from pg_roles, pg_class
     where rolname in ('anon', 'authenticated') and not relrowsecurity
       and pg_class.oid in ('tokens'::regclass, 'customers'::regclass, 'inbox'::regclass)
       and has_schema_privilege(pg_roles.oid, relnamespace, 'usage')
       and has_table_privilege(pg_roles.oid, pg_class.oid, 'select, insert, update, delete')
     order by 1`,
  );
  if (!rows[0]) return [];
  const [schema, roles] = [rows[0].schema, rows.map(({ role }) => role).join(", ")];
  const problem =
    `Deskhand's tables are open to ${roles}, and so to Supabase's Data API if that is on. Run: ` +
    `revoke all on all tables in schema ${schema} from ${roles}; ` +
    `alter default privileges in schema ${schema} revoke all on tables from ${roles};`;
  return [{ what: "database privileges", problem }];
}
