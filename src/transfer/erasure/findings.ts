import type { Address } from "../../domain/people.ts";
import type { ErasurePart } from "../../infra/erasure/part.ts";
import type { Sql } from "../../infra/postgres/database.ts";

/** Either a customer, or one person's contact and chat addresses. */
export interface Subject {
  customerId: number | null;
  contactId: number | null;
  addresses: Address[];
}

function queriesByTable(parts: ErasurePart[]): Map<string, string> {
  const queries = new Map<string, string>();
  for (const [name, query] of parts.flatMap(({ finds = {} }) => Object.entries(finds))) {
    const earlier = queries.get(name);
    queries.set(name, earlier ? `${earlier} union (${query})` : `(${query})`);
  }
  return queries;
}

/** Fills the parts' temporary tables for the rest of this transaction, each after those that its query names. */
export async function findTheirs(sql: Sql, parts: ErasurePart[], subject: Subject): Promise<void> {
  // With too little memory to hash one of them, Postgres would read it again for every row that it tests.
  await sql.query("set local work_mem = '64MB'; set local jit = off");
  await sql.query({
    text: `create temporary table erased on commit drop as
      select $1::int as customer_id, $2::int as contact_id, $3::text[] as addresses`,
    values: [subject.customerId, subject.contactId, subject.addresses],
  });
  await sql.query("analyze erased");
  const waiting = queriesByTable(parts);
  const isReady = (query: string): boolean => !query.split(/\W+/).some((word) => waiting.has(word));
  while (waiting.size > 0) {
    const next = [...waiting].find(([, query]) => isReady(query));
    if (!next) throw new Error(`Some of these tables need each other: ${[...waiting.keys()].join(", ")}.`);
    const [name, query] = next;
    await sql.query(`create temporary table ${name} on commit drop as ${query}; analyze ${name}`);
    waiting.delete(name);
  }
}
