import { userOf } from "../../../../adapters/terminal/persona.ts";
import { TERMINAL } from "../../../domain/adapter.ts";
import { address } from "../../../domain/people.ts";
import type { Customer } from "../../../domain/records.ts";
import { head } from "../../../domain/text.ts";
import { PLUGIN_SEPARATOR } from "../../../domain/tools.ts";
import type { Sql } from "../../../infra/postgres/database.ts";

const IDENTIFYING = /\S[ @]\S|\d{5}|\d[.-]\d|^\p{sc=Han}{3}/u;
/** A table cuts a name or an address short, but never below this. */
const SHORTEST_CUT = 19;
/** Of audit rows: the call got to one of our records. A refused one did not, and a plug-in's ids are its own. */
const REACHED = `outcome in ('ok', 'rehearsed') and position('${PLUGIN_SEPARATOR}' in action) = 0`;

/** Everything by which a customer's data is found. */
export interface Traces {
  id: number;
  tickets: number[];
  /** Their chat addresses and linked channels. */
  addresses: string[];
  /** The conversations that are theirs through and through. */
  conversations: string[];
  /** The turns, anyone's, that read or changed their records. */
  turns: string[];
  /** Matches their name, addresses and phone numbers, past ones too. */
  pattern: string;
}

export async function column<Value>(sql: Sql, text: string, values: unknown[]): Promise<Value[]> {
  return (await sql.query<{ value: Value }>({ text, values })).rows.map(({ value }) => value);
}

/** As the value stands in plain text and in JSON, whole or cut short, and not inside another word. */
function patternFor(values: string[]): string {
  const spellings = values.flatMap((value) => [value, JSON.stringify(value).slice(1, -1)]);
  const escaped = (text: string): string => text.replace(/[^\p{L}\p{N} ]/gu, "\\$&");
  const forms = spellings.flatMap((text) => [
    `${escaped(text)}(?![[:alnum:]])`,
    ...(text.length > SHORTEST_CUT ? [`${escaped(head(text, SHORTEST_CUT).trimEnd())}[^…\\n]{0,21}…`] : []),
  ]);
  return `(?:(?<![[:alnum:]])|(?<=\\\\n))(?:${[...new Set(forms)].join("|") || "(?!)"})`;
}

export async function tracesOf(sql: Sql, { id, name, email, phone }: Customer): Promise<Traces> {
  const tickets = await column<number>(sql, "select id as value from tickets where customer_id = $1", [id]);
  const addresses = await column<string>(
    sql,
    `select address as value from links where customer_id = $1
     union select 'a2a:' || id from tokens where customer_id = $1
     union select asker ->> 'id' from escalations where customer_id = $1 and asker ->> 'role' in ('customer', 'guest')
     union select actor from audit_log where role = 'customer' and ${REACHED} and ids @> jsonb_build_object('customer_id', $1::int)
     union select 'web:customer-' || $1 union select $2`,
    [id, address(TERMINAL, userOf({ role: "customer", customerId: id }, ""))],
  );
  // Someone who has since been linked to another customer is that customer's now.
  const moved = await column<string>(
    sql,
    "select address as value from links where address = any($1) and customer_id <> $2",
    [addresses, id],
  );
  const own = addresses.filter((one) => !moved.includes(one));
  const conversations = await column<string>(
    sql,
    `select id as value from conversations where started_by = any($1) or split_part(key, '/', 1) = any($1)
     union select conversation_id from tickets where customer_id = $2 and conversation_id is not null and not issue_is_internal`,
    [own, id],
  );
  const turns = await column<string>(
    sql,
    `select distinct turn_id as value from audit_log
     where turn_id is not null and ${REACHED} and (ids -> 'customer_id' = to_jsonb($1::int) or (ids ->> 'ticket_id')::numeric = any($2::int[]))`,
    [id, tickets],
  );
  const past = await column<string>(
    sql,
    `select distinct value from tool_writes, jsonb_each_text(result::jsonb -> 'data') field
     where tool = 'update_customer' and result::jsonb #> '{data,id}' = to_jsonb($1::int) and field.key in ('name', 'email', 'phone') and value is not null`,
    [id],
  );
  // A name of one word, such as Will, is too often just a word in what other people wrote.
  const values = [name, email, phone, ...past].flatMap((value) =>
    value && IDENTIFYING.test(value.trim()) ? [value.trim()] : [],
  );
  return { id, tickets, addresses: own, conversations, turns, pattern: patternFor(values) };
}
