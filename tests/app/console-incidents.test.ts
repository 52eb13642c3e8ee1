import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { saying } from "../desk/tickets.ts";
import { addAccount, allSettled, DOWN, incidentWorld } from "../incidents/desk.ts";
import { inboxOf } from "./inbox/desk.ts";

const WORDS = "We are on it <!channel> *now* <b>really</b>";

/** A lead, Ada, and a member of staff, Bo. `post` gives the status with the answer. */
async function consoleWorld() {
  const world = await incidentWorld({ isDemo: false, accounts: 4 });
  const [ada, bo] = [await inboxOf(world, "Ada"), await inboxOf(world, "Bo", "staff")];
  async function post(who, path, body) {
    const response = await who.call(path, { key: randomUUID(), ...body });
    const answer = response.ok ? await response.json() : await response.text();
    await allSettled(world);
    return [response.status, answer];
  }
  const audit = async (action) =>
    (await world.rows("select role, outcome from audit_log where action = $1 order by id", [action])).map(
      ({ role, outcome }) => `${role} ${outcome}`,
    );
  return { world, ada, bo, post, audit };
}

test("a lead takes an incident from its proposal to its end, and staff only look", async () => {
  const { world, ada, bo, post, audit } = await consoleWorld();
  for (const n of [1, 2, 3]) await world.report(n, DOWN[n - 1]);
  expect(await bo.json("incidents/counts")).toEqual({ open: 0, proposed: 1 });
  const [proposal] = (await bo.json("incidents")).proposals;
  const ids = proposal.tickets.map(({ id }) => id);
  expect(proposal.tickets.map(({ subject }) => subject)).toEqual(DOWN.slice(0, 3));

  const accept = { key: "accept", action: "open_incident", id: proposal.id };
  expect(await post(bo, "incidents", accept)).toEqual([403, saying("Only a lead")]);
  const opened = await post(ada, "incidents", accept);
  expect(opened).toEqual([200, { text: "These tickets are in incident 1.", incidentId: 1 }]);
  expect(await post(ada, "incidents", accept)).toEqual(opened);
  expect(await post(ada, "incidents", { action: "dismiss_incident", id: proposal.id })).toEqual([
    409,
    saying("Ada has made this incident 1"),
  ]);
  expect(await audit("open_incident")).toEqual(["staff refused", "lead ok"]);
  expect(await bo.json("incidents/counts")).toEqual({ open: 1, proposed: 0 });

  const change = (action, fields) => post(ada, "incidents", { action, incidentId: 1, ...fields });
  await change("incident_rename", { title: "The service is down" });
  await change("incident_unlink", { ticketIds: [ids[2]] });
  expect(await bo.ticket(ids[2])).toMatchObject({
    incident: null,
    openIncidents: [{ id: 1, title: "The service is down" }],
  });
  expect(await change("incident_link", { ticketIds: ["41-45"] })).toEqual([400, saying("not the number")]);
  expect(await change("incident_link", { ticketIds: [ids[2], 99_999] })).toEqual([409, saying("99999")]);
  expect(await world.linked()).toEqual([1, 2]);
  await change("incident_link", { ticketIds: [ids[2]] });
  expect((await bo.call("incidents/7")).status).toBe(404);

  // An update.
  const update = { kind: "update", incidentId: 1, text: WORDS };
  expect(await post(bo, "incidents/previews", update)).toEqual([403, saying("Only a lead")]);
  expect(await post(ada, "incidents/previews", { ...update, text: " " })).toEqual([409, saying("no words")]);
  const [, named] = await post(ada, "incidents/previews", { ...update, text: "Firm2 Ltd broke it" });
  expect(named.warnings).toContainEqual(saying("These words name"));
  await post(ada, "incidents", { action: "discard_broadcast", id: named.id });
  expect(await post(ada, "incidents", { action: "send_broadcast", id: named.id })).toEqual([
    409,
    saying("discarded"),
  ]);
  const [, preview] = await post(ada, "incidents/previews", update);
  expect(preview).toMatchObject({
    label: "Send",
    body: [{ type: "text", text: WORDS }],
    recipients: ids.map((id) => saying(`#${id} Asker`)),
  });
  const copies = () =>
    [1, 2, 3].map((n) => world.seenBy(n).filter((text) => text.includes("We are on it")).length);
  expect(copies()).toEqual([0, 0, 0]);

  world.slack.fault("chat.postMessage", { error: "not_in_channel", when: ({ channel }) => channel === "C3" });
  const send = { key: "send", action: "send_broadcast", id: preview.id };
  expect((await post(bo, "incidents", send))[0]).toBe(403);
  expect(await post(ada, "incidents", send)).toEqual(await post(ada, "incidents", send));
  expect(await post(ada, "incidents", { ...send, key: "again" })).toEqual([409, saying("already sent")]);
  expect(copies()).toEqual([1, 1, 0]);
  expect((await bo.json("incidents/1")).updates).toMatchObject([
    { sentBy: "Ada", recipients: 3, waiting: 0, failed: 1 },
  ]);
  expect((await bo.json("failures/list")).rows).toMatchObject([
    { what: saying("An update on an incident to Asker3 Person"), ticketId: ids[2] },
  ]);
  expect((await bo.timeline(ids[2])).at(-1)).toMatchObject({
    kind: "reply",
    author: "Ada",
    isIncidentUpdate: true,
    deliveries: [{ to: "Asker3 Person", state: "failed" }],
  });
  expect((await bo.story(ids[0])).slice(-3)).toEqual([
    "Ada linked the ticket to incident 1",
    "Ada marked the ticket as waiting on someone else",
    `reply by Ada: ${WORDS}`,
  ]);
  expect(await bo.act(proposal.tickets[0], { name: "resolve" })).toMatchObject({
    status: "changed",
    text: saying("Ada sent an update on the incident."),
  });

  // A late report is the bot's to link and to answer, and neither the customer's nor the lead's.
  await world.report(4, DOWN[3]);
  const late = await bo.ticket((await world.ticketOf(4)).id);
  expect(await bo.story(late.id)).toEqual(
    expect.arrayContaining([
      saying("bot: We know"),
      "The ticket was linked to incident 1",
      "The ticket is now waiting on someone else",
      `The bot's reply says that the problem is known, with the latest update from Ada: “${WORDS}”`,
    ]),
  );
  const { entries } = await bo.json(`records/conversations?name=${late.conversationIds[0]}`);
  expect(entries.map(({ from }) => from)).toEqual(["asker", "bot"]);

  const [, ending] = await post(ada, "incidents/previews", { kind: "resolution", incidentId: 1, text: "" });
  await post(ada, "incidents", { action: "send_broadcast", id: ending.id });
  expect(await bo.json("incidents")).toMatchObject({ open: [], past: { rows: [{ id: 1, ticketCount: 4 }] } });
  expect(await bo.ticket(late.id)).toMatchObject({ isResolved: true, incident: { isResolved: true } });
  expect(await post(ada, "incidents/previews", update)).toEqual([409, saying("already resolved")]);
});

test("an announcement goes to the accounts that staff have tagged, and one that fails is listed as such", async () => {
  const { world, ada, bo, post, audit } = await consoleWorld();
  await addAccount(world, 5, { hasChannel: false });
  await world.link("U5", 105);
  const tag = (id, action, tags) => post(bo, `records/accounts/${id}`, { action, tags });
  for (const id of [101, 102, 103, 105]) await tag(id, "tag_account", "Beta, early bird");
  await tag(103, "untag_account", "beta");
  expect(await tag(103, "tag_account", "<b>")).toEqual([409, saying("A tag is up to")]);
  expect((await bo.json("records/accounts/103")).tags).toEqual(["early-bird"]);

  const announcement = {
    kind: "announcement",
    audience: "tag beta",
    text: "See https://example.com/a_b *soon*",
  };
  expect((await post(bo, "incidents/previews", announcement))[0]).toBe(403);
  expect(await post(ada, "incidents/previews", { ...announcement, audience: " " })).toEqual([
    400,
    "Say whom it is for.",
  ]);
  expect(await post(ada, "incidents/previews", { ...announcement, audience: "tag gamma" })).toEqual([
    409,
    saying("gamma"),
  ]);
  const [, preview] = await post(ada, "incidents/previews", announcement);
  expect(await audit("announce")).toEqual(["staff refused", "lead refused", "lead ok"]);
  expect(preview.recipients).toEqual([
    saying("Firm1"),
    saying("Firm2"),
    saying("a direct message to Asker5 Person"),
  ]);
  expect(preview.recipients.join()).not.toContain("slack:");

  world.slack.fault("chat.postMessage", { error: "not_in_channel", when: ({ channel }) => channel === "C2" });
  await post(ada, "incidents", { action: "send_broadcast", id: preview.id });
  expect([1, 2, 3].map((n) => world.seenBy(n).length)).toEqual([1, 0, 0]);
  const [sent] = (await bo.json("incidents")).announcements.rows;
  expect(sent).toMatchObject({ audience: "tag beta", sentBy: "Ada", recipients: 3, waiting: 0, failed: 1 });
  expect(sent.body[0].markup.children[0].children).toEqual([
    "See ",
    expect.objectContaining({ href: "https://example.com/a_b" }),
    " *soon*",
  ]);
  expect((await bo.json("failures/list")).rows).toMatchObject([{ what: saying("An announcement in ") }]);

  const open = { key: "open", action: "incident_open", title: "Exports hang" };
  expect(await post(ada, "incidents", open)).toEqual(await post(ada, "incidents", open));
  expect(await post(ada, "incidents", { ...open, key: "twin" })).toEqual([409, saying("under that title")]);
  expect(await bo.json("incidents/1")).toMatchObject({
    title: "Exports hang",
    openedBy: "Ada",
    ticketCount: 0,
  });
  const [, kept] = await post(ada, "incidents/previews", { kind: "update", incidentId: 1, text: "Soon" });
  expect(kept).toMatchObject({ label: "Keep", recipients: [] });
});
