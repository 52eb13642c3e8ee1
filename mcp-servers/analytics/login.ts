import { Refused } from "../../src/domain/errors.ts";
import { errorText } from "../../src/domain/text.ts";
import {
  type Database,
  lockKey,
  one,
  transaction,
  userName,
  withClient,
} from "../../src/infra/postgres/database.ts";

const REMEDY = `To turn it on, have an administrator run this in Deskhand's database, and set ANALYTICS_DATABASE_URL to that login:
  create role deskhand_reader login password '…';
  grant usage on schema reporting to deskhand_reader;
  grant select on all tables in schema reporting to deskhand_reader;
A pooler must know that login too: in PgBouncer, add it to auth_file, or set auth_user.`;

export function withoutLogin(error: unknown): Refused {
  return new Refused(
    `Free-form SQL is off, because it has no read-only login (${errorText(error)}). ${REMEDY}`,
  );
}

interface Login {
  name: string;
  password: string;
  /** The role that Deskhand itself is logged in as. */
  ownRole: string;
}

function makeLogin(db: Database): Promise<Login> {
  return transaction(db, async (sql) => {
    await lockKey(sql, "reporting login");
    await sql.query("insert into reporting_login default values on conflict do nothing");
    // Roles belong to the whole server, and the demo's database must not share one with the real one.
    const { setUp, ...login } = await one<Login & { setUp: string }>(
      sql,
      `select name, password, session_user as "ownRole", format(
         '%s role %2$I login password %3$L; alter role %2$I set default_transaction_read_only = on;
          alter role %2$I set search_path = reporting; grant connect on database %4$I to %2$I;
          grant usage on schema reporting to %2$I; grant select on all tables in schema reporting to %2$I',
         case when to_regrole(name) is null then 'create' else 'alter' end, name, password, current_database()) as "setUp"
       from reporting_login, concat('deskhand_reader_', left(md5(current_database()), 12)) name`,
    );
    await sql.query(setUp);
    return login;
  });
}

/** A pooler that serves many projects, as Supabase's does, finds the project by what follows the role: ROLE.PROJECT. */
function projectSuffix(ownUrl: string, ownRole: string): string {
  const user = userName(ownUrl);
  return user.startsWith(`${ownRole}.`) ? user.slice(ownRole.length) : "";
}

/** Makes the login that can read the reporting views and nothing else, and returns its address. */
export async function readerUrl(db: Database, ownUrl: string): Promise<string> {
  const { name, password, ownRole } = await makeLogin(db);
  const url = Object.assign(new URL(ownUrl), { password: "" });
  url.searchParams.set("user", name + projectSuffix(ownUrl, ownRole));
  url.searchParams.set("password", password);
  // A pooler can be set to log all its clients in as one role, which would give a model's SQL every table.
  const { role } = await withClient(url.href, (sql) =>
    one<{ role: string }>(sql, "select session_user as role"),
  );
  if (role !== name) throw new Error(`the pooler logs ${name} in as ${role}`);
  return url.href;
}
