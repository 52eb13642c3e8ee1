import type { AdapterStore } from "../domain/adapter.ts";
import { cleanJson } from "../domain/text.ts";
import { maybeOne, type Sql } from "../infra/postgres/database.ts";

export function adapterStore(sql: Sql, platform: string): AdapterStore {
  return {
    async get<Value>(key: string) {
      const query = "select value from adapter_state where platform = $1 and key = $2";
      return (await maybeOne<{ value: Value }>(sql, query, [platform, key]))?.value ?? null;
    },
    async list<Value>(prefix: string) {
      const query =
        "select key, value from adapter_state where platform = $1 and starts_with(key, $2) order by key";
      const { rows } = await sql.query<{ key: string; value: Value }>(query, [platform, prefix]);
      return rows.map(({ key, value }): [string, Value] => [key.slice(prefix.length), value]);
    },
    async merge(key, fields) {
      // Most calls change nothing, and then nothing is written.
      await sql.query(
        `insert into adapter_state as stored values ($1, $2, $3)
         on conflict (platform, key) do update set value = stored.value || excluded.value
         where not stored.value @> excluded.value`,
        [platform, key, cleanJson(fields)],
      );
    },
  };
}
