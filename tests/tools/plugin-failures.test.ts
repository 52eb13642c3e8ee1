import { once } from "node:events";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test, vi } from "vitest";
import { packagePath } from "../../src/infra/package-path.ts";
import { createToken } from "../../src/people/tokens.ts";
import { waitBriefly } from "../../src/tools/plugins/waiting.ts";
import { runCommand } from "../support/command.ts";
import { callTool } from "../support/fake-model.ts";
import { httpPlugin } from "../support/fake-plugin.ts";
import { shown } from "../support/fake-slack.ts";
import { callOverMcp } from "../support/mcp.ts";
import { newerServer } from "../support/newer-plugin.js";
import { keptLog, startPlugin } from "../support/plugins.ts";
import { gate, listen, respond, testDatabase, until } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";

const KEY = "plain-old-key";
const READS = { "*": { read_only: true } };
const shell = (script, ...args) => ({ command: "sh", args: ["-c", script, ...args] });

test("each failure is named with its remedy, in the log too, and with no secret", async () => {
  const { db } = await testDatabase();
  const { url } = await listen((request, raw, response) => {
    const [, kind] = request.url.split("/");
    const rpcError = (status, error) =>
      respond(response, status, { jsonrpc: "2.0", id: JSON.parse(raw).id, error });
    const challenge = (value) => ({ "www-authenticate": `Bearer ${value}` });
    if (kind === "silent") return;
    if (kind === "oauth") return respond(response, 401, {}, challenge(`resource_metadata="${url}/about"`));
    if (kind === "scope")
      return respond(response, 403, {}, challenge('error="insufficient_scope", scope="admin"'));
    if (kind === "page") return response.writeHead(200, { "content-type": "text/html" }).end("<p>Sign in");
    if (kind === "moved") return respond(response, 302, {}, { location: `${url}/page` });
    if (kind === "faulty") return rpcError(200, { code: -32603, message: `No tenant for ${KEY}` });
    if (kind === "future")
      return rpcError(400, { code: -32022, message: "No", data: { supported: ["2031-01-01"] } });
    respond(response, Number(kind), { error: `Not with ${KEY}` });
  });
  const stopped = await listen(() => {});
  await once(stopped.server.close(), "close");
  const headers = { Authorization: `Bearer \${KEY}` };
  const cases = [
    [{ url: `${url}/401`, headers }, /refused the token in the Authorization header \(401\)\. Correct it/],
    [{ url: `${url}/401`, headers: { "x-key": KEY } }, /refused the headers that were sent \(401\)/],
    [{ url: `${url}/401` }, /needs credentials \(401\)/],
    [{ url: `${url}/oauth` }, /needs an OAuth login.*tools login shop/],
    [{ url: `${url}/403`, headers }, /denied access \(403\)/],
    [{ url: `${url}/scope`, headers }, /lacks the scope admin/],
    [{ url: `${url}/404/${KEY}` }, /404: the path is wrong/],
    [{ url: `${url}/405/sse` }, /older SSE transport does.*streamable HTTP/],
    [{ url: `${url}/503` }, /failed with 503/],
    [{ url: `${url}/page` }, /not MCP, such as a web page/],
    [{ url: `${url}/moved` }, /redirects elsewhere \(302\)/],
    [{ url: `${url}/faulty`, headers }, /No tenant for \[hidden\]/],
    [{ url: `${url}/future` }, /speaks only MCP 2031-01-01/],
    [{ url: url.replace("http", "https") }, /does not speak TLS/],
    [{ url: stopped.url }, /127\.0\.0\.1:\d+ refused the connection\. Start/],
    [{ url: `${url}/silent`, start_timeout: "1s" }, /did not answer within 1 s\. Raise its start_timeout/],
    [{ command: "no-such-program" }, /cannot run no-such-program: it was not found\. Install/],
    [{ command: packagePath("LICENSE") }, /\(EACCES\)/],
    [
      {
        ...shell('echo "bad $0" >&2; printf "and $A" >&2; exit 3', `--key=\${KEY}`),
        env: { A: "another-key" },
      },
      /exited with code 3, after saying "bad --key=\[hidden\] \/ and \[hidden\]"/,
    ],
    [shell("kill -9 $$"), /exited with signal SIGKILL\. Run/],
  ];
  await Promise.all(
    cases.map(async ([entry, cause]) => {
      const { log, lines } = keptLog();
      const plugin = await startPlugin(db, entry, { env: { KEY }, log });
      expect.soft(plugin.problem()).toMatch(cause);
      expect.soft(JSON.parse(lines[0]).problem).toBe(plugin.problem());
      expect.soft(lines.join()).not.toContain(KEY);
      await plugin.close();
    }),
  );
});

test("a server that admits anyone but refuses calls stays a problem until one is answered", async () => {
  const [{ db }, server] = [await testDatabase(), await httpPlugin()];
  server.intercept = async (_request, response, body) => {
    if (body?.method === "tools/call") respond(response, 403, {});
    return response.writableEnded;
  };
  const plugin = await startPlugin(db, { url: server.url, tools: READS });
  expect((await plugin.call("wait")).error).toBe("shop cannot be reached just now.");
  expect(plugin.problem()).toContain("denied access (403)");
  server.intercept = async () => false;
  expect([(await plugin.call("wait")).success, plugin.problem()]).toEqual([true, null]);
});

test("a start waits 5 s for a plug-in, and no longer", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const ended = vi.fn();
  void waitBriefly([{ starting: () => new Promise(() => {}) }]).then(ended);
  await vi.advanceTimersByTimeAsync(4999);
  expect(ended).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect(ended).toHaveBeenCalled();
});

test("a slow starter holds up neither the service nor a turn, and only the operator learns why one is down", async () => {
  const [slow, locked] = [
    await httpPlugin(["refund"]),
    await listen((_, __, response) => respond(response, 401, {})),
  ];
  const mcpServers = {
    slow: { url: slow.url, tools: { refund: { access: "customer", pin: "account" } } },
    locked: { url: locked.url, headers: { authorization: KEY } },
  };
  const world = await slackWorld({ withModel: true, policy: { mcpServers }, pluginWaitMs: 0 });
  const isUp = async () => (await world.readiness()).checks["plug-in slow"] === "ok";
  await until(isUp);
  await world.link("UCUSTOMER", 5);
  world.model.script(callTool("slow__refund"), "One moment.");
  const [card] = await world.dm("UCUSTOMER", "Could you sort out the gift wrap on my parcel?");

  const download = gate();
  slow.intercept = () => download.wait().then(() => false);
  const listing = runCommand(["tools", "list"], world.env);
  const told = once(process.stderr, "data");
  await world.restart();
  expect(await isUp()).toBe(false);
  world.model.script("Not just now.");
  const replies = await world.dm("USTAFF", "Summarise and sort out the gift wrap");
  expect(replies.map(shown)).toEqual(["Not just now."]);
  const { secret } = await createToken(world.db, {
    name: "App",
    role: "customer",
    customerId: 5,
    requestsAMinute: 9,
  });
  const called = await callOverMcp(world, secret, "locked__find", {});
  expect(called.error).toBe("locked cannot be reached just now.");
  const seenOutside = JSON.stringify([world.model.requests.at(-1).messages, await world.readiness()]);
  expect(seenOutside).toMatch(/cannot be reached now.*slow, locked/);
  expect(seenOutside).not.toMatch(/\(401\)|Authorization|start_timeout/);

  // An approval waits for the plug-in, and is not used up.
  await world.deliver(world.slack.press("ULEAD", card, "Approve"));
  await until(async () => (await world.rows("select from approvals where status = 'approved'")).length === 1);
  await told;
  download.open();
  await world.settled();
  expect(slow.calls).toEqual([{ name: "refund", arguments: { account: "5" } }]);

  const { stdout, stderr } = await listing;
  expect(stdout).toContain("slow__refund");
  expect(stderr).toMatch(/^Waiting for plug-in slow: it is still starting, and may take up to 120 s\.$/m);
  expect(stderr).toMatch(/^locked: it refused the token/m);
  const { problems } = JSON.parse((await runCommand(["status", "--json"], world.env)).stdout);
  expect(problems).toEqual([expect.stringMatching(/^plug-in locked, at .* UTC: it refused the token/)]);
});

test("a faulty definition costs no other tool, and an output schema is not held against its own", async () => {
  const [{ db }, server] = [await testDatabase(), await httpPlugin(["dangling", "shapeless", "sound"])];
  server.definitions = {
    dangling: { outputSchema: { type: "object", properties: { order: { $ref: "#/$defs/Missing" } } } },
    shapeless: { inputSchema: { type: "array" } },
  };
  const plugin = await startPlugin(db, { url: server.url, tools: READS });
  for (const tool of ["dangling", "sound"]) expect((await plugin.call(tool)).data).toBe(`${tool} {}`);
  expect(plugin.problem()).toContain("its definition of shapeless is not valid MCP");
});

test("plug-ins that speak only revision 2026-07-28 connect, by either transport", async () => {
  const { db } = await testDatabase();
  const handle = toNodeHandler(createMcpHandler(newerServer, { legacy: "reject" }));
  const regions = [];
  const { url } = await listen((request, raw, response) => {
    regions.push(request.headers["mcp-param-region"]);
    return handle(request, response, JSON.parse(raw));
  });
  for (const entry of [
    { url },
    { command: process.execPath, args: [packagePath("tests/support/newer-plugin.js")] },
  ]) {
    const plugin = await startPlugin(db, { ...entry, tools: READS });
    expect(plugin.problem()).toBeNull();
    expect(await plugin.call("look", { region: "eu" })).toEqual({ success: true, data: "in eu" });
  }
  expect(regions.at(-1)).toBe("eu");
});
