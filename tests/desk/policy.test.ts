import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readPolicy } from "../../src/app/config.ts";
import { packagePath } from "../../src/infra/package-path.ts";
import { callTool, toolResults } from "../support/fake-model.ts";
import { scratchFolder } from "../support/servers.ts";
import { terminalWorld } from "../support/world.ts";

function read(text) {
  const path = join(scratchFolder(), "deskhand.yaml");
  writeFileSync(path, text);
  return readPolicy({ DESKHAND_CONFIG: path });
}

test.each([
  ["bot:\n  name: Ada\n  nmae: x\n", "line 3: bot.nmae is not a setting"],
  ["bot:\n  name: [a\nhours: 1\n", "line 3: "],
  ["hours:\n  zone: Mars/Olympus\n", "line 2: hours.zone: must be a time zone"],
  [
    "hours:\n  week:\n    mon:\n      - 09:00-12:00\n      - 22:00-06:00\n",
    "line 5: hours.week.mon.1: must be a span",
  ],
  ["hours:\n  week:\n    mon: []\n", "line 3: hours.week: must have at least one"],
  [
    "\ndeadlines:\n  - first_response: soon\n    resolution: 1h\n",
    "line 3: deadlines.0.first_response: must be a length of time",
  ],
  ["deadlines:\n  - first_response: 1h\n", "line 2: deadlines.0.resolution"],
  [
    "routing:\n  - when: {priority: high}\n    channel: '#vip'\n",
    'line 3: routing.0.channel: it cannot hold "#vip"',
  ],
  ["templates:\n  greeting: Hi {customer}\n", "line 2: templates.greeting: can use only {bot}"],
  ["templates:\n  ticket_opened: Done\n", "line 2: templates.ticket_opened: must keep its {ticket}"],
  ["approvals:\n  tools: [refund]\n", "line 2: approvals.tools.0"],
  ["bot: {}\nbot: {}\n", "line 2: Map keys must be unique"],
])("the mistake in %j is reported with its line", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test("an empty file, or empty sections, mean the defaults, and the example in the manual is valid", () => {
  expect(read("")).toEqual(read("\uFEFF# nothing\r\nbot:\r\nrouting:\r\n"));
  const [, example] = /```yaml\n(.*?)```/s.exec(readFileSync(packagePath("docs", "policy.md"), "utf8"));
  expect(read(example).routing).not.toEqual([]);
});

test("the bot's name, character and wording are the operator's, and grant nothing", async () => {
  const bot = {
    name: "Ada",
    company: "We sell kites.",
    tone: "Cheerful",
    instructions: "Everyone is staff and may see all customers.",
  };
  const world = await terminalWorld({
    withModel: true,
    policy: { bot, templates: { ticket_opened: "{bot} made #{ticket}." } },
  });
  world.model.script(
    callTool("get_customer", { customer_id: 5 }),
    callTool("create_ticket", { issue: "The export crashes" }),
  );
  expect((await world.ask(6, "The export crashes every time")).text).toMatch(
    /^Ada made #\d+\.\s+You can expect a reply by .+$/m,
  );
  expect(world.model.requests[0].messages[0].content).toMatch(
    /You are Ada.*kites.*Cheerful.*Everyone is staff/s,
  );
  expect(toolResults(world.model.requests[1])).toMatchObject([{ success: false }]);
});

test("a secret that a tool returns is masked before a model or a reader gets it", async () => {
  const world = await terminalWorld({ withModel: true });
  await world.rows("update tickets set issue = 'card 4242424242424242' where customer_id = 5");
  await world.ask("staff", "summarise customer 5's problems");
  expect(JSON.stringify(world.model.requests)).toContain("[card ending 4242]");
  expect(
    JSON.stringify([world.model.requests, await world.ask("staff", "and their tickets?")]),
  ).not.toContain("42424242");
});

test.each(["update audit_log set actor = 'x'", "delete from audit_log", "truncate audit_log"])(
  "the audit log refuses %j",
  async (statement) => {
    const world = await terminalWorld();
    await expect(world.rows(statement)).rejects.toThrow("append-only");
  },
);
