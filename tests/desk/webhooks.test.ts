import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { listen, respond } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";
import { ticketWorld } from "./tickets.ts";

test("events reach each webhook that wants them, signed, in order, and with one id through a retry", async () => {
  const received = [];
  const { url } = await listen(({ url: path, headers }, body, response) => {
    const signed = `${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`;
    const isSigned =
      headers["webhook-signature"] ===
      `v1,${createHmac("sha256", "a secret of some length").update(signed).digest("base64")}`;
    received.push({ path, id: headers["webhook-id"], isSigned, ...JSON.parse(body) });
    respond(
      response,
      path === "/pager" && received.filter((one) => one.path === path).length === 1 ? 503 : 200,
      {},
    );
  });
  const webhooks = {
    tracker: { url: `${url}/tracker`, secret: "a secret of some length" },
    pager: {
      url: `${url}/pager`,
      secret: `whsec_${btoa("a secret of some length")}`,
      events: "escalation.opened",
    },
  };
  const world = await slackWorld({ policy: { webhooks } });
  const [card] = await world.dm("UGUEST", "I was charged twice");
  await world.fire("response_breach");
  for (const label of ["Claim", "Resolve"]) await world.press("ULEAD", card, label);

  const at = (path) => received.filter((one) => one.path === path);
  expect(at("/tracker").map(({ type }) => type)).toEqual([
    "ticket.created",
    "escalation.opened",
    "escalation.overdue",
    "ticket.updated",
    "escalation.claimed",
    "ticket.updated",
    "escalation.resolved",
  ]);
  expect(received.every(({ isSigned }) => isSigned)).toBe(true);
  const [first, again] = at("/pager");
  expect(again).toEqual(first);
  expect(first.data).toMatchObject({
    ticket_id: (await world.newTickets())[0].id,
    priority: "high",
    summary: "I was charged twice",
  });
});

test("of two alerts with no ticket that turn out to be one request, the pager can close the second", async () => {
  const world = await ticketWorld();
  await world.rows("alter table tickets add constraint closed check (false) not valid");
  const ask = () => world.mention("UGUEST", "COPEN", "I was charged twice");
  await Promise.all([ask(), ask()]);
  await world.rows("alter table tickets drop constraint closed");
  await world.fire("ticketless_alert");
  const last = new Map(
    world.webhookEvents
      .filter(({ data }) => data.escalation_id)
      .map(({ type, data }) => [data.escalation_id, type]),
  );
  expect([...last.values()].sort()).toEqual(["escalation.opened", "escalation.resolved"]);
});
