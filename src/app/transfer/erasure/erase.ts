import { splitAddress } from "../../../domain/people.ts";
import type { Customer } from "../../../domain/records.ts";
import { say } from "../../../domain/reply.ts";
import { deleteCheckpoints } from "../../../infra/postgres/checkpoints.ts";
import { type Database, type Sql, transaction } from "../../../infra/postgres/database.ts";
import { audit } from "../../../tools/audit.ts";
import { column, type Traces, tracesOf } from "./traces.ts";

const ERASED = "(erased)";

/** Blanks messages and posts, and returns their conversations. The rows stay, so that a redelivered message is still known. */
async function blankTranscripts(
  sql: Sql,
  { id, addresses, conversations, turns, pattern }: Traces,
): Promise<string[]> {
  const messages = await sql.query<{
    conversation_id: string | null;
    turn_id: string | null;
    trace: string | null;
  }>({
    text: `update inbox set content = jsonb_build_object('text', $5::text),
             status = case when status = 'pending' then 'silent' else status end, reason = case when status = 'pending' then 'erased' else reason end
           where conversation_id is not null and (conversation_id = any($1) or sender = any($2) or turn_id = any($3) or content ->> 'text' ~* $4)
           returning conversation_id, turn_id, split_part(trace, '-', 1) as trace`,
    values: [conversations, addresses, turns, pattern, ERASED],
  });
  const turnIds = messages.rows.flatMap(({ turn_id }) => turn_id ?? []);
  const traceIds = messages.rows.flatMap(({ trace }) => trace ?? []);
  await sql.query(
    "delete from outbox where kind = 'mail' and (lane ~* $1 or split_part(trace, '-', 1) = any($2))",
    [pattern, traceIds],
  );
  const posts = await column<string | null>(
    sql,
    `with cards as (select card_id from escalations where customer_id = $1 or asker ->> 'id' = any($6))
     update outbox set body = $5, guard = null, notices = '[]', if_taken_over = null, file_id = null,
       status = case when status in ('held', 'pending', 'failed') then 'dropped' else status end
     where conversation_id = any($2) or split_part(trace, '-', 1) = any($3) or id in (table cards) or under_id in (table cards)
       or concat(body, guard, if_taken_over) ~* $4 and (status not in ('held', 'pending') or kind <> 'card')
       or kind = 'event' and body -> 0 ->> 'text' ~ ('"customer_id":' || $1 || '[,}]')
     returning conversation_id as value`,
    [id, conversations, traceIds, pattern, JSON.stringify([say(ERASED)]), addresses],
  );
  for (const text of [
    "update turns set report = report - 'escalation', last_error = null where id = any($1)",
    "delete from files where turn_id = any($1)",
    "delete from help_questions where turn_id = any($1)",
    "delete from tool_writes where turn_id = any($1)",
  ])
    await sql.query(text, [turnIds]);
  return [
    ...new Set(
      [...conversations, ...messages.rows.map((row) => row.conversation_id), ...posts].flatMap(
        (one) => one ?? [],
      ),
    ),
  ];
}

async function deleteLeftovers(
  sql: Sql,
  { id, tickets, addresses, conversations, pattern }: Traces,
): Promise<void> {
  const run = (text: string, ...values: unknown[]): Promise<unknown> => sql.query({ text, values });
  for (const table of ["confirmations", "approvals"]) {
    const isAboutThem =
      "args -> 'customer_id' = to_jsonb($1::int) or args -> 'ticket_id' <@ to_jsonb($2::int[])";
    await run(
      `delete from ${table} where ${isAboutThem} or conversation_id = any($3) or args::text ~* $4`,
      id,
      tickets,
      conversations,
      pattern,
    );
  }
  await run("delete from remembered_queries where question ~* $1 or plan::text ~* $1", pattern);
  // A chart or a long result can name them in a way that no search finds.
  await run("delete from files where position < 0");
  await run(
    `delete from tool_writes where result::text ~* $1 or result::jsonb #> '{data,customer_id}' = to_jsonb($2::int) or tool = 'update_customer' and result::jsonb #> '{data,id}' = to_jsonb($2::int)`,
    pattern,
    id,
  );
  await run(
    "delete from drafts where asker ->> 'id' = any($1) or concat_ws(' ', request, answer, sent_instead) ~* $2",
    addresses,
    pattern,
  );
  await run("delete from escalations where asker ->> 'id' = any($1)", addresses);
  for (const table of ["carried_focus", "deferred_requests", "verifications"])
    await run(`delete from ${table} where person = any($1)`, addresses);
  const people = addresses.map(splitAddress);
  await run(
    "delete from adapter_state using unnest($1::text[], $2::text[]) person(platform, id) where adapter_state.platform = person.platform and position(':' || id || ':' in key || ':') > 0",
    people.map(({ platform }) => platform),
    people.map((person) => person.id),
  );
  await run("delete from tickets where customer_id = $1", id);
  await run("delete from customers where id = $1", id);
  // Other people's records stay, less the mention.
  for (const [table, field] of [
    ["tickets", "issue"],
    ["ticket_events", "text"],
    ["escalations", "request"],
    ["escalations", "tried"],
  ])
    await run(
      `update ${table} set ${field} = regexp_replace(${field}, $1, $2, 'gi') where ${field} ~* $1`,
      pattern,
      ERASED,
    );
  await run("update escalations set brief = null where brief::text ~* $1", pattern);
}

/** Removes a customer, their tickets, and what conversations and checkpoints hold of them, in one transaction. */
export function eraseCustomer(
  db: Database,
  customer: Customer,
): Promise<{ tickets: number; conversations: number }> {
  return transaction(db, async (sql) => {
    const traces = await tracesOf(sql, customer);
    const touched = await blankTranscripts(sql, traces);
    await deleteLeftovers(sql, traces);
    // The fence moves on, so that a turn in hand cannot commit what it has read.
    await sql.query("update conversations set checkpoint_id = null, fence = fence + 1 where id = any($1)", [
      touched,
    ]);
    await deleteCheckpoints(sql, touched);
    await audit(sql, { actor: "command line", action: "erase", args: { customer_id: customer.id } });
    return { tickets: traces.tickets.length, conversations: touched.length };
  });
}
