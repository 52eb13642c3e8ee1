import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { withClient } from "../../src/infra/postgres/database.ts";
import { MINUTE_MS, SECOND_MS } from "../../src/infra/time.ts";
import { scratchFolder } from "../support/servers.ts";
import { addressesIn, filesOf } from "./releases.ts";

/** In UTC, as Postgres or JSON writes it. The fraction of a second is left as it is. */
const TIMESTAMP = /(\d{4}-\d\d-\d\d)([ T])(\d\d:\d\d:\d\d)/g;

export function outsideOf(version) {
  return JSON.parse(readFileSync(filesOf(version).outside, "utf8"));
}

/** A release's dump and backup, as if it had been stopped a minute ago between this world's platforms. So nothing in them ever expires. */
export function storedBy(version, world) {
  const files = filesOf(version);
  const addresses = addressesIn(world);
  const ageMs = Date.now() - MINUTE_MS - Date.parse(outsideOf(version).stoppedAt);
  const shiftMs = Math.floor(ageMs / SECOND_MS) * SECOND_MS;
  const shifted = (_match, day, separator, time) =>
    new Date(Date.parse(`${day}T${time}Z`) + shiftMs).toISOString().slice(0, 19).replace("T", separator);
  const read = (path) =>
    gunzipSync(readFileSync(path))
      .toString()
      .replace(TIMESTAMP, shifted)
      .replace(/http:\/\/\w+\.invalid/g, (name) => addresses[name]);

  const backup = join(scratchFolder(), "deskhand.backup");
  writeFileSync(backup, gzipSync(read(files.backup)));
  return { backup, dump: read(files.dump) };
}

export function loadDump(url, dump) {
  return withClient(url, async (client) => {
    // A release goes without this extension where Postgres lacks it.
    const { rowCount } = await client.query("select from pg_available_extensions where name = 'pg_trgm'");
    await client.query(rowCount ? dump : dump.replace(/^(?:CREATE|COMMENT) .*_trgm.*\n/gm, ""));
  });
}

/** By table: every row that is the user's. The queue and the records of migrations are not. */
export function rowsIn(url) {
  return withClient(url, async (client) => {
    const { rows: tables } = await client.query(
      `select format('%I.%I', schemaname, tablename) as name from pg_tables
       where schemaname not in ('pg_catalog', 'information_schema', 'bullmq') and tablename not like '%migrations'`,
    );
    const found = {};
    for (const { name } of tables) {
      const { rows } = await client.query(`select to_jsonb(entry) as entry from ${name} entry`);
      found[name] = rows.map(({ entry }) => entry);
    }
    return found;
  });
}

/** Each value that is not null, by its path in the row. */
function valuesOf(value, path = "") {
  if (value === null) return [];
  if (typeof value !== "object") return [{ path, text: String(value) }];
  return Object.entries(value).flatMap(([key, inner]) => valuesOf(inner, `${path}.${key}`));
}

/**
 * What `after` lacks of `before`. A table that still has its columns must have each row, and may add to it.
 * One that has been rebuilt must have left each of its values somewhere.
 */
export function lostBetween(before, after) {
  const everywhere = new Set(valuesOf(after).map(({ text }) => text));
  const named = ({ path, text }) => `${path} = ${text}`;
  return Object.entries(before).flatMap(([table, rows]) => {
    const now = after[table];
    const isRebuilt = !now || Object.keys(rows[0] ?? {}).some((column) => now[0] && !(column in now[0]));
    if (isRebuilt) {
      const lost = rows.flatMap((row) => valuesOf(row)).filter(({ text }) => !everywhere.has(text));
      return lost.map((value) => table + named(value));
    }
    const kept = now.map((row) => new Set(valuesOf(row).map(named)));
    return rows.flatMap((row) => {
      const values = valuesOf(row).map(named);
      const lacks = kept.map((candidate) => values.filter((value) => !candidate.has(value)));
      const [fewest = values] = lacks.sort((a, b) => a.length - b.length);
      return fewest.map((value) => table + value);
    });
  });
}
