import { once } from "node:events";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { createPool } from "../../src/infra/postgres/database.ts";
import { Tokens } from "../../src/tools/plugins/oauth/tokens.ts";
import { runCommand } from "../support/command.ts";
import { oauthPlugin } from "../support/fake-authorization.ts";
import { httpPlugin } from "../support/fake-plugin.ts";
import { keptLog, pluginSettings, startPlugin } from "../support/plugins.ts";
import { gate, listen, respond, scratchFolder, silentLog, until } from "../support/servers.ts";
import { tablesHolding } from "../support/tables-holding.ts";
import { surroundings } from "../support/world.ts";
import { emptyDatabase } from "../transfer/support.ts";

const tools = { look: { read_only: true }, refund: { approval: false } };

/** Runs the command. `browse` gets the address that it prints, and a way to type into it. */
async function logIn(world, browse = async (page, _type) => void (await fetch(page))) {
  const ended = runCommand(["tools", "login", "shop"], world.env);
  const keyboard = new PassThrough();
  vi.spyOn(process, "stdin", "get").mockReturnValue(keyboard);
  const printed = await Promise.race([once(process.stdout, "data"), ended]);
  if (Array.isArray(printed))
    await browse(/^http\S+/m.exec(printed[0])[0], (line) => keyboard.write(`${line}\n`));
  return ended;
}

async function wayBack(page) {
  return (await fetch(page, { redirect: "manual" })).headers.get("location");
}

async function loggedIn() {
  const server = await oauthPlugin();
  const shop = { url: server.resource, tools };
  const world = await surroundings({ policy: { mcpServers: { shop } } });
  expect((await logIn(world)).code).toBe(0);
  return { server, shop, world, authority: server.authority };
}

test("a running worker picks up a login and a logout, and the tokens go nowhere else", async () => {
  const server = await oauthPlugin();
  const shop = { url: server.resource, tools };
  const world = await surroundings({ policy: { mcpServers: { shop } } });
  const { log, lines } = keptLog();
  const worker = await startPlugin(world.db, shop, { log });
  expect(worker.problem()).toBe("it needs an OAuth login (401). Run `deskhand tools login shop`");

  const login = await logIn(world, async (page) => {
    const back = new URL(await wayBack(page));
    const stale = new URL(back);
    stale.searchParams.set("state", "from-another-login");
    expect([(await fetch(stale)).status, (await fetch(back)).status]).toEqual([400, 200]);
  });
  expect(login).toMatchObject({ code: 0, stdout: expect.stringContaining("Logged in to shop.") });
  expect(server.authority.grants).toMatchObject([{ scopes: ["orders"] }]);
  await until(() => worker.problem() === null);
  expect(await worker.call("look")).toEqual({ success: true, data: "look {}" });

  const other = await httpPlugin(["look", "refund"]);
  await startPlugin(world.db, { url: other.url, tools });
  expect(other.headers).not.toHaveProperty("authorization");
  for (const token of server.authority.issued) {
    expect(await tablesHolding(world, new RegExp(token))).toEqual(["public.plugin_logins"]);
    expect([lines, login.stdout, login.stderr].join()).not.toContain(token);
  }

  // A backup holds the login, and a database where only the lack of one was noticed still counts as empty.
  const [path, target] = [join(scratchFolder(), "backup"), await emptyDatabase()];
  await runCommand(["backup", path], world.env);
  await (await startPlugin(target.db, shop)).close();
  expect((await runCommand(["restore", path], { ...world.env, DATABASE_URL: target.url })).stderr).toBe("");
  expect((await startPlugin(target.db, shop)).problem()).toBeNull();

  expect((await runCommand(["tools", "logout", "shop"], world.env)).stdout).toBe("Logged out of shop.\n");
  expect(server.authority.grants[0].isRevoked).toBe(true);
  expect(await worker.call("look")).toEqual({
    success: false,
    error: "shop cannot be reached just now.",
    unreachable: true,
  });
  expect(worker.problem()).toContain("needs an OAuth login");
  expect((await runCommand(["tools", "logout", "shop"], world.env)).stderr).toContain("no login for shop");
});

test("a configured client logs in by a pasted address, and a failed login leaves that one in place", async () => {
  const server = await oauthPlugin();
  const free = await listen(() => {});
  await once(free.server.close(), "close");
  const redirect_uri = `${free.url}/back`;
  const client = { client_id: "desk", client_secret: "open-sesame" };
  server.authority.clients.set("desk", { ...client, redirect_uris: [redirect_uri] });
  const oauth = { client_id: "desk", client_secret: `\${SECRET}`, scopes: ["read", "write"], redirect_uri };
  const shop = { url: server.resource, oauth, tools };
  const env = { SECRET: client.client_secret };
  const world = await surroundings({ policy: { mcpServers: { shop } }, env });

  const login = await logIn(world, async (page, type) => {
    const back = await wayBack(page);
    for (const line of ["what?", back.replace("state=", "state=x"), ` ${back} `]) type(line);
  });
  expect(login.stdout.match(/not from this login/g)).toHaveLength(2);
  expect(server.authority.grants).toMatchObject([{ client: "desk", scopes: ["read", "write"] }]);
  expect(await tablesHolding(world, /open-sesame/)).toEqual([]);

  const otherIssuer = async (page, type) => type((await wayBack(page)).replace(/iss=.*/, "iss=elsewhere"));
  expect(await logIn(world, otherIssuer)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/issuer/i),
  });
  const wrongSecret = await logIn({ env: { ...world.env, SECRET: "mistyped" } });
  expect(wrongSecret.stderr).toContain("invalid_client");
  server.authority.denies = true;
  expect((await logIn(world)).stderr).toBe(
    "Could not log in to shop. Access was not granted (access_denied).\n",
  );

  server.authority.expireTokens();
  const misconfigured = await startPlugin(world.db, shop, { env: { SECRET: "mistyped" } });
  expect(misconfigured.problem()).toContain("Correct oauth.client_secret");
  await misconfigured.close();
  expect((await (await startPlugin(world.db, shop, { env })).call("look")).success).toBe(true);
});

test("workers that meet an expired token together refresh once, with one connection each", async () => {
  const { server, shop, world, authority } = await loggedIn();
  const pools = [1, 2, 3].map(() => createPool(world.url, silentLog, { max: 1 }));
  onTestFinished(() => Promise.all(pools.map((pool) => pool.end())));
  const workers = await Promise.all(pools.map((pool) => startPlugin(pool, shop)));
  const refundEverywhere = (round) =>
    Promise.all(
      workers.flatMap((worker, at) => [1, 2].map((n) => worker.call("refund", {}, `${round}${at}${n}`))),
    );

  const slow = gate();
  authority.beforeRefresh = slow.wait;
  authority.expireTokens();
  const refunds = refundEverywhere("refused");
  await until(
    () => slow.reached && server.refused.filter(({ method }) => method === "tools/call").length === 6,
  );
  // Each pool's only connection is free while the refresh is under way.
  await Promise.all(pools.map((pool) => pool.query("select from plugin_logins for update")));
  slow.open();
  expect((await refunds).map(({ success }) => success)).toEqual(Array(6).fill(true));
  expect([authority.refreshes, server.calls.length]).toEqual([1, 6]);

  // Near its end a token is replaced before it is refused, also if a worker died holding the lease.
  server.refused.length = 0;
  await world.rows("update plugin_logins set refresh_at = now(), refreshing_until = now()");
  await refundEverywhere("due");
  expect([authority.refreshes, server.calls.length, server.refused]).toEqual([2, 12, []]);

  authority.expireTokens();
  server.loseNextResponse = true;
  for (const _ of [1, 2])
    expect(await workers[0].call("refund", {}, "lost")).toMatchObject({ outcome: "unknown" });
  expect([authority.refreshes, server.calls.length]).toEqual([3, 13]);
});

test("an outage keeps the login, so does a stop in mid-refresh, and a revoked one says to log in again", async () => {
  const { server, shop, world, authority } = await loggedIn();
  const stopping = await startPlugin(world.db, shop);
  authority.expireTokens();
  authority.isDown = true;
  expect((await stopping.call("refund", {}, "once")).error).toBe("shop cannot be reached just now.");
  expect(stopping.problem()).toContain("answered server_error (Cannot look up [hidden]). The login is kept");

  const slow = gate();
  Object.assign(authority, { isDown: false, beforeRefresh: slow.wait });
  const cutShort = stopping.call("look");
  await until(() => slow.reached);
  const closed = stopping.close();
  slow.open();
  await closed;
  expect(await world.rows("select refresh_token from plugin_logins")).toEqual([
    { refresh_token: authority.grants[0].latest },
  ]);
  await cutShort;

  const worker = await startPlugin(world.db, shop);
  expect((await worker.call("refund", {}, "once")).success).toBe(true);
  authority.grants[0].isRevoked = true;
  for (const _ of [1, 2]) await worker.call("refund", {}, "revoked");
  expect(worker.problem()).toBe(
    "its login has expired or was revoked. Run `deskhand tools login shop` again",
  );
  expect([authority.refreshes, server.calls.length]).toEqual([2, 1]);
});

test("a token outlasts a failed early refresh, and one that is refused when new is not refreshed again", async () => {
  const { server, shop, world, authority } = await loggedIn();
  const workers = [await startPlugin(world.db, shop), await startPlugin(world.db, shop)];
  const watcher = new Tokens("shop", pluginSettings(shop), world.db);
  await watcher.current();

  authority.isDown = true;
  await world.rows("update plugin_logins set refresh_at = now()");
  expect.soft((await workers[0].call("refund", {}, "early")).success).toBe(true);

  authority.isDown = false;
  const admit = server.intercept;
  server.intercept = async (_request, response) => {
    respond(response, 401, {});
    return true;
  };
  await workers[0].call("refund", {}, "a");
  await workers[1].call("refund", {}, "b");
  expect(workers[1].problem()).toContain("refused the login's token");
  expect.soft(authority.refreshes).toBe(1);
  expect.soft(await watcher.hasLoginChanged()).toBe(false);

  // The pause ends, so a token that has lapsed meanwhile is replaced.
  server.intercept = admit;
  authority.expireTokens();
  await world.rows("update plugin_logins set refresh_paused_until = now()");
  expect((await workers[0].call("refund", {}, "c")).success).toBe(true);
  await logIn(world);
  expect(await watcher.hasLoginChanged()).toBe(true);
});

test("a login that cannot work says why", async () => {
  const keyed = await listen((request, _body, response) =>
    respond(response, request.method === "POST" ? 401 : 404, {}),
  );
  const closed = await listen((request, _body, response) => {
    const issuer = `http://${request.headers.host}`;
    if (request.url !== "/.well-known/oauth-authorization-server") return respond(response, 404, {});
    const endpoints = { authorization_endpoint: `${issuer}/a`, token_endpoint: `${issuer}/t` };
    respond(response, 200, { issuer, ...endpoints, response_types_supported: ["code"] });
  });
  const mcpServers = {
    keyed: { url: keyed.url },
    closed: { url: closed.url },
    local: { command: "x" },
    fixed: { url: keyed.url, headers: { Authorization: "Bearer x" } },
  };
  const { env } = await surroundings({ policy: { mcpServers } });
  for (const [name, why] of Object.entries({
    keyed: "publishes no OAuth metadata",
    closed: "set oauth.client_id",
    local: "is a command",
    fixed: "has an Authorization header",
    constructor: "the policy file has: keyed, closed, local, fixed.",
  }))
    expect(await runCommand(["tools", "login", name], env)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(why),
    });
});
