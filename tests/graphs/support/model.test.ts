import { describe, expect, test } from "vitest";
import { callTool, toolResults } from "../../support/fake-model.ts";
import { gate } from "../../support/servers.ts";
import { terminalWorld } from "../../support/world.ts";

const QUESTION = "Do you ship to Iceland?";
const withModel = (env = {}) => terminalWorld({ withModel: true, env });
const step = (exchange, node) => exchange.trace.find((one) => one.node === node);

describe("open requests", () => {
  test("a summary takes one call, because the records are already fetched", async () => {
    const world = await withModel();
    world.model.script((request) => {
      const [, id] = /"id":(\d+),"customer_id":5,[^}]*wrong time zone/.exec(
        request.messages.map(({ content }) => content).join(),
      );
      return `Ticket #${id} is still open.\n\n> Dear Dana, we're sorry. We have escalated your case.`;
    });
    const exchange = await world.ask("staff", "summarise customer 5's problems and draft an apology");
    expect(exchange.text).toMatch(
      /^Ticket #\d+ is still open\.\n\n> Dear Dana, we're sorry\. We have escalated your case\.$/,
    );
    expect(world.model.requests).toHaveLength(1);
    expect(step(exchange, "support").model).toBe("gpt-4.1-mini");
    expect(await world.newTickets()).toEqual([]);
  });

  test("a two-step look-up works, and code adds the table", async () => {
    const world = await withModel();
    world.model.script(
      callTool("search_customers", { query: "Dana" }),
      (request) =>
        callTool("list_tickets", {
          customer_id: toolResults(request)[0].data[0].id,
          order: "oldest",
          limit: 1,
        }),
      (request) => `The oldest is ticket ${toolResults(request)[1].data[0].id}.`,
    );
    const [{ id }] = await world.rows(
      "select id from tickets where customer_id = 5 order by created_at limit 1",
    );
    const { text } = await world.ask(
      "staff",
      "remind me what Dana wrote in about when she had only just joined",
    );
    expect(text).toMatch(new RegExp(`^The oldest is ticket ${id}\\.\n.*#${id} `, "s"));
    expect((await world.ask("staff", "and their tickets?")).text).toContain("Tickets of Dana Whitfield");
  });

  test("an invented ticket number or link is caught", async () => {
    const world = await withModel();
    world.model.script("Your ticket is #9876. See https://example.com/returns for more.", "I don't know.");
    const exchange = await world.ask(5, QUESTION);
    expect(exchange.text).toBe("I don't know.");
    expect(step(exchange, "support").decision).toContain("link, id");
  });

  test("plain look-ups, confirmations, small talk and requests for a person use no model", async () => {
    const world = await withModel();
    for (const text of [
      "hello",
      "show my tickets",
      "change my email to a@b.example",
      "yes",
      "I want to talk to a human",
    ])
      await world.ask(5, text);
    expect(world.model.requests).toEqual([]);
    await world.ask(5, "show my tickets about calendars from last month");
    expect(world.model.requests).toHaveLength(1);
  });
});

describe("the model's tool calls", () => {
  test("reach only the asker's own records, and its mistakes come back as errors", async () => {
    const world = await withModel();
    const tools = [
      { name: "get_customer", args: { customer_id: 5 } },
      { name: "search_customers", args: { query: "Dana" } },
      { name: "update_customer", args: { data: { status: "disabled" } } },
      { name: "get_ticket", args: "{not json" },
      { name: "drop_tables", args: {} },
    ];
    world.model.script({ tools }, "I can't see that.");
    await world.ask(6, QUESTION);
    expect(toolResults(world.model.requests[1]).map(({ success }) => success)).toEqual([
      false,
      false,
      false,
      false,
      false,
    ]);
    expect(JSON.stringify(world.model.requests)).not.toContain("Whitfield");
    expect(world.model.requests[0].tools.map((tool) => tool.function.name)).not.toContain("search_customers");
  });

  test("change nothing until the asker confirms", async () => {
    const world = await withModel();
    world.model.script(callTool("update_ticket", { ticket_id: 1, assignee: "Kim" }), "I've assigned it.", "");
    const { text } = await world.ask("staff", "summarise ticket 1 and give it to Kim");
    expect(text).toMatch(/^Shall I change the assignee to “Kim” for ticket #1\?/);
    const assigned = () => world.rows("select from tickets where assignee = 'Kim'");
    expect(await assigned()).toHaveLength(0);
    await world.ask("staff", "yes");
    expect(await assigned()).toHaveLength(1);
  });

  test("are not asked for in a plain dispute, so no refund is promised", async () => {
    const world = await withModel();
    world.model.script(
      callTool("create_ticket", { issue: "Duplicate payment", priority: "high" }),
      "I'm sorry. You will get a full refund today.",
    );
    const { text, tickets } = await world.ask(6, "I've been charged twice, please refund immediately!");
    expect((await world.newTickets()).map(({ id }) => id)).toEqual(tickets);
    expect(tickets).toHaveLength(1);
    expect(text).not.toContain("refund");
  });

  test("escalate through the turn's one hand-off", async () => {
    const world = await withModel();
    const [{ id }] = await world.rows("select id from tickets where customer_id = 5 and status = 'open'");
    world.model.script(callTool("escalate_ticket", { ticket_id: id, reason: "Waiting too long" }), "");
    expect((await world.ask(5, QUESTION)).escalation).toContain(`Ticket #${id}`);
    expect(await world.rows("select ticket_id from escalations")).toEqual([{ ticket_id: id }]);
  });

  test("are bounded", async () => {
    const world = await withModel();
    world.model.script(...Array(20).fill(callTool("list_tickets")));
    expect((await world.ask(5, QUESTION)).text).toContain("can't work that out");
    expect(world.model.requests).toHaveLength(6);
  });
});

describe("a model that fails", () => {
  test("by never answering is given up on at the turn's deadline; the ticket still opens", async () => {
    const world = await withModel({ OPENAI_TIMEOUT_SECONDS: "1" });
    const never = gate();
    world.model.script(() => never.wait().then(() => "Too late."));
    const exchange = await world.ask(6, "The export crashes every time");
    expect(exchange.tickets).toHaveLength(1);
    expect(step(exchange, "support").model).toContain("did not answer in time");
  });

  test("for lack of quota is not tried again, and a person is offered", async () => {
    const world = await withModel();
    world.model.script({
      status: 429,
      error: { message: "You exceeded your quota", code: "insufficient_quota" },
    });
    const exchange = await world.ask("guest", QUESTION);
    expect(exchange.text).toMatch(/can't work that out right now.*pass this to a person/s);
    expect(step(exchange, "support").model).toContain("quota");
    expect(world.model.requests).toHaveLength(1);
  });

  test.each([429, 500])("for a moment with %i is tried again, by one layer", async (status) => {
    const world = await withModel();
    world.model.script({ status }, "Thirty days.", ...Array(9).fill({ status }));
    expect((await world.ask("guest", QUESTION)).text).toBe("Thirty days.");
    await world.ask("guest", QUESTION);
    expect(world.model.requests).toHaveLength(2 + 3);
  });

  test("on a wrong key says so in the trace, without the key", async () => {
    const world = await withModel({ OPENAI_API_KEY: "wrong-key" });
    const { trace } = await world.ask("guest", QUESTION);
    expect(JSON.stringify(trace)).toContain("refused OPENAI_API_KEY");
    expect(JSON.stringify(trace)).not.toContain("wrong-key");
  });
});
