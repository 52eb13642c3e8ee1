import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parseAst } from "vitest/node";
import { packagePath } from "../src/infra/package-path.ts";
import { MIGRATIONS_TABLE } from "../src/infra/postgres/migrate.ts";
import { testDatabase } from "./support/servers.ts";

// Only a table's owner names it in SQL. Others call the owner, or read a view that a migration declares.

const OWNERS = {
  "src/messaging/": "conversations turns inbox outbox files timers adapter_state restored_work",
  "src/tickets/": "tickets ticket_events ticket_participants escalations",
  "src/customers/":
    "customers contacts customer_domains account_notes remembered_turns forgotten_tickets account_tags",
  "src/people/": "links former_links tokens sign_ins verifications deferred_requests colleagues",
  "src/pending/": "confirmations approvals drafts answer_topics topic_answers topic_questions",
  "src/desk/":
    "cards ticketless_alerts channels channel_modes pause carried_focus help_questions watches channel_questions policy_mistakes",
  "src/desk/answers/": "saved_answers answer_previews",
  "src/incidents/":
    "incidents incident_tickets incident_proposals incident_reports broadcasts broadcast_steps",
  "src/trackers/": "trackers tracker_issues ticket_issues issue_filings",
  "src/demo/": "sample_scenes",
  "src/languages/": "translations",
  "src/tools/": "tool_writes audit_log plugin_logins plugin_problems",
  "src/models/": "model_usage",
  "mcp-servers/knowledge/": "help_sources help_pages",
  "mcp-servers/analytics/": "reporting_login remembered_queries business_hours model_prices",
  "src/infra/postgres/migrate.ts": MIGRATIONS_TABLE,
  "src/infra/postgres/checkpoints.ts":
    "langgraph.checkpoints langgraph.checkpoint_blobs langgraph.checkpoint_writes langgraph.checkpoint_migrations",
};
const OWNED = Object.entries(OWNERS).flatMap(([owner, tables]) =>
  tables.split(" ").map((table) => ({ owner, table })),
);

const VIEWS = readdirSync(packagePath("migrations")).flatMap((file) =>
  [...readFileSync(packagePath("migrations", file), "utf8").matchAll(/^create view ([\w.]+)/gm)].map(
    ([, name]) => name,
  ),
);

/** The source's strings, with a `?` for each substitution. A `table` property counts as a statement. */
function stringsIn(source) {
  const found = [];
  JSON.stringify(parseAst(source, { lang: "ts" }), (_, node) => {
    if (node?.type === "TemplateLiteral") found.push(node.quasis.map(({ value }) => value.raw).join("?"));
    if (node?.type === "Literal" && typeof node.value === "string") found.push(node.value);
    if (node?.type === "Property" && node.key.name === "table") found.push(`from ${node.value.value}`);
    return typeof node === "bigint" ? null : node;
  });
  return found;
}

/** What can stand before a table's name. A name that reaches a statement in a variable is not seen. */
const BEFORE_TABLE = [
  String.raw`\b(?:from|join|into|using|table|truncate|copy|analyze)\s+(?:only\s+)?`,
  String.raw`\bupdate\s+(?=[\w.]+(?:\s+\w+)?\s+set\b)`,
  // In a list of tables, at the start of a piece of SQL with its alias, or as a type or a function's argument.
  String.raw`\b(?:from|using|truncate|analyze)\s+(?:[\w.?]+(?: \w+)?,\s*)+`,
  String.raw`^(?=\w+ [a-z](?: |$)(?:left |join |$))`,
  String.raw`::|(?:regclass|sequence)\('`,
].join("|");

function breaches(file, source) {
  const strings = stringsIn(source).map((text) => text.toLowerCase());
  const names = (before, name) => {
    const pattern = `(?:${before})(?:public\\.)?${name}\\b`;
    return strings.some((text) => text.includes(name) && new RegExp(pattern).test(text));
  };
  return [
    ...OWNED.filter(({ owner, table }) => !file.startsWith(owner) && names(BEFORE_TABLE, table)).map(
      ({ owner, table }) => `${file} names ${table}, which belongs to ${owner}`,
    ),
    ...VIEWS.filter((view) => names(String.raw`\b(?:into|update|delete\s+from)\s+`, view)).map(
      (view) => `${file} writes to the view ${view}`,
    ),
  ];
}

test("every table has one owner, and every view is declared in a migration", async () => {
  const { rows } = await testDatabase();
  // The queue's schema is BullMQ's own.
  const found = await rows(
    `select concat(nullif(table_schema, 'public') || '.', table_name) as name, table_type = 'VIEW' as is_view
     from information_schema.tables where table_schema not in ('pg_catalog', 'information_schema', 'bullmq')`,
  );
  const named = (isView) => found.flatMap(({ name, is_view }) => (is_view === isView ? name : [])).sort();
  expect(named(false)).toEqual(OWNED.map(({ table }) => table).sort());
  expect(named(true)).toEqual([...VIEWS].sort());
});

test("no source names a table that it does not own, or writes to a view", () => {
  const files = ["src", "graphs", "mcp-servers", "adapters"].flatMap((folder) =>
    readdirSync(packagePath(folder), { recursive: true })
      .filter((file) => file.endsWith(".ts"))
      .map((file) => `${folder}/${file}`),
  );
  expect(files).toContain("src/tickets/store.ts");
  expect(files.flatMap((file) => breaches(file, readFileSync(packagePath(file), "utf8")))).toEqual([]);
});

test.each([
  ['"select id from tickets"', 1],
  ["`SELECT 1 FROM cards\n  JOIN public.outbox ON true`", 1],
  ['"select 1 from cards c, inbox i, turns"', 2],
  ['"update tickets t set priority = $1"', 1],
  ['"insert into links values ($1)"', 1],
  ['"delete from langgraph.checkpoints"', 1],
  ['({ from: "customers c" })', 1],
  ['oldRows({ table: "inbox" })', 1],
  ['"delete from resolved_tickets"', 1],
  ['"select id from resolved_tickets join cards on true" // from tickets', 0],
])("in the desk, %s makes %i breaches", (source, count) => {
  expect(breaches("src/desk/planted.ts", source)).toHaveLength(count);
});
