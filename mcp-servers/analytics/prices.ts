import type { Prices } from "../../src/domain/analytics.ts";
import type { Sql } from "../../src/infra/postgres/database.ts";

/** Gives the reporting views the prices to count in. It writes only what has changed. */
export async function storePrices(sql: Sql, { currency, models }: Prices): Promise<void> {
  await sql.query(
    `with wanted as (
       select key as model, (value->>'input')::numeric as input, (value->>'output')::numeric as output, $2::text as currency
       from jsonb_each($1)
     ), gone as (delete from model_prices where model not in (select model from wanted))
     insert into model_prices select * from wanted except select * from model_prices
     on conflict (model) do update set input = excluded.input, output = excluded.output, currency = excluded.currency`,
    [JSON.stringify(models), currency],
  );
}
