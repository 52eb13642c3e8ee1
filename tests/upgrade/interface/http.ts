import { newGuest, visitor } from "../../support/web.ts";
import { fieldNames } from "./names.js";

/** By route: an address of it that has something to show. */
const CONSOLE_PAGES = {
  me: "me",
  queue: "queue",
  decisions: "decisions",
  "conversations/*": "conversations/slack:DULEAD",
  "tickets/*": "tickets/3",
  "customers/*": "customers/2",
  search: "search?q=Olga",
  reports: "reports",
  gaps: "gaps",
  failures: "failures",
  channels: "channels",
  health: "health",
};

function client(url, headers = {}) {
  async function send(path, body?) {
    const request = body === undefined ? {} : { method: "POST", body: JSON.stringify(body) };
    return fetch(url + path, { ...request, headers: { "content-type": "application/json", ...headers } });
  }
  async function json(path, body?) {
    const response = await send(path, body);
    if (!response.ok) throw new Error(`${response.status} ${await response.text()}`);
    return response.json();
  }
  return { send, json };
}

async function metricNames(open) {
  const page = await (await open.send("/metrics")).text();
  return [...page.matchAll(/^# TYPE (deskhand_\w+ \w+)/gm)].map(([, name]) => `metric ${name}`);
}

async function readConsole({ world, checkout }, buttons, note) {
  const api = `${world.serviceUrl}/console/api/`;
  const [secret] = /[\w-]+$/.exec((await checkout.run("console")).trim());
  const signedIn = await client(api).send("sign-in", { secret });
  const staff = client(api, { cookie: signedIn.headers.get("set-cookie")?.split(";")[0] ?? "" });
  const noteFields = (method, route, path, body?) =>
    note(route, async () =>
      fieldNames(`json ${method} /console/api/${route} `, await staff.json(path, body)),
    );

  for (const [route, path] of Object.entries(CONSOLE_PAGES)) await noteFields("GET", route, path);
  await noteFields("POST", "queue", "queue", { id: "1", action: "claim", key: "claim" });
  await noteFields("POST", "channels", "channels", { id: "slack:COPEN", mode: "mention" });
  await note("a retry", async () => {
    const [failed] = await staff.json("failures");
    await noteFields("POST", "failures", "failures", { id: failed.rows[0].id });
    return [];
  });
  for (const button of buttons)
    await note(button, async () => {
      // There is no such row, so a known action is refused for that, and not as malformed.
      const { status } = await staff.send("queue", { id: "999", action: button.split(" ")[1], key: "none" });
      return status === 409 ? [`${button} in the console`] : [];
    });
}

async function chatNames(url) {
  const guest = visitor(url, newGuest());
  await guest.send({ text: "how do I download an invoice?" });
  for await (const entries of guest.events())
    if (entries.length > 1) return fieldNames("json GET /chat/api/events ", entries);
}

export async function readHttp(desk, { token, buttons }, note) {
  const { serviceUrl } = desk.world;
  const open = client(serviceUrl);
  const agent = client(serviceUrl, {
    authorization: `Bearer ${token}`,
    accept: "application/json, text/event-stream",
  });
  const call = async (path, method, params) =>
    fieldNames(`json ${path} ${method} `, await agent.json(path, { jsonrpc: "2.0", id: 1, method, params }));
  const message = {
    kind: "message",
    messageId: "first",
    role: "user",
    parts: [{ kind: "text", text: "change the email of customer 3 to gil@example.com" }],
  };

  for (const path of ["/healthz", "/readyz", "/.well-known/agent-card.json"])
    await note(path, async () => fieldNames(`json GET ${path} `, await open.json(path)));
  await note("/metrics", () => metricNames(open));
  await note("/mcp", () =>
    call("/mcp", "tools/call", { name: "get_customer", arguments: { customer_id: 1 } }),
  );
  await note("/a2a", () => call("/a2a", "message/send", { message }));
  await note("/chat/api", () => chatNames(serviceUrl));
  await readConsole(desk, buttons, note);
}
