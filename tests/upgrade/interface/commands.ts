import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fieldNames, schemaNames } from "./names.js";

const FILES = {
  "cases.jsonl": [
    { text: "I was charged twice", intent: "small_talk" },
    { text: "how do I download an invoice?", sources: ["invoices.md"] },
    { text: "how many tickets are open?", sql: "select count(*) from tickets" },
    { conversation: [{ text: "thanks" }] },
  ]
    .map((line) => JSON.stringify(line))
    .join("\n"),
  "flawed.csv":
    "name,email,status,created_at,notes\nAda One,ada@example.com,active,,x\nBo Two,not an address,active,,\n" +
    "Cy Three,cy@example.com,active,not a date,\nAda One,ada@example.com,active,,x\n,,active,,x\n" +
    "name,email,status,created_at,notes\n",
};

/** Each command that prints JSON, with its arguments. Different conversations show different fields. */
const JSON_COMMANDS = [
  ["status"],
  ["audit", "--limit", "1000"],
  ["trace"],
  ["trace", "slack:DUGUEST"],
  ["trace", "slack:DULEAD"],
  ["trace", "slack:DUMEMBER"],
  ["docs gaps"],
  ["import", "customers", "flawed.csv", "--dry-run"],
  ["eval", "cases.jsonl", "--docs", "help"],
  ["ask", "--as", "staff", "show customer 1"],
];

/** Arguments for the tools that need some. A result can hold more fields than its schema names. */
const TOOL_CALLS = {
  get_customer: { customer_id: 2 },
  get_customer_history: { customer_id: 2 },
  search_customers: { query: "Olga" },
  update_customer: { customer_id: 2, name: "Olga Another" },
  get_ticket: { ticket_id: 3 },
  create_ticket: { customer_id: 2, issue: "The logo is upside down" },
  comment_on_ticket: { ticket_id: 1, text: "Seen again today" },
  update_ticket: { ticket_id: 1, priority: "high" },
  escalate_ticket: { ticket_id: 1, reason: "It has waited too long" },
  search_help: { query: "download an invoice" },
  read_help_page: { path: "plans.md" },
  get_table_schema: { table_name: "tickets" },
  execute_sql: { sql: "select count(*) from tickets" },
  run_report: { report: "backlog" },
};

export async function readTools(checkout, note) {
  const json = async (...args) => JSON.parse(await checkout.run("tools", ...args));
  for (const who of ["guest", "customer:2", "staff"])
    await note(`tools for ${who}`, async () => {
      const [role] = who.split(":");
      return (await json("list", "--as", who, "--json")).flatMap(({ name, inputSchema }) => [
        `tool ${name} for ${role}`,
        ...Object.keys(inputSchema.properties ?? {}).map((key) => `tool ${name} for ${role} .${key}`),
      ]);
    });
  for (const { name, inputSchema, outputSchema, ...rest } of await json("list", "--as", "lead", "--json"))
    await note(`tool ${name}`, async () => {
      const result = await json("call", name, JSON.stringify(TOOL_CALLS[name] ?? {}), "--as", "lead");
      return [
        ...fieldNames("json tools list []", { name, inputSchema: null, outputSchema: null, ...rest }),
        ...schemaNames(`tool ${name} input`, inputSchema),
        ...schemaNames(`tool ${name} result`, outputSchema, { demands: false }),
        ...fieldNames(`tool ${name} result`, result),
      ];
    });
  await note("a failed call", async () => fieldNames("tool failure ", await json("call", "get_customer")));
  await note("a call that needs approval", async () =>
    fieldNames("tool approval ", await json("call", "update_customer", "customer_id=3", "status=disabled")),
  );
}

export async function readCommandOutputs(checkout, note) {
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(checkout.folder, name), text);
  const columnsOf = async (...args) => (await checkout.run(...args)).split(/\r?\n/)[0].split(",");

  for (const [command, ...args] of JSON_COMMANDS)
    await note(command, async () => {
      const output = await checkout.run(...command.split(" "), ...args, "--json");
      return fieldNames(`json ${command} `, JSON.parse(output));
    });
  for (const kind of ["customers", "tickets", "conversations", "audit"])
    await note(`export ${kind}`, async () => {
      const [line] = (await checkout.run("export", kind, "--format", "jsonl")).split("\n");
      return [
        ...(await columnsOf("export", kind)).map((column) => `export ${kind} csv ${column}`),
        ...Object.keys(JSON.parse(line)).map((column) => `export ${kind} jsonl ${column}`),
      ];
    });
  await note("channels --csv", async () =>
    (await columnsOf("channels", "--csv")).map((column) => `export channels csv ${column}`),
  );
}
