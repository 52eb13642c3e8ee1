import { describe, expect, test } from "vitest";
import { loadConfig } from "../../../src/app/config.ts";
import { evaluateCases } from "../../../src/app/eval.ts";
import { shown } from "../../support/fake-slack.ts";
import { PEOPLE, shownInTeams } from "../../support/fake-teams.ts";
import { silentLog } from "../../support/servers.ts";
import { slackWorld, teamsWorld, terminalWorld } from "../../support/world.ts";

const json = (value) => ({ routing: JSON.stringify(value) });
const plan = (more = {}) =>
  json({
    verdict: "answer",
    say: null,
    question: "The question in full",
    kind: "question",
    steps: ["Count"],
    ...more,
  });
const sql = (...statements) => json({ queries: statements.map((text) => ({ title: "Tickets", sql: text })) });
const finding = (text, more = {}) => json({ finding: text, charts: [], sources: [], ...more });
const review = (flaw = null, mend = "sql") => json({ case_for: "", case_against: "", flaw, mend });
const chart = (more = {}) => ({
  query: 1,
  type: "bar",
  title: "Backlog",
  x: "priority",
  y: "n",
  series: null,
  stacks: false,
  ...more,
});

const QUESTION = "How many unresolved tickets are there by priority?";
const BACKLOG =
  "select priority, count(*) as n from tickets where status <> 'resolved' group by 1 order by 1";
const nodes = ({ trace }) =>
  trace
    .map(({ node }) => node)
    .slice(1, -2)
    .join(" ");
const lastPrompt = (world, back = 1) => world.model.requests.at(-back).messages.at(-1).content;

describe("with a model", () => {
  test("an error is repaired, a review sends it back, and a wrong figure is caught", async () => {
    const world = await terminalWorld({ withModel: true, env: { OPENAI_ROUTER_MODEL: "cheap" } });
    world.model.script(
      plan(),
      sql("select prio from tickets"),
      sql("select priority, count(*) as n from tickets group by 1"),
      finding("Lots."),
    );
    world.model.script(
      review("It counts resolved ones too"),
      sql(BACKLOG),
      finding("There are 4 with high priority. Another 57 are low. That makes ten.", {
        charts: [chart(), chart()],
      }),
      review(),
    );
    const answer = await world.ask("staff", QUESTION);
    expect(nodes(answer)).toBe(
      "plan tables write-sql validate write-sql validate run analyse review write-sql validate run analyse review answer",
    );
    expect(world.model.requests.map(({ model }) => model === "cheap")).toEqual([
      true,
      ...Array(7).fill(false),
    ]);
    expect(lastPrompt(world, 6)).toContain('column "prio" does not exist');
    expect(answer.text).toMatch(
      /^There are 4 with high priority\. That makes ten\.\n\nI left out part.*high\s+4.*where status <> 'resolved'.*in UTC/s,
    );
    expect(answer.files.map(({ name }) => name)).toEqual(["chart-1.png"]);
    expect(answer.reply.filter(({ isByModel }) => isByModel).map(({ text }) => text)).toEqual([
      "There are 4 with high priority. That makes ten.",
    ]);
  });

  test("a clarifying question is asked once, and a follow-up sees the last SQL", async () => {
    const world = await terminalWorld({ withModel: true });
    world.model.script(plan({ verdict: "clarify", say: "Opened or resolved?" }));
    expect((await world.ask("staff", "how many tickets last month?")).text).toBe("Opened or resolved?");
    world.model.script(
      plan({ kind: "count" }),
      sql("select count(*) as n from customers"),
      finding("There are 17."),
    );
    const counted = await world.ask("staff", "the opened ones");
    expect(lastPrompt(world, 3)).toContain("Opened or resolved?");
    expect(nodes(counted)).toBe("plan tables write-sql validate run analyse answer");

    world.model.script(plan(), sql(BACKLOG), finding("Fine."), review());
    await world.ask("staff", "only premium ones, by week");
    expect(lastPrompt(world, 3)).toContain("select count(*) as n from customers");
  });

  test("a repeated question reuses its SQL, with fresh rows", async () => {
    const world = await terminalWorld({ withModel: true });
    world.model.script(plan(), sql(BACKLOG), finding("Fine."), review(), finding("Fine."), review());
    await world.ask("staff", QUESTION);
    await world.rows("insert into tickets (issue, priority) values ('New', 'high')");
    const again = await world.ask("staff", QUESTION.toLowerCase(), "other");
    expect(nodes(again)).toBe("plan tables validate run analyse review answer");
    expect(again.text).toMatch(/high\s+5/);
  });

  test("a write is refused three repairs long and changes nothing; so is what the data lacks", async () => {
    const world = await terminalWorld({ withModel: true });
    const write = sql(
      "with closed as (update tickets set status = 'resolved' returning id) select count(*) from closed",
    );
    world.model.script(
      plan(),
      write,
      write,
      write,
      write,
      plan({ verdict: "cannot", say: "It holds no weather." }),
    );
    expect((await world.ask("staff", QUESTION)).text).toMatch(/nothing was changed.*holds a.* UPDATE/);
    expect(await world.rows("select from tickets where status <> 'resolved'")).toHaveLength(10);
    expect((await world.ask("staff", "how many tickets came on rainy days?", "other")).text).toBe(
      "The data can't answer that. It holds no weather.",
    );
  });

  test("a why-question runs several queries and cites a page; a long result is a file; an unmended flaw is told", async () => {
    const world = await terminalWorld({ withModel: true });
    await world.rows("update tickets set issue = '=1+1' where id = 1");
    const found = finding("Sign-on broke.", {
      charts: [1, 2, 3, 4].map(() => chart()),
      sources: ["Single sign-on (SSO)"],
    });
    world.model.script(
      plan({ kind: "why", steps: ["single sign-on", "b"] }),
      sql(BACKLOG, "select id, issue from tickets order by id"),
    );
    for (const _ of [1, 2, 3, 4]) world.model.script(found, review("No cause is shown.", "analysis"));
    const { text, files, sources } = await world.ask("staff", "why did tickets jump last month?");
    expect(text).toMatch(/my review still found a flaw\. No cause is shown.*50 of 318 rows/s);
    expect(sources).toEqual(["single-sign-on.md"]);
    expect(files.map(({ name }) => name)).toEqual([
      "chart-1.png",
      "chart-2.png",
      "chart-3.png",
      "result-2.csv",
    ]);
    expect(files[3].bytes.toString()).toMatch(/^\uFEFFid,issue\n1,'=1\+1\n/);
  });

  test("a model that is down leaves the built-in reports", async () => {
    const world = await terminalWorld({ withModel: true });
    world.model.script({ routing: { status: 401 } });
    expect((await world.ask("staff", QUESTION)).text).toMatch(
      /Unresolved tickets by priority, now.*high\s+4/s,
    );
  });

  test("eval compares the rows, whatever their order and names", async () => {
    const world = await terminalWorld({ withModel: true });
    for (const statement of [BACKLOG, BACKLOG.replace("<>", "=")])
      world.model.script(plan(), sql(statement), finding("Fine."), review());
    const line = {
      text: QUESTION,
      line: 1,
      sql: "select count(*), priority as p from tickets where status <> 'resolved' group by 2 order by 2 desc",
    };
    const { results } = await evaluateCases(
      loadConfig(world.env),
      [line, line],
      { storage: world.storage },
      silentLog,
    );
    expect(results.map(({ passed }) => passed)).toEqual([true, false]);
    expect(await world.rows("select from audit_log union all select from remembered_queries")).toEqual([]);
  });
});

describe("with no model", () => {
  test("tickets per week by priority gives a table that adds up, and a chart, in Slack and Teams", async () => {
    const world = await teamsWorld({ env: { DESKHAND_STAFF: `slack:USTAFF,teams:${PEOPLE.staff}` } });
    const inSlack = await world.dm("USTAFF", "tickets per week by priority");
    const inTeams = await world.sendTeams(world.teams.message(PEOPLE.staff, "tickets per week by priority"));
    const [{ count }] = await world.rows(
      "select count(*)::int from tickets where created_at >= date_trunc('week', now() - interval '12 weeks')",
    );
    for (const text of [inSlack.map(shown).join("\n"), inTeams.map(shownInTeams).join("\n")]) {
      const rows = [...text.matchAll(/\d{4}-\d\d-\d\d +(?:low|medium|high) +(\d+)/g)];
      expect([rows.length, rows.reduce((total, [, tickets]) => total + Number(tickets), 0)]).toEqual([
        39,
        count,
      ]);
    }
    expect(inSlack.at(-1).file).toContain("PNG");
    expect(inTeams.at(-1).activity.attachments[0].contentUrl).toMatch(/^data:image\/png;base64,iVBOR/);
  });

  test("staff in an open place get it privately, and a customer or guest gets none", async () => {
    const world = await slackWorld();
    await world.link("UCUSTOMER", 5);
    await world.mention("USTAFF", "COPEN", "Which customers opened the most tickets this year?");
    expect(world.slack.postsIn("COPEN").map(shown)).toEqual([expect.stringContaining("direct message")]);
    expect(world.slack.postsIn("DUSTAFF").map(shown)).toEqual([
      expect.stringContaining("Customers with the most"),
      "chart-1.png",
    ]);
    for (const user of ["UCUSTOMER", "UGUEST"]) await world.dm(user, "tickets per week by priority");
    expect(await world.rows("select actor from audit_log where action = 'run_report'")).toEqual([
      { actor: "slack:USTAFF" },
    ]);
  });

  test("a follow-up changes the last report, and silence is not counted as resolved", async () => {
    const world = await terminalWorld();
    await world.ask("staff", "Which customers opened the most tickets this month?");
    expect((await world.ask("staff", "only premium ones, by week")).text).toMatch(
      /^Customers with the most tickets per week \(tier premium\)/,
    );
    expect((await world.ask("staff", "show customer 5")).text).toContain("Customer 5: Dana");

    await world.ask(5, "how do I download an invoice?");
    await world.ask(6, "I want to talk to a person");
    expect((await world.ask("staff", "how did conversations end?")).text).toMatch(
      /no feedback\s+1\nwaiting for staff\s+1\n\n/,
    );
  });
});
