import { expect, onTestFinished, test } from "vitest";
import { loadConfig, openStorage, startService } from "../../src/index.ts";
import { signInLink } from "../../src/people/sign-ins.ts";
import { silentLog } from "../support/servers.ts";
import { surroundings } from "../support/world.ts";

test("a program's subscriber hears a ticket's events in order, and one that throws undoes the change", async () => {
  const world = await surroundings();
  const heard = [];
  const subscribers = [
    async (_tx, { ticket }) => {
      if (ticket.status === "resolved") throw new Error("The tracker's table is missing.");
    },
    async (_tx, { actor, events }) => {
      heard.push(...events.map((event) => ({ ...event, origin: actor.origin })));
    },
  ];
  const config = loadConfig(world.env);
  const storage = await openStorage(config.settings, "real", silentLog);
  const service = await startService(config, storage, silentLog, { subscribers });
  onTestFinished(() => service.stop().then(storage.close));
  world.serviceUrl = service.url;

  const post = (path, body, cookie = "") =>
    fetch(`${service.url}/console/api/${path}`, {
      method: "POST",
      body: JSON.stringify(body),
      headers: { "content-type": "application/json", cookie },
    });
  const [, secret] = (await signInLink(world.db, service.url, { id: "slack:ULEAD" })).split("sign-in=");
  const cookie = (await post("sign-in", { secret })).headers.get("set-cookie");
  await world.dm("UGUEST", "I want to talk to a person");
  const [{ id }] = await world.newTickets();
  const act = async (action) => (await post("queue", { id: `t${id}`, action, key: action }, cookie)).status;
  expect([await act("claim"), await act("resolve")]).toEqual([200, 503]);

  expect([heard[0], heard.at(-1)]).toMatchObject([
    { type: "opened", origin: "chat", isVisibleToCustomer: true },
    { type: "claimed", origin: "console", isVisibleToCustomer: false },
  ]);
  expect(heard.map(({ sequence, type }) => ({ sequence, type }))).toEqual(
    await world.rows("select id as sequence, type from ticket_events where ticket_id = $1 order by id", [id]),
  );
  expect(await world.newTickets()).toMatchObject([{ status: "in_progress", resolved_at: null }]);
});
