import { describe, expect, test } from "vitest";
import { paginate } from "../../../adapters/common/paginate.ts";
import { fitsOnePost, toActivity } from "../../../adapters/teams/render.ts";
import { shown } from "../../support/fake-slack.ts";
import { OPEN, PEOPLE, shownInTeams, TRIAGE } from "../../support/fake-teams.ts";
import { serve } from "../../support/program.ts";
import { gate, until } from "../../support/servers.ts";
import { DESK, serveHere, surroundings, teamsWorld } from "../../support/world.ts";

const attempts = ({ teams }) => teams.calls.filter(({ isPost }) => isPost);
const ask = (world, text = "show customer 5") => world.sendTeams(world.teams.message(PEOPLE.staff, text));

test("a process that never saw the request replies from what was stored", { tags: ["long"] }, async () => {
  const world = await surroundings({ withTeams: true, withModel: true });
  const hang = gate();
  world.model.script(() => hang.wait().then(() => "Never read."), "Thirty days.");
  const first = await serve(world);
  const question = world.teams.mention(PEOPLE.guest, "How long do tulips last?", OPEN);
  await world.teams.deliver(world.serviceUrl, question);
  await until(() => hang.reached);
  await first.kill();
  await serveHere(world);
  await world.settled();
  expect(world.teams.posts).toMatchObject([
    { conversation: question.conversation.id, activity: { text: "Thirty days." } },
  ]);
});

test("escalations cross platforms both ways", async () => {
  const world = await teamsWorld({ env: DESK });
  await world.sendTeams(world.teams.mention(PEOPLE.guest, "I was charged twice", OPEN));
  expect(shown(world.slack.postsIn("CTRIAGE")[0])).toMatch(
    /<@ULEAD>.*Gil Guest.*teams\.microsoft\.com\/l\/message/s,
  );

  await world.restart({
    DESKHAND_TRIAGE: `teams:${encodeURIComponent(TRIAGE)}`,
    DESKHAND_LEADS: `teams:${PEOPLE.lead}`,
  });
  const { teams } = world;
  teams.teamOf[TRIAGE] = "19:general@thread.tacv2";
  teams.channels[teams.teamOf[TRIAGE]] = teams.channels[TRIAGE];
  const [reply] = await world.dm("UCUSTOMER", "I was charged twice");
  expect(shown(reply)).toContain("passed this to our support team");

  // Nothing has come from triage's team yet.
  const [card] = teams.postsIn(TRIAGE);
  expect(shownInTeams(card)).toMatch(/<at>Lee Lead<\/at>.*left out the details.*Mention me here once/s);
  expect(shownInTeams(card)).not.toContain("Priya Raman");
  await world.sendTeams(teams.press(PEOPLE.lead, card, "Claim"));
  expect(shownInTeams(card)).toContain("Priya Raman");
  expect(shownInTeams(card)).not.toContain("Mention me");
});

test("when Teams allows no private message, the bot says where to ask and shows nothing", async () => {
  const world = await teamsWorld();
  await world.link(`teams:${PEOPLE.external}`, 5);
  await world.sendTeams(world.teams.mention(PEOPLE.external, "show my account", OPEN));
  expect(JSON.stringify(world.teams.posts)).not.toContain("Dana");
  expect(shownInTeams(world.teams.postsIn(OPEN)[0])).toContain("ask me in a direct message");
});

test.each([
  ["shown in triage", () => {}, TRIAGE],
  [
    "private once a guest is in triage",
    ({ channels }) => channels[TRIAGE].push(PEOPLE.guest),
    `a:${PEOPLE.staff}`,
  ],
  [
    "private once another tenant is in triage",
    ({ channels }) => channels[TRIAGE].push(PEOPLE.external),
    `a:${PEOPLE.staff}`,
  ],
])("a record is %s", async (_, arrange, where) => {
  const world = await teamsWorld();
  arrange(world.teams);
  const posts = await world.sendTeams(world.teams.mention(PEOPLE.staff, "show customer 5", TRIAGE));
  expect(
    posts
      .filter((post) => JSON.stringify(post).includes("Dana"))
      .map(({ conversation }) => conversation.split(";")[0]),
  ).toEqual([where]);
});

describe("a failed send", () => {
  test("that is refused is seen as failed, and not tried again", async () => {
    const world = await teamsWorld({ env: { DESKHAND_TRIAGE: "slack:CTRIAGE" } });
    world.teams.fault({ status: 403, code: "MessageWritesBlocked" });
    await ask(world);
    expect(attempts(world)).toHaveLength(1);
    expect(shown(world.slack.postsIn("CTRIAGE")[0])).toContain("MessageWritesBlocked");
  });

  test.each([429, 412, 500, 502])(
    "with %i is tried again by the outbox, never by the connector",
    async (status) => {
      const world = await teamsWorld();
      world.teams.fault({ status });
      expect((await ask(world)).map(shownInTeams)).toEqual([expect.stringContaining("Dana")]);
      expect(await world.rows("select failures from outbox")).toEqual([{ failures: 1 }]);
    },
  );

  test("whose responses keep being lost shows its answer twice at most", async () => {
    const world = await teamsWorld();
    world.teams.fault({ loseResponse: true });
    world.teams.fault({ loseResponse: true, when: ({ method }) => method === "PUT" });
    expect((await ask(world)).map(shownInTeams)).toEqual([
      expect.stringContaining("Dana"),
      expect.stringContaining("Dana"),
    ]);
    expect(attempts(world).map(({ method }) => method)).toEqual(["POST", "POST", "PUT", "PUT"]);
  });

  test("in two-step posting can double only the placeholder", async () => {
    const world = await teamsWorld({ env: { TEAMS_POSTING: "two-step" } });
    world.teams.fault({ loseResponse: true });
    expect((await ask(world)).map(shownInTeams)).toEqual(["…", expect.stringContaining("Dana")]);
  });

  test("with 413 is followed by ever smaller forms, and a cut is stated", async () => {
    const world = await teamsWorld();
    world.teams.maxBytes = 14_000;
    expect(shownInTeams((await ask(world, "list all tickets"))[0]).match(/#\d+/g)).toHaveLength(
      new Set(JSON.stringify(attempts(world)[0].body).match(/#\d+/g)).size,
    );
    world.teams.maxBytes = 2500;
    world.teams.calls.length = 0;
    expect(shownInTeams((await ask(world, "show all of customer 5's tickets"))[0])).toContain(
      "had to cut it",
    );
    const sizes = attempts(world).map(({ body }) => JSON.stringify(body).length);
    expect(sizes).toEqual([...new Set(sizes)].sort((a, b) => b - a));
  });
});

describe("rendering", () => {
  test("400 rows of Japanese names fit the limit, and none is lost", () => {
    const rows = Array.from({ length: 400 }, (_, index) => [
      `${index}`,
      "株式会社さくらインターナショナル東京支店",
    ]);
    const pages = paginate([{ type: "table", title: "All", columns: ["Id", "Company"], rows }], fitsOnePost);
    expect(
      Math.max(...pages.map((page) => Buffer.byteLength(JSON.stringify(toActivity(page)), "utf16le"))),
    ).toBeLessThanOrEqual(60_000);
    expect(pages.flat().flatMap((part) => part.rows)).toEqual(rows);
  });

  const HOSTILE = "# **b** [x](https://evil.example) <img src=x> <at>All</at> {{DATE(2020-01-01T00:00:00Z)}}";

  test("users' text stays text in a message", () => {
    expect(toActivity([{ type: "text", text: HOSTILE }]).text).toBe(
      "\\# \\*\\*b\\*\\* \\[x\\](https://evil.example) &lt;img src=x&gt; &lt;at&gt;All&lt;/at&gt; {{DATE(2020-01-01T00:00:00Z)}}",
    );
  });

  test("users' text stays text in a card, which uses no element that reads Markdown", () => {
    const { attachments } = toActivity([
      { type: "fields", title: HOSTILE, fields: [["Name", HOSTILE]] },
      { type: "table", title: HOSTILE, columns: ["A"], rows: [[HOSTILE]] },
    ]);
    expect(JSON.stringify(attachments)).not.toMatch(/"TextBlock"|FactSet|OpenUrl|\{\{|<at>/);
  });

  test.each([
    ["[plans](https://help.example.com/plans_(2025))", "[plans](https://help.example.com/plans_%282025%29)"],
    ["one<br>two", "one\n\ntwo"],
    ["run `a**b` as **a_b**", "run `a**b` as **a_b**"],
    ["![x](https://example.com/x.png) <img src=y>", "[x](https://example.com/x.png) &lt;img src=y&gt;"],
  ])("a model's %j is sent as %j", (text, expected) => {
    expect(toActivity([{ type: "markdown", text }]).text).toBe(expected);
  });
});
