import { randomBytes } from "node:crypto";
import type { Person } from "../domain/people.ts";
import { sha256 } from "../infra/hashing.ts";
import { maybeOne, one, type Sql } from "../infra/postgres/database.ts";
import { audit } from "../tools/audit.ts";

/** An MCP client's address is this, with its token's id. */
export const TOKEN = "token";

const COLUMNS = `id, name, role, customer_id as "customerId", requests_a_minute as "requestsAMinute",
  used_in as "lastUsed", revoked_at as "revokedAt"`;

export interface Token extends Pick<Person, "name" | "role" | "customerId"> {
  id: number;
  requestsAMinute: number;
  lastUsed: Date | null;
  revokedAt: Date | null;
}

/** Only its hash is stored, so the secret cannot be shown again. */
export async function createToken(
  sql: Sql,
  { name, role, customerId, requestsAMinute }: Omit<Token, "id" | "lastUsed" | "revokedAt">,
): Promise<{ id: number; secret: string }> {
  const secret = `dh_${randomBytes(32).toString("base64url")}`;
  const { id } = await one<{ id: number }>(
    sql,
    "insert into tokens (hash, name, role, customer_id, requests_a_minute) values ($1, $2, $3, $4, $5) returning id",
    [sha256(secret), name, role, customerId, requestsAMinute],
  );
  await audit(sql, {
    actor: "command line",
    action: "create_token",
    args: { token_id: id, customer_id: customerId },
  });
  return { id, secret };
}

export async function listTokens(sql: Sql): Promise<Token[]> {
  return (await sql.query<Token>(`select ${COLUMNS} from tokens order by id`)).rows;
}

/** False when there is no such token. */
export async function revokeToken(sql: Sql, id: number): Promise<boolean> {
  const { rowCount } = await sql.query(
    "update tokens set revoked_at = coalesce(revoked_at, now()) where id = $1::bigint",
    [id],
  );
  if (rowCount) await audit(sql, { actor: "command line", action: "revoke_token", args: { token_id: id } });
  return Boolean(rowCount);
}

export function liveToken(sql: Sql, id: number): Promise<Token | null> {
  return maybeOne<Token>(sql, `select ${COLUMNS} from tokens where id = $1 and revoked_at is null`, [id]);
}

/** Counts a request against the token's limit, which all processes share. Null for a secret that is wrong or revoked. */
export function useToken(sql: Sql, secret: string): Promise<(Token & { isOverLimit: boolean }) | null> {
  return maybeOne(
    sql,
    `update tokens set used_in = date_trunc('minute', now()), uses = case when used_in = date_trunc('minute', now()) then uses + 1 else 1 end
     where hash = $1 and revoked_at is null returning ${COLUMNS}, uses > requests_a_minute as "isOverLimit"`,
    [sha256(secret)],
  );
}
