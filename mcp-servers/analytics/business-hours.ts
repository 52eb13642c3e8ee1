import type { Sql } from "../../src/infra/postgres/database.ts";
import { type Hours, WEEKDAYS } from "../../src/tickets/hours.ts";

const ALL_DAY = [{ from: 0, to: 24 * 60 }];

/** Gives the reporting views the hours to count in. It writes only when they have changed. */
export async function storeBusinessHours(sql: Sql, { zone, week, holidays }: Hours): Promise<void> {
  if (!week && holidays.length === 0) {
    await sql.query("delete from business_hours");
    return;
  }
  const spans = WEEKDAYS.flatMap((day, index) =>
    (week ? (week[day] ?? []) : ALL_DAY).map(({ from, to }) => [index + 1, from, to]),
  );
  await sql.query(
    `insert into business_hours (zone, spans, holidays)
     select $1::text, $2::integer[], $3::date[] except select zone, spans, holidays from business_hours
     on conflict (single) do update set zone = excluded.zone, spans = excluded.spans, holidays = excluded.holidays`,
    [zone, spans, holidays],
  );
}
