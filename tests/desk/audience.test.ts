import { describe, expect, test } from "vitest";
import { callTool } from "../support/fake-model.ts";
import { BOT, shown } from "../support/fake-slack.ts";
import { gate, until } from "../support/servers.ts";
import { DESK, slackWorld } from "../support/world.ts";

const whereDanaIsShown = (posts) =>
  posts
    .filter((post) => /Dana|Appointment reminders/.test(JSON.stringify(post)))
    .map(({ channel }) => channel);

describe("staff who ask about a customer", () => {
  test.each([
    ["triage", "CTRIAGE", () => {}, "CTRIAGE"],
    ["a channel listed for staff", "CLISTED", () => {}, "CLISTED"],
    ["an open channel", "COPEN", () => {}, "DUSTAFF"],
    ["a Slack Connect channel", "CSHARED", () => {}, "DUSTAFF"],
    [
      "triage with a guest in it",
      "CTRIAGE",
      (slack) => slack.channels.CTRIAGE.members.push("UGUEST"),
      "DUSTAFF",
    ],
    [
      "triage with an unknown member",
      "CTRIAGE",
      (slack) => slack.channels.CTRIAGE.members.push("UWHO"),
      "DUSTAFF",
    ],
    [
      "triage about to be shared",
      "CTRIAGE",
      (slack) => Object.assign(slack.channels.CTRIAGE, { is_pending_ext_shared: true }),
      "DUSTAFF",
    ],
    [
      "triage, when Slack will not list its members",
      "CTRIAGE",
      (slack) => slack.fault("conversations.members", { error: "missing_scope", times: 9 }),
      "DUSTAFF",
    ],
  ])("in %s", async (_, channel, arrange, expected) => {
    const world = await slackWorld({ env: { DESKHAND_STAFF: `${DESK.DESKHAND_STAFF},slack:CLISTED` } });
    world.slack.channels.CLISTED = { members: [BOT, "USTAFF", "UMEMBER"] };
    arrange(world.slack);
    const posts = await world.mention("USTAFF", channel, "Get customer information for ID 5");
    expect(whereDanaIsShown(posts)).toEqual([expected]);
    expect(posts.at(-1).channel).toBe(channel);
  });

  test("can go on with 'their' in the thread or in their direct messages, but a colleague cannot", async () => {
    const world = await slackWorld();
    const { thread_ts } = (await world.mention("USTAFF", "COPEN", "Get customer information for ID 5")).at(
      -1,
    );
    expect(
      whereDanaIsShown(await world.dm("USTAFF", "and their tickets?", { channel: "COPEN", thread_ts })),
    ).toEqual(["DUSTAFF"]);
    expect(whereDanaIsShown(await world.dm("USTAFF", "and their tickets?"))).toEqual(["DUSTAFF"]);
    expect(
      whereDanaIsShown(await world.mention("ULEAD", "COPEN", "and their tickets?", { thread_ts })),
    ).toEqual([]);
    expect(
      whereDanaIsShown(await world.mention("UGUEST", "COPEN", "and their tickets?", { thread_ts })),
    ).toEqual([]);
  });

  test("get a model's prose privately too, and the thread's history never holds it", async () => {
    const world = await slackWorld({ withModel: true });
    world.model.script(callTool("search_customers", { query: "harbor" }), "That is Dana Whitfield.");
    const posts = await world.mention("USTAFF", "COPEN", "summarise what we know about the dental practice");
    expect(whereDanaIsShown(posts)).toEqual(["DUSTAFF"]);
    await world.mention("UGUEST", "COPEN", "Explain what you just told them", {
      thread_ts: posts.at(-1).thread_ts,
    });
    expect(JSON.stringify(world.model.requests.at(-1))).not.toMatch(/Dana|Harbor/);
  });

  test("are told so when no private message can reach them", async () => {
    const world = await slackWorld();
    world.slack.channels.DUSTAFF = { refuses: "cannot_dm_bot" };
    const posts = await world.mention("USTAFF", "COPEN", "Get customer information for ID 5");
    expect(whereDanaIsShown(posts)).toEqual([]);
    expect(shown(world.slack.postsIn("COPEN")[0])).toContain("couldn't reach you privately");
  });

  test("are not answered in a channel that a guest joined while the answer was being written", async () => {
    const world = await slackWorld({ withModel: true });
    const slow = gate();
    world.model.script(() => slow.wait().then(() => "Dana has had calendar problems."));
    await world.deliver(
      world.slack.event("USTAFF", `<@${BOT}> summarise customer 5's problems`, { channel: "CTRIAGE" }),
    );
    await until(() => slow.reached);
    world.slack.channels.CTRIAGE.members.push("UGUEST");
    slow.open();
    await world.settled();
    expect(world.slack.posts.map(shown)).toEqual([expect.stringContaining("changed before I could answer")]);
  });
});

describe("who is staff", () => {
  test.each([
    ["nobody, unless configured", "", "UMEMBER", false],
    ["a full member, with slack:members", "slack:members", "UMEMBER", true],
    ["not a guest, with slack:members", "slack:members", "UGUEST", false],
    ["not an outside organisation's member, with slack:members", "slack:members", "UCUSTOMER", false],
    ["a member of a listed user group", "slack:SSUPPORT", "UMEMBER", true],
    ["not someone outside that group", "slack:SSUPPORT", "USTAFF", false],
  ])("%s", async (_, DESKHAND_STAFF, user, isStaff) => {
    const world = await slackWorld({ env: { DESKHAND_STAFF } });
    world.slack.groups.SSUPPORT = ["UMEMBER"];
    expect(whereDanaIsShown(await world.dm(user, "show customer 5"))).toHaveLength(isStaff ? 1 : 0);
  });

  test("a moment's failure to look someone up delays their answer, and does not demote them", async () => {
    const world = await slackWorld({ env: { DESKHAND_STAFF: "slack:members" } });
    world.slack.fault("users.info", { status: 429 });
    expect(whereDanaIsShown(await world.dm("UMEMBER", "show customer 5"))).toEqual(["DUMEMBER"]);
  });
});

describe("links", () => {
  test("take effect with the next message, and an unlink clears the history", async () => {
    const world = await slackWorld({ withModel: true });
    expect(whereDanaIsShown(await world.dm("UCUSTOMER", "show my account"))).toEqual([]);
    await world.link("UCUSTOMER", 5);
    expect(whereDanaIsShown(await world.dm("UCUSTOMER", "show my account"))).toEqual(["DUCUSTOMER"]);
    await world.unlink("slack:UCUSTOMER");
    expect(whereDanaIsShown(await world.dm("UCUSTOMER", "Explain what you told me before"))).toEqual([]);
    await world.dm("UCUSTOMER", "Write a poem about my details");
    expect(JSON.stringify(world.model.requests.at(-1))).not.toContain("Dana");
  });

  test("a linked channel's outsiders act for its customer, until a second organisation joins", async () => {
    const world = await slackWorld();
    await world.link("CSHARED", 5);
    expect(whereDanaIsShown(await world.mention("UCUSTOMER", "CSHARED", "show my account"))).toEqual([
      "CSHARED",
    ]);
    expect(whereDanaIsShown(await world.dm("UCUSTOMER", "show my account"))).toEqual([]);
    expect(
      (await world.mention("USTAFF", "CSHARED", "show customer 6")).find((post) =>
        post.text.includes("Farah"),
      ).channel,
    ).toBe("DUSTAFF");
    world.slack.channels.CSHARED.members.push("UOTHER");
    expect(whereDanaIsShown(await world.mention("UOTHER", "CSHARED", "show my account"))).toEqual([]);
  });

  test("a customer in an open channel gets their records and their confirmation privately, and can say yes there", async () => {
    const world = await slackWorld();
    await world.link("UGUEST", 5);
    const posts = await world.mention(
      "UGUEST",
      "COPEN",
      "Update my email to new@email.com and show my ticket history",
    );
    expect(whereDanaIsShown(posts)).toEqual(["DUGUEST"]);
    await world.dm("UGUEST", "yes");
    expect(await world.rows("select email from customers where id = 5")).toEqual([
      { email: "new@email.com" },
    ]);
  });
});

test("a name like <!channel> pings nobody, in a record or on a card", async () => {
  const world = await slackWorld();
  await world.rows("update customers set name = '<!channel> <@UMEMBER>' where id = 5");
  world.slack.users.UCUSTOMER.real_name = "<!here>";
  await world.link("UCUSTOMER", 5);
  await world.mention("USTAFF", "CTRIAGE", "show customer 5");
  await world.dm("UCUSTOMER", "I was charged twice &lt;!everyone&gt;");
  expect(JSON.stringify(world.slack.posts).match(/<[!@][^>]*>/g)).toEqual(["<@ULEAD>", "<@ULEAD>"]);
  expect(shown(world.slack.posts[0])).toContain("<!channel>");
});
