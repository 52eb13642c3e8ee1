import { randomBytes } from "node:crypto";
import type { Person } from "../domain/people.ts";
import { sha256 } from "../infra/hashing.ts";
import { maybeOne, type Sql } from "../infra/postgres/database.ts";
import { HOUR_MS, MINUTE_MS } from "../infra/time.ts";
import { audit } from "../tools/audit.ts";

export const SESSION_MS = 12 * HOUR_MS;
const LINK_MS = 10 * MINUTE_MS;

async function issue(sql: Sql, kind: "link" | "session", person: Person, lastsMs: number): Promise<string> {
  const secret = randomBytes(32).toString("base64url");
  await sql.query("insert into sign_ins values ($1, $2, $3, now() + $4 * interval '1 ms')", [
    sha256(secret),
    kind,
    person,
    lastsMs,
  ]);
  return secret;
}

/** The secret is in the fragment, which no server logs and no link preview sends. */
export async function signInLink(sql: Sql, publicUrl: string, person: Person): Promise<string> {
  return `${publicUrl}/console#sign-in=${await issue(sql, "link", person, LINK_MS)}`;
}

/** Uses up a link, and returns a session's secret. Null when it is wrong, expired or used. */
export async function signIn(sql: Sql, linkSecret: string): Promise<string | null> {
  const query =
    "delete from sign_ins where hash = $1 and kind = 'link' and expires_at > now() returning person";
  const link = await maybeOne<{ person: Person }>(sql, query, [sha256(linkSecret)]);
  if (!link) return null;
  await audit(sql, { actor: link.person, action: "sign_in" });
  return issue(sql, "session", link.person, SESSION_MS);
}

export interface Session {
  person: Person;
  leftMs: number;
}

export function findSession(sql: Sql, secret: string): Promise<Session | null> {
  return maybeOne<Session>(
    sql,
    `select person, extract(epoch from expires_at - now())::float * 1000 as "leftMs"
     from sign_ins where hash = $1 and kind = 'session' and expires_at > now()`,
    [sha256(secret)],
  );
}

export async function signOut(sql: Sql, secret: string): Promise<void> {
  await sql.query("delete from sign_ins where hash = $1", [sha256(secret)]);
}
