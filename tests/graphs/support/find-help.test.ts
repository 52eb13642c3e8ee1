import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { expect, test } from "vitest";
import { findHelp } from "../../../graphs/support/help/find.ts";
import { pagesUsed } from "../../../graphs/support/help/sources.ts";
import { createKnowledgeServer } from "../../../mcp-servers/knowledge/server.ts";
import { CALL_CONTEXT_KEY } from "../../../src/domain/tools.ts";
import { packagePath } from "../../../src/infra/package-path.ts";
import { POLICIES, restrictArguments, restrictResult } from "../../../src/tools/policy.ts";
import { folderOf, knowledge } from "../../mcp-servers/knowledge/support.ts";

const FIRST = { earlier: [], citedPath: null, leansOnLast: false, isProblem: false };

/** The demo's pages, and the tools as one person may use them. */
async function helpDesk() {
  const { db, sync } = await knowledge();
  await sync(packagePath("examples", "help-centre"));
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: "test", version: "1" });
  await createKnowledgeServer(db, null).connect(far);
  await client.connect(near);
  const toolsOf = (role, kind = "private") => ({
    async call(name, args) {
      const person = { role };
      const { structuredContent } = await client.callTool({
        name,
        arguments: restrictArguments(POLICIES[name], args, person),
        _meta: { [CALL_CONTEXT_KEY]: { caller: { person, audience: { kind } } } },
      });
      return restrictResult(structuredContent, person);
    },
  });
  return { sync, toolsOf };
}

test("a guest's follow-up gets its sentence, and a model the whole page", async () => {
  const tools = (await helpDesk()).toolsOf("guest");
  const text = "How do I invite a team member?";
  const first = await findHelp({ ...FIRST, text }, tools);
  expect(first).toMatchObject({ lookUps: [{ tool: "search_help" }], isFromCitedPage: false });
  const thread = { earlier: ["", text], citedPath: first.answer.path, leansOnLast: true, isProblem: false };
  expect(await findHelp({ ...thread, text: "How long is it good for?" }, tools)).toMatchObject({
    answer: { title: "Invite team members", text: "The invitation is valid for 7 days." },
    isFromCitedPage: true,
    lookUps: [{ tool: "search_help" }, { tool: "read_help_page", result: { data: [{}, {}] } }],
  });
});

test("an internal page is read or followed up only by staff, where only staff read", async () => {
  const { sync, toolsOf } = await helpDesk();
  await sync(folderOf({ "goodwill.md": "Goodwill is at most $200." }), { internal: true });
  const read = (tools, path = "goodwill.md") => tools.call("read_help_page", { path });
  expect(await read(toolsOf("staff"))).toMatchObject({ data: [{ internal: true }], truncated: false });
  for (const tools of [toolsOf("guest"), toolsOf("customer"), toolsOf("staff", "open")]) {
    expect(await read(tools)).toEqual(await read(tools, "nothing.md"));
    const question = { ...FIRST, text: "how much is it?", citedPath: "goodwill.md", leansOnLast: true };
    expect(JSON.stringify(await findHelp(question, tools))).not.toContain("$200");
  }
});

test("a long page is read only so far", async () => {
  const { sync, toolsOf } = await helpDesk();
  await sync(folderOf({ "long.md": "A kite needs wind.\n\n".repeat(2000) }));
  const page = await toolsOf("guest").call("read_help_page", { path: "long.md" });
  expect(page.truncated).toBe(true);
  expect(JSON.stringify(page).length).toBeLessThan(15_000);
});

test("only the pages that an answer drew on are its sources", async () => {
  const tools = (await helpDesk()).toolsOf("guest");
  const { lookUps } = await findHelp({ ...FIRST, text: "how much is the premium plan?" }, tools);
  const used = (prose) => pagesUsed(prose, lookUps).map(({ path }) => path);
  expect(used("Premium is $24 per member each month, and adds single sign-on.")).toEqual(["plans.md"]);
  expect(used("It is $24.")).toEqual(["plans.md"]);
  expect(used("Der Tarif kostet vierundzwanzig Dollar pro Mitglied.")).toEqual(["plans.md"]);
  expect(used("See Support hours for that.")).toEqual(["support-hours.md"]);
  expect(used("Sorry, I could not find out how much the Premium plan is. Shall I ask our team?")).toEqual([]);
});
