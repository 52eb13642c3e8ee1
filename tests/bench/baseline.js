// The same packages, wired the plain way: a Bolt listener, a job for each message, four model calls in a row, and
// LangGraph's default checkpointing. To be fair to it, it has Deskhand's own tools, concurrency and job locks, it drops
// redelivered events by their job id, and it retries a job that fails.
import { channel } from "node:diagnostics_channel";
import { END, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import { ChatOpenAI } from "@langchain/openai";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { App, LogLevel } from "@slack/bolt";
import { createPostgresBackend, Queue, Worker } from "bullmq";
import { Redis } from "ioredis";
import pg from "pg";
import { z } from "zod";

const built = (path) => import(new URL(`../../dist/${path}`, import.meta.url).href);
const { env } = process;
const role = process.argv[2] ?? "both";
const steps = channel("deskhand:step");

function pool(options) {
  const made = new pg.Pool({ connectionString: env.DATABASE_URL, max: 16, ...options });
  return made.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
}

const db = pool();
const [connection, backend] = env.REDIS_URL
  ? [new Redis(env.REDIS_URL, { maxRetriesPerRequest: null }).on("error", () => {}), undefined]
  : [pool({ max: 8, options: "-c search_path=bullmq" }), createPostgresBackend];

async function connect(server) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: "baseline", version: "1" });
  await Promise.all([server.connect(far), client.connect(near)]);
  return (await client.listTools()).tools.map((tool) => ({ ...tool, client }));
}

const config = (await built("src/app/config.js")).loadConfig({});
const log = (await built("src/infra/log.js")).createLog("silent");
const { tickets } = await (await built("src/app/desk.js")).createDesk({ config, db, log });

const tools = [
  ...(await connect(
    (await built("mcp-servers/customers/server.js")).createCustomersServer(db, async () => {}),
  )),
  ...(await connect((await built("mcp-servers/tickets/server.js")).createTicketsServer(db, tickets))),
  ...(await connect((await built("mcp-servers/knowledge/server.js")).createKnowledgeServer(db, null))),
];

const model = new ChatOpenAI({ model: "gpt-4.1-mini", timeout: 1000 * (env.OPENAI_TIMEOUT_SECONDS ?? 30) });
const routing = model.withStructuredOutput(z.object({ intents: z.array(z.string()), urgent: z.boolean() }));
const prompted = (job, { messages }) => [
  { role: "system", content: `You work at a support desk. ${job}` },
  ...messages,
];

/** A node that lets the model pick among some tools, and runs what it picks. */
function specialist(job, names) {
  const own = tools.filter(({ name }) => names.includes(name));
  const bound = model.bindTools(
    own.map(({ name, description, inputSchema: parameters }) => ({
      type: "function",
      function: { name, description, parameters },
    })),
  );
  return async (state, { configurable: { user } }) => {
    const answer = await bound.invoke(prompted(job, state));
    steps.publish("mid-graph");
    const messages = answer.tool_calls.length > 0 ? [answer] : [];
    for (const { id, name, args } of answer.tool_calls) {
      const { rows } = await db.query("select customer_id from links where address = $1", [user]);
      const customerId = rows[0].customer_id;
      const caller = {
        person: { id: user, name: user, role: "customer", customerId },
        audience: { kind: "private" },
      };
      const { content } = await own
        .find((tool) => tool.name === name)
        .client.callTool({
          name,
          arguments: name === "create_ticket" ? { ...args, customer_id: customerId } : args,
          _meta: { "deskhand/call": { caller, turn: null, writeKey: null } },
        });
      if (name === "create_ticket") steps.publish("written");
      messages.push({ role: "tool", tool_call_id: id, content: content[0].text });
    }
    return { messages };
  };
}

const graph = new StateGraph(MessagesAnnotation)
  .addNode("router", async (state, { configurable }) => {
    configurable.route(await routing.invoke(prompted("Say what the message asks for.", state)));
    return {};
  })
  .addNode(
    "customer-data",
    specialist("Fetch the records needed.", ["get_customer", "get_ticket", "list_tickets"]),
  )
  .addNode("support", specialist("Find help, or open a ticket.", ["search_help", "create_ticket"]))
  .addNode("synthesize", async (state) => ({
    messages: [await model.invoke(prompted("Write the reply.", state))],
  }))
  .addEdge(START, "router")
  .addEdge("router", "customer-data")
  .addEdge("customer-data", "support")
  .addEdge("support", "synthesize")
  .addEdge("synthesize", END)
  .compile({ checkpointer: new PostgresSaver(db, undefined, { schema: "langgraph" }) });

const app = new App({
  token: env.SLACK_BOT_TOKEN,
  signingSecret: env.SLACK_SIGNING_SECRET,
  clientOptions: { slackApiUrl: env.SLACK_API_URL },
  logLevel: LogLevel.ERROR,
});

async function answer({ data: { channel, thread_ts, user, text } }) {
  const route = {};
  const { messages } = await graph.invoke(
    { messages: [{ role: "user", content: text }] },
    {
      configurable: {
        thread_id: `${channel}/${thread_ts}`,
        user: `slack:${user}`,
        route: (found) => Object.assign(route, found),
      },
    },
  );
  steps.publish("committed");
  if (route.intents.includes("billing_dispute"))
    await app.client.chat.postMessage({
      channel: "CTRIAGE",
      text: `Needs a person: ${text}`,
      unfurl_links: false,
    });
  await app.client.chat.postMessage({ channel, thread_ts, text: messages.at(-1).text, unfurl_links: false });
  steps.publish("posted");
}

const queue = new Queue("baseline", { connection }, backend).on("error", () => {});
app.message(async ({ message: { channel, channel_type, ts, thread_ts = ts, user, text }, body }) => {
  const job = { channel, user, text, ...(channel_type !== "im" && { thread_ts }) };
  await queue.add("message", job, {
    jobId: body.event_id,
    attempts: 3,
    backoff: { type: "exponential", delay: 1000 },
  });
  steps.publish("stored");
});

if (role !== "web") {
  const options = { connection, concurrency: 16, lockDuration: 10_000, stalledInterval: 2000 };
  await new Worker("baseline", answer, options, backend).on("error", () => {}).waitUntilReady();
}
const server = await app.start({ port: 0, host: "127.0.0.1" });
console.log(`The baseline is listening on http://127.0.0.1:${server.address().port}\nTriage`);
