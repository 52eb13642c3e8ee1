import { once } from "node:events";
import express from "express";
import { onTestFinished } from "vitest";
import { liveRoutes } from "../../src/http/console/live/routes.ts";
import { PostgresChanges } from "../../src/infra/postgres/changes.ts";
import { signIn, signInLink } from "../../src/people/sign-ins.ts";
import { silentLog, testDatabase, until } from "./servers.ts";

export const colleague = (name, id = `terminal:lead-${name}`) => ({
  id,
  name,
  role: "lead",
  customerId: null,
});

export async function sessionFor(db, person) {
  return signIn(db, (await signInLink(db, "", person)).split("=")[1]);
}

export async function openChanges(db, probes = {}) {
  const changes = await PostgresChanges.open(db, silentLog, probes);
  onTestFinished(() => changes.close());
  return changes;
}

/** A console's side of the stream. `events` fills as they come, and has ":" for a comment. */
export async function openStream(url, session) {
  const headers = { cookie: `deskhand_session=${session}`, "content-type": "application/json" };
  const leaving = new AbortController();
  onTestFinished(() => leaving.abort());
  const response = await fetch(`${url}/console/api/events`, { headers, signal: leaving.signal });
  const events = [];
  async function readAll() {
    let unread = "";
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
      const whole = (unread + chunk).split("\n\n");
      unread = whole.pop();
      events.push(...whole.map((text) => (text === ":" ? text : JSON.parse(text.slice("data: ".length)))));
    }
  }
  const ended = readAll().then(
    () => "in order",
    () => "cut off",
  );
  if (response.ok) await until(() => events.length > 0);
  return {
    status: response.status,
    events,
    ended,
    of: (wanted) => events.filter(({ type }) => type === wanted),
    leave: () => leaving.abort(),
    post: (path, body) =>
      fetch(`${url}/console/api/${path}`, { method: "POST", headers, body: JSON.stringify(body) }),
  };
}

/** The stream's routes alone, on a real database. `staff` holds who is staff in a chat. */
export async function streamServer() {
  const database = await testDatabase();
  const changes = await openChanges(database.db);
  const state = { statements: 0, staff: new Set(), responses: new Set(), isDown: false };
  const session = () => ({
    db: {
      query(...statement) {
        state.statements++;
        return database.db.query(...statement);
      },
    },
    adapters: new Map([["slack", {}]]),
    identity: { staffMember: async (_, id) => (state.staff.has(id) ? colleague("Sam", id) : null) },
    isDemo: () => false,
  });
  const closing = new AbortController().signal;
  const app = express()
    .use("/console/api", (_request, response, next) => {
      if (state.isDown) return response.sendStatus(502);
      state.responses.add(response.once("close", () => state.responses.delete(response)));
      next();
    })
    .use("/console/api", liveRoutes({ changes, closing, log: silentLog, session }))
    .use((error, _request, response, _next) => response.status(error.status).send(error.message));
  const server = app.listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return Object.assign(state, database, { app, changes, url: `http://127.0.0.1:${server.address().port}` });
}
