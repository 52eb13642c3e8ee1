import { setTimeout as sleep } from "node:timers/promises";
import { alignTable } from "../../src/domain/reply.ts";
import { packagePath } from "../../src/infra/package-path.ts";
import { callTool } from "./fake-model.ts";
import { slowly } from "./model-stream.ts";
import { launch, listeningAt } from "./program.ts";

// What the chaos run and the benchmark share: many customers, a model that serves any of them, and the programs.

export const FIRST_CUSTOMER = 100_000;

const WANTS = [
  {
    asks: /ticket (\d+)/,
    intent: "ticket_status",
    tool: "get_ticket",
    args: ([, id]) => ({ ticket_id: Number(id) }),
  },
  {
    asks: /my account/,
    intent: "account_info",
    tool: "get_customer",
    args: () => ({ customer_id: FIRST_CUSTOMER }),
  },
  {
    asks: /.*charged twice.*/,
    intent: "billing_dispute",
    tool: "create_ticket",
    args: ([issue]) => ({ issue }),
  },
  { asks: /summari[sz]e/i, intent: "question", tool: "list_tickets", args: () => ({ status: "resolved" }) },
  { asks: /.*\?/, intent: "question", tool: "search_help", args: ([query]) => ({ query }) },
];

/** Does what a capable model would, for either program: it calls the tool that it lacks, and else answers. */
function think({ messages, tools = [], response_format }) {
  const asked = messages.findLastIndex(({ role }) => role === "user");
  const text = messages[asked].content;
  const want = WANTS.find(({ asks }) => asks.test(text));
  if (response_format) {
    return JSON.stringify({
      intents: [want?.intent ?? "small_talk"],
      urgent: false,
      customer_id: null,
      ticket_id: null,
    });
  }
  const isKnown =
    messages.slice(asked).some(({ role }) => role === "tool") ||
    messages[asked - 1].content?.includes(`\n${want?.tool}(`) ||
    messages[0].content.includes("Already handled");
  const canCall = tools.some((tool) => tool.function.name === want?.tool);
  return canCall && !isKnown ? callTool(want.tool, want.args(want.asks.exec(text))) : `You asked: ${text}`;
}

export const LAST_SENTENCE = "That is all for today.";

/** Makes the fake model begin every answer after `pace.delayMs`, or never while `pace.hangs`. With `pace.writingMs`, its answers are longer and take that long. */
export function mindOf(model) {
  const pace = { delayMs: 0, writingMs: 0, hangs: false, calls: 0 };
  const paced = (answer) => async (request) => {
    pace.calls++;
    // A long run would otherwise keep every request.
    model.requests.length = 0;
    if (pace.hangs) await new Promise(() => {});
    if (pace.delayMs > 0) await sleep(pace.delayMs);
    return answer(request);
  };
  const { brief } = model;
  model.brief = paced(() => brief);
  model.unscripted = paced((request) => {
    const step = think(request);
    const isProse = typeof step === "string" && !request.response_format;
    return isProse && pace.writingMs > 0
      ? slowly(pace.writingMs, `${step}\n\nThe page has more on it. It is worth reading. ${LAST_SENTENCE}`)
      : step;
  });
  return pace;
}

/** Adds a customer for each chat address, numbered from `FIRST_CUSTOMER`. */
export async function addCustomers(world, addresses) {
  await world.rows(
    `with added as (
       insert into customers (id, name, email) select $2 + n - 1, 'Customer ' || n, n || '@crowd.example'
       from generate_series(1, cardinality($1::text[])) n
     ) insert into links (address, customer_id) select address, $2 + n - 1 from unnest($1) with ordinality given(address, n)`,
    [addresses, FIRST_CUSTOMER],
  );
}

const PROGRAMS = {
  deskhand: (role) => [packagePath("dist/src/cli/main.js"), "start", "--role", role],
  baseline: (role) => [packagePath("tests/bench/baseline.js"), role],
};

export async function startProgram(name, role, env, nodeOptions = []) {
  const program = launch(process.execPath, [...nodeOptions, ...PROGRAMS[name](role)], env);
  return Object.assign(program, { url: await listeningAt(program) });
}

export function printTable(title, columns, rows) {
  const lines = alignTable({ columns, rows: rows.map((row) => row.map(String)) });
  process.stdout.write(`\n${title}\n${lines.join("\n")}\n\n`);
}
