import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { loadConfig, readPolicy } from "../../src/app/config.ts";
import { withToolbox } from "../../src/app/toolbox.ts";
import { packagePath } from "../../src/infra/package-path.ts";
import { isAlive } from "../../src/infra/postgres/embedded/processes.ts";
import { waitForPlugins } from "../../src/tools/plugins/waiting.ts";
import { callTool, toolResults } from "../support/fake-model.ts";
import { httpPlugin } from "../support/fake-plugin.ts";
import { shown } from "../support/fake-slack.ts";
import { serve } from "../support/program.ts";
import { scratchFolder, silentLog, until } from "../support/servers.ts";
import { slackWorld, surroundings } from "../support/world.ts";

const ORDERS = {
  ...parse(readFileSync(packagePath("examples/orders/deskhand.yaml"), "utf8")).mcpServers.orders,
  args: [packagePath("examples/orders/server.js")],
};
const EVERYTHING = packagePath("node_modules/@modelcontextprotocol/server-everything/dist/index.js");
const READS = { "*": { read_only: true } };

async function withTools(mcpServers, work, { as = { role: "staff", customerId: null }, env = {} } = {}) {
  const world = await surroundings({ policy: { mcpServers }, env });
  await withToolbox(
    { config: loadConfig(world.env), storage: world.storage, log: silentLog },
    as,
    async (toolbox, plugins) => {
      await waitForPlugins(plugins, () => {});
      await work(toolbox, plugins, world);
    },
  );
}

/** Starts a server through a wrapper script, as `npx` would, and notes the id of the real process. */
function wrapped(script) {
  const pidFile = join(scratchFolder(), "pid");
  return {
    command: "sh",
    args: ["-c", `sh -c 'echo $$ > ${pidFile}; exec ${script}'; true`],
    get pid() {
      return Number(readFileSync(pidFile, "utf8"));
    },
  };
}

const started = ({ command, args }, more = {}) => ({ command, args, ...more });

describe("in a customer's chat", () => {
  test("the example answers “where is order 1042?”, for its owner only", async () => {
    const world = await slackWorld({ withModel: true, policy: { mcpServers: { orders: ORDERS } } });
    await world.link("UCUSTOMER", 5);
    await world.link("UOTHER", 6);
    await until(async () => (await world.readiness()).checks["plug-in orders"] === "ok");
    const echo = (request) =>
      toolResults(request)
        .map((result) => result.data?.status ?? result.error)
        .join(" ");
    world.model.script(callTool("orders__get_order", { order_number: 1042 }), echo);
    expect((await world.dm("UCUSTOMER", "where is order 1042?")).map(shown)).toEqual(["shipped"]);
    const offered = world.model.requests
      .at(-1)
      .tools.find((tool) => tool.function.name === "orders__get_order");
    expect(Object.keys(offered.function.parameters.properties)).toEqual(["order_number"]);

    const tries = [{}, { customer_id: 5 }, { customerId: 5 }, { order_number: "soon" }];
    world.model.script(
      { tools: tries.map((args) => ({ name: "orders__get_order", args: { order_number: 1042, ...args } })) },
      "Sorry.",
    );
    await world.dm("UOTHER", "where is order 1042?");
    expect(toolResults(world.model.requests.at(-1)).map(({ error }) => error)).toEqual([
      "There is no order 1042.",
      "You can only reach the account that you are linked to.",
      "There is no argument customerId.",
      "data/order_number must be integer",
    ]);
  });

  test("a tool that is not marked read-only waits for a lead, whatever its server says, and runs once", async () => {
    const plugin = await httpPlugin(["refund"]);
    const tools = { refund: { access: "customer", pin: "account" } };
    const world = await slackWorld({
      withModel: true,
      policy: { mcpServers: { shop: { url: plugin.url, tools } } },
    });
    await world.link("UCUSTOMER", 5);
    world.model.script(callTool("shop__refund"), "One moment.");
    const [card] = await world.dm("UCUSTOMER", "Could you sort out the gift wrap on my parcel?");
    expect(plugin.calls).toEqual([]);
    const presses = [1, 2].map(() => world.slack.press("ULEAD", card, "Approve"));
    for (const press of presses) await world.send(press);
    expect(plugin.calls).toEqual([{ name: "refund", arguments: { account: "5" } }]);
    expect(shown(card)).toContain("It returned");
  });

  test("a write whose outcome is unknown is not repeated by the turn's next attempt, and the reply says so", async () => {
    const plugin = await httpPlugin(["refund"]);
    const world = await slackWorld({
      withModel: true,
      policy: { mcpServers: { shop: { url: plugin.url, tools: { refund: { approval: false } } } } },
    });
    plugin.loseNextResponse = true;
    const loseLease = () =>
      world.rows("update conversations set fence = fence + 1, busy_until = now()").then(() => "Lost.");
    world.model.script(
      callTool("shop__refund"),
      callTool("shop__refund"),
      loseLease,
      callTool("shop__refund"),
      "Hm.",
    );
    const [reply] = await world.dm("USTAFF", "Summarise and sort out the gift wrap");
    expect(plugin.calls).toHaveLength(1);
    expect(shown(reply)).toMatch(/^Hm\.\nI sent that \(shop: refund\) but got no answer/);
  });
});

test("awkward names become legal and stay apart; long texts are cut; secrets come from settings", async () => {
  const plugin = await httpPlugin(["orders.find", "orders_find", "x".repeat(70)]);
  const shop = { url: plugin.url, headers: { "x-key": `\${SHOP_KEY}` }, tools: READS };
  await withTools(
    { shop },
    async (toolbox) => {
      const listed = toolbox.list().filter(({ name }) => name.startsWith("shop"));
      for (const [index, { name, description }] of listed.entries()) {
        expect(name).toMatch(/^[\w-]{1,64}$/);
        expect(description.length).toBeLessThanOrEqual(1000);
        expect((await toolbox.call(name, {})).data).toBe(`${plugin.names[index]} {}`);
      }
      expect((await toolbox.call(listed[0].name, { repeat: 9999 })).data.length).toBeLessThanOrEqual(8000);
      expect(plugin.headers["x-key"]).toBe("sesame");
    },
    { env: { SHOP_KEY: "sesame" } },
  );
});

test("after a server's restart, calls share one new connection; a notice refreshes the list", async () => {
  const plugin = await httpPlugin();
  await withTools({ shop: { url: plugin.url, tools: READS } }, async (toolbox) => {
    plugin.restart();
    const results = await Promise.all([1, 2, 3].map(() => toolbox.call("shop__wait", {})));
    expect(results.map(({ success }) => success)).toEqual([true, true, true]);
    expect(plugin.sessionsOpened).toBe(2);

    plugin.names = ["wait", "newcomer"];
    await until(() =>
      plugin.announceChange().then(() => toolbox.list().some(({ name }) => name === "shop__newcomer")),
    );
  });
});

test("a cached read serves only its own caller and arguments, and a misspelt pin keeps a tool to staff", async () => {
  const plugin = await httpPlugin(["balance", "secrets"]);
  const tools = {
    balance: { access: "customer", pin: "account", read_only: true, cache: "1m" },
    secrets: { access: "customer", pin: "acount", read_only: true },
  };
  await withTools(
    { shop: { url: plugin.url, tools } },
    async (toolbox, plugins) => {
      for (const args of [{}, {}, { repeat: 2 }]) await toolbox.call("shop__balance", args);
      expect(plugin.calls.map((call) => call.arguments)).toEqual([
        { account: "5" },
        { account: "5", repeat: 2 },
      ]);
      expect((await toolbox.call("shop__secrets", {})).error).toContain("cannot use");
      expect(plugins.at(-1).problem()).toContain("no argument acount");
    },
    { as: { role: "customer", customerId: 5 } },
  );
});

test("server-everything is killed in mid-call with no harm to the others, and comes back", async () => {
  const everything = wrapped(`node ${EVERYTHING} stdio`);
  const mcpServers = {
    everything: started(everything, {
      env: { ONLY: "this" },
      tools: {
        echo: { read_only: true },
        "get-env": { read_only: true },
        "trigger-long-running-operation": { approval: false },
      },
    }),
    orders: ORDERS,
    misplaced: { command: process.execPath, args: ["server.js"], cwd: packagePath("docs") },
    broken: { command: "no-such-program" },
  };
  await withTools(mcpServers, async (toolbox, plugins, world) => {
    expect(plugins.at(-1).problem()).toContain("cannot run no-such-program");
    expect(plugins.at(-2).problem()).toContain(
      `code 1, after saying "Error: Cannot find module '${packagePath("docs", "server.js")}'"`,
    );
    const environment = JSON.parse((await toolbox.call("everything__get-env", {})).data);
    expect(environment.ONLY).toBe("this");
    expect(Object.keys(environment).filter((name) => name.startsWith("VITEST"))).toEqual([]);

    const slow = toolbox.call("everything__trigger-long-running-operation", { duration: 20 }, "once");
    await until(async () => (await world.rows("select from tool_writes")).length === 1);
    await toolbox.call("everything__echo", { message: "behind it" });
    const first = everything.pid;
    process.kill(first, "SIGKILL");
    expect(await slow).toMatchObject({ outcome: "unknown" });
    expect((await toolbox.call("orders__get_order", { order_number: 1042 })).data.status).toBe("shipped");
    await until(
      () => everything.pid !== first && plugins.find(({ name }) => name === "everything").problem() === null,
    );
    expect((await toolbox.call("everything__echo", { message: "back" })).data).toContain("back");
  });
  await expect.poll(() => isAlive(everything.pid)).toBe(false);
});

test("a child that ignores its input and SIGTERM does not outlive a killed Deskhand", {
  tags: ["long"],
}, async () => {
  const stubborn = join(scratchFolder(), "stubborn.mjs");
  writeFileSync(
    stubborn,
    `process.on("SIGTERM", () => {}); setInterval(() => {}, 1000); await import(${JSON.stringify(ORDERS.args[0])});`,
  );
  const child = wrapped(`node ${stubborn}`);
  const service = await serve(await surroundings({ policy: { mcpServers: { orders: started(child) } } }));
  await expect.poll(() => isAlive(child.pid)).toBe(true);
  await service.kill();
  await expect.poll(() => isAlive(child.pid)).toBe(false);
});

test.each([
  [{ shop: { command: "x", tools: { a: { access: "customer" } } } }, "needs a pin"],
  [{ shop: { command: "x", env: { KEY: `\${MISSING}` } } }, "MISSING is not set"],
  [{ shop: { command: "x", url: "https://shop.example" } }, "a command or a url"],
  [{ shop: { command: "x", args: [`--key=\${MISSING}`] } }, "MISSING is not set"],
  [{ shop: { command: "x", start_timeout: "0s" } }, "from 1 second"],
  [{ shop: { command: "x", oauth: {} } }, "only with a url"],
  [{ shop: { url: "https://shop.example", oauth: { client_secret: "s" } } }, "needs a client_id"],
  [
    { shop: { url: "https://shop.example", oauth: { redirect_uri: "https://a.example" } } },
    "on this machine",
  ],
  [{ shop: { url: "https://shop.example", oauth: {}, headers: { authorization: "a" } } }, "and not both"],
  [{ "my shop": { command: "x" } }, "must be named"],
])("a mistake in mcpServers is named: %j", (mcpServers, message) => {
  const file = join(scratchFolder(), "deskhand.yaml");
  writeFileSync(file, stringify({ mcpServers }));
  expect(() => readPolicy({ DESKHAND_CONFIG: file })).toThrow(message);
});
