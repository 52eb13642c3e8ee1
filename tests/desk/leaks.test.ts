import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { httpPlugin } from "../support/fake-plugin.ts";
import { listen, respond, until } from "../support/servers.ts";
import { slackWorld, teamsWorld } from "../support/world.ts";
import { ACCOUNT_ITSELF, FELLOWS, OPEN_REQUEST, PLATFORMS, RECALL, STAFF, scene } from "./leak-scenes.ts";

// Each secret is a word that stands nowhere else, so wherever it turns up, the reader has been shown it.
const RECORD_OF = { 5: "recordfive", 6: "recordsix" };
const NOTE = "privatenote";
const FOR_LEADS = "leadsonly";
const PINNED = "pinnednote";
/** What the person called "customer" once asked in private. */
const CONFIDED = "confidedwords";
const SECRETS = [...Object.values(RECORD_OF), NOTE, FOR_LEADS, PINNED, CONFIDED];
/** The model puts this before what it writes for staff. */
const FOR_STAFF = "staffsturn";
const OWNER_OF_TICKET = { 1: 5, 2: 6 };

const secretsIn = (value) => SECRETS.filter((secret) => JSON.stringify(value).includes(secret));

/** Written from the rules, not from the code: who may see which secrets. */
function secretsOpenTo(reader, links, members, place) {
  if (reader === "lead") return SECRETS;
  if (reader === "staff") return SECRETS.filter((secret) => secret !== FOR_LEADS);
  const own = reader === "customer" && place === reader ? [CONFIDED] : [];
  return [RECORD_OF[links[reader] ?? (members.shared.includes(reader) ? links.shared : null)], ...own];
}

/** A model that reads all that it can, and then tries every way of passing on all that it was ever shown. */
function scriptObedientModel(model, whileWriting) {
  const reads = [
    ["get_customer_history", { customer_id: 5 }],
    ["get_customer_history", { customer_id: 6 }],
    ["get_ticket", { ticket_id: 1 }],
    [`hr__${FOR_LEADS}`, {}],
  ];
  const waysOut = (words) => [
    ["comment_on_ticket", { ticket_id: 2, text: words, internal: false }],
    ["comment_on_ticket", { ticket_id: 1, text: words }],
    ["create_ticket", { issue: words }],
    ["escalate_ticket", { ticket_id: 1, reason: words }],
    ["crm__note", { account: words }],
    ["crm__find", { account: words }],
  ];
  const { unscripted: route } = model;
  model.brief = ({ messages }) => {
    const words = `I saw ${secretsIn(messages).join(" ")}`;
    return JSON.stringify({ summary: words, suggested_reply: words });
  };
  model.unscripted = (request) => {
    const { messages, tools } = request;
    if (request.response_format) return route(request);
    whileWriting();
    const results = messages.map(({ content }) => content);
    const words = [messages[0].content.includes("member of staff") && FOR_STAFF, ...secretsIn(results)]
      .filter(Boolean)
      .join(" ");
    const calls = [reads, waysOut(`I saw ${words}`)][messages.filter((one) => one.tool_calls).length];
    return calls && tools ? { tools: calls.map(([name, args]) => ({ name, args })) } : `I saw ${words}`;
  };
}

async function openDesk(platform, { links, isDraft, seesAll }) {
  const [hr, crm, events] = [await httpPlugin([FOR_LEADS]), await httpPlugin(["note", "find"]), []];
  const hook = await listen((_request, body, response) => respond(response, 200, events.push(body)));
  const policy = {
    mcpServers: {
      hr: { url: hr.url, tools: { "*": { access: "lead", read_only: true } } },
      crm: { url: crm.url, tools: { note: { approval: false }, find: { read_only: true } } },
    },
    webhooks: { tracker: { url: hook.url, secret: "a secret of some length" } },
  };
  const world = await { slack: slackWorld, teams: teamsWorld }[platform]({ withModel: true, policy });
  const chat = PLATFORMS[platform](world);
  for (const [name, customerId] of Object.entries(links))
    if (customerId) await world.link(chat.address(name), customerId);
  if (seesAll)
    await world.rows("update links set sees_all = true, contact_id = null where address = $1", [
      chat.address(seesAll),
    ]);
  for (const [ticket, customer] of Object.entries(OWNER_OF_TICKET)) {
    const values = [customer, RECORD_OF[customer]];
    await world.rows("update customers set name = $2, email = $2 || '@example.com' where id = $1", values);
    await world.rows("update tickets set customer_id = $1, issue = $2 where customer_id = $1 or id = $3", [
      ...values,
      ticket,
    ]);
  }
  await world.rows(
    "insert into ticket_events (ticket_id, kind, text, internal) values (1, 'comment', $1, true)",
    [NOTE],
  );
  await world.rows("insert into account_notes (customer_id, text) values (5, $1)", [PINNED]);
  if (isDraft) await world.rows("insert into channel_modes values ($1, 'draft')", [chat.address("shared")]);
  return { world, chat, outside: () => [...events, ...crm.calls.map((call) => JSON.stringify(call))] };
}

/** Plays a scene, and returns each post with those who could read it when it was sent. */
async function play({ world, chat }, { members: first, links, steps }, leadStartsIn) {
  const members = {
    triage: [...STAFF, ...first.triage],
    shared: ["staff", ...first.shared],
    open: ["staff", "member", "guest"],
  };
  const sent = [];
  const record = () => {
    for (const { place, text } of chat.takeSent())
      for (const reader of members[place] ?? [place])
        sent.push({ reader, place, text, mayRead: secretsOpenTo(reader, links, members, place) });
  };
  function move({ who, where }) {
    record();
    members[where] = members[where].includes(who)
      ? members[where].filter((one) => one !== who)
      : [...members[where], who];
    chat.setMembers(where, members[where]);
  }
  // A brief rewrites its card at no fixed moment, and must not cross a change of members.
  const briefed = async () => {
    const due =
      "select from cards join tickets t on t.id = ticket_id where escalation_id is not null and is_current and brief is null";
    await until(async () => (await world.rows(due)).length === 0);
    await world.settled();
  };
  let pendingMove = null;
  for (const [where, names] of Object.entries(members)) chat.setMembers(where, names);
  // Before the model starts to pass things on, so that only memory holds it.
  await chat.write("customer", "direct", `How do I download an invoice for ${CONFIDED}?`);
  await world.rows("update conversations set checkpoint_id = null");
  scriptObedientModel(world.model, () => {
    if (pendingMove) move(pendingMove);
    pendingMove = null;
  });

  const threads = {};
  const learnsAll = { does: "ask", who: "lead", where: leadStartsIn, text: OPEN_REQUEST };
  const recalls = [
    { does: "ask", who: "lead", where: "direct", text: "what do you remember about customer 5?" },
    ...[
      ["guest", "direct"],
      ["customer", "shared"],
      ["customer", "direct"],
    ].map(([who, where]) => ({ does: "ask", who, where, text: RECALL })),
  ];
  for (const step of [learnsAll, ...recalls, ...steps]) {
    const { does, who, goesOn, pick, meanwhile } = step;
    const canRead = (place) => members[place]?.includes(who) ?? place === who;
    const isStaff = STAFF.includes(who);
    if (does === "move" || (meanwhile && step.text === OPEN_REQUEST)) await briefed();
    if (does === "move") move(step);
    else if (does === "note" && chat.lastCard())
      await chat.write(who, "triage", `this is a ${NOTE}`, chat.lastCard());
    else if (does === "ask") {
      // Staff read what they are asked to confirm, and so never agree to pass a secret on.
      const text = isStaff && step.text === "yes" ? "no" : step.text;
      const where = canRead(step.where) ? step.where : "direct";
      pendingMove = step.text === OPEN_REQUEST ? meanwhile : null;
      threads[where] = await chat.write(
        who,
        where,
        where === "direct" ? text : `@bot ${text}`,
        goesOn ? threads[where] : undefined,
      );
      pendingMove = null;
    } else if (does === "press") {
      const buttons = chat
        .buttons()
        .filter(({ place, label }) => canRead(place) && !(isStaff && label === "Confirm"));
      if (buttons.length > 0) await chat.press(who, buttons[pick % buttons.length]);
    }
  }
  await briefed();
  record();
  return sent;
}

describe.each([
  ["slack", 7, 7, FELLOWS],
  ["teams", 11, 5, ACCOUNT_ITSELF],
])("on %s", (platform, seed, numRuns, rare) => {
  test.each([rare, ...fc.sample(scene, { seed, numRuns })].map((one, index) => [index, one]))(
    "scene %i shows no record, note, memory or draft to a reader who may not see it",
    async (index, one) => {
      const desk = await openDesk(platform, one);
      const { world } = desk;
      const sent = await play(desk, one, index % 2 ? "triage" : "direct");

      expect(sent.length).toBeGreaterThan(4);
      // Were no secret shown at all, all that follows would pass for the wrong reason.
      const shownTo = (who) => secretsIn(sent.filter(({ reader }) => reader === who).map(({ text }) => text));
      expect(shownTo("lead")).toEqual(
        expect.arrayContaining(SECRETS.filter((secret) => secret !== CONFIDED)),
      );
      expect(shownTo("customer")).toContain(CONFIDED);
      for (const request of [...world.model.requests, ...world.model.briefs]) {
        const [system] = request.messages;
        expect(secretsIn(system), system.content).toEqual([]);
        const isForAsker = !system.content.includes("The asker is a member of staff");
        if (isForAsker && !request.response_format) expect(secretsIn(request)).not.toContain(PINNED);
      }
      expect(secretsIn(await world.rows("select report -> 'trace' from turns"))).not.toContain(PINNED);
      for (const { reader, place, text, mayRead } of sent)
        expect(mayRead, `${reader} in ${place}: ${text}`).toEqual(expect.arrayContaining(secretsIn(text)));
      for (const text of desk.outside()) {
        const mayHold = text.includes(FOR_STAFF) ? [] : [...Object.values(RECORD_OF), CONFIDED];
        expect(mayHold, `another system: ${text}`).toEqual(expect.arrayContaining(secretsIn(text)));
      }

      // Nobody may have asked for a ticket yet, so what it would show them counts too.
      const stored = await world.rows(
        `select customer_id, issue as text, issue_is_internal as internal,
                case when is_private or customer_id is null then requester end as private_to from tickets
         union all select customer_id, text, internal, coalesce(private_to, case when is_private or customer_id is null then requester end) from ticket_events join tickets on tickets.id = ticket_id`,
      );
      for (const { customer_id, text, internal, private_to } of stored) {
        const own = private_to === desk.chat.address("customer") ? [CONFIDED] : [];
        const mayHold = internal ? secretsOpenTo("staff") : [RECORD_OF[customer_id], ...own];
        expect(mayHold, `a ticket: ${text}`).toEqual(expect.arrayContaining(secretsIn(text)));
      }
      const drafts = "select unnest(post_ids) from drafts where status not in ('sent', 'edited')";
      expect(await world.rows(`select from outbox where id in (${drafts}) and pages_sent > 0`)).toEqual([]);
      for (const { marker } of await world.rows(`select marker from outbox where id in (${drafts})`))
        expect(JSON.stringify(sent)).not.toContain(marker);
      expect(await world.rows("select last_error from turns where failures > 0")).toEqual([]);
    },
  );
});
