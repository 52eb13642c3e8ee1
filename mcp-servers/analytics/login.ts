import { Refused } from "../../src/domain/errors.ts";
import { errorText } from "../../src/domain/text.ts";
import { type Database, lockKey, one, transaction } from "../../src/infra/postgres/database.ts";

const REMEDY = `To turn it on, have an administrator run this in Deskhand's database, and set ANALYTICS_DATABASE_URL to that login:
  create role deskhand_reader login password '…';
  grant usage on schema reporting to deskhand_reader;
  grant select on all tables in schema reporting to deskhand_reader;`;

export function withoutLogin(error: unknown): Refused {
  return new Refused(
    `Free-form SQL is off, because it has no read-only login (${errorText(error)}). ${REMEDY}`,
  );
}

/** Makes the login that can read the reporting views and nothing else, and returns its address. */
export function readerUrl(db: Database, ownUrl: string): Promise<string> {
  return transaction(db, async (sql) => {
    await lockKey(sql, "reporting login");
    await sql.query("insert into reporting_login default values on conflict do nothing");
    // Roles belong to the whole server, and the demo's database must not share one with the real one.
    const { name, password, setUp } = await one<{ name: string; password: string; setUp: string }>(
      sql,
      `select name, password, format(
         '%s role %2$I login password %3$L; alter role %2$I set default_transaction_read_only = on;
          alter role %2$I set search_path = reporting; grant connect on database %4$I to %2$I;
          grant usage on schema reporting to %2$I; grant select on all tables in schema reporting to %2$I',
         case when to_regrole(name) is null then 'create' else 'alter' end, name, password, current_database()) as "setUp"
       from reporting_login, concat('deskhand_reader_', left(md5(current_database()), 12)) name`,
    );
    await sql.query(setUp);
    const url = new URL(ownUrl);
    url.searchParams.set("user", name);
    url.searchParams.set("password", password);
    return url.href;
  });
}
