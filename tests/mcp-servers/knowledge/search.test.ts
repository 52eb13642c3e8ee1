import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { expect, test } from "vitest";
import { searchFolder } from "../../../mcp-servers/knowledge/search.ts";
import { createKnowledgeServer } from "../../../mcp-servers/knowledge/server.ts";
import { CALL_CONTEXT_KEY } from "../../../src/domain/tools.ts";
import { packagePath } from "../../../src/infra/package-path.ts";
import { folderOf, knowledge } from "./support.ts";

const EXAMPLES = packagePath("examples", "help-centre");
const BEST = { includeInternal: false, limit: 1 };
const examples = await searchFolder(EXAMPLES, null);

test.each([
  ["how do I download an invoice?", "download-invoices.md", null],
  ["how do i downlaod my invoce", "download-invoices.md", null],
  ["does my plan include SSO?", "single-sign-on.md", null],
  ["what is your refund policy?", "refund-policy.md", null],
  ["how long does a refund take?", "refund-policy.md", "How long a refund takes"],
  ["I never got the password reset email", "password-reset-email.md", null],
  ["my calendar stopped syncing yesterday and I have no idea why", "calendar-sync-stopped.md", null],
  ["I keep getting every notification twice, it's really annoying", "duplicate-notifications.md", null],
])("%j is answered from %s", async (query, path, heading) => {
  expect(await examples.search(query, BEST)).toMatchObject({
    confident: true,
    passages: [{ path, heading }],
  });
});

test.each([
  "what is your shipping policy?",
  "I was charged twice",
  "the app crashes when I export a report",
  "what is the capital of France?",
  "it does not work",
  "?",
])("%j is declined", async (query) => {
  expect((await examples.search(query, BEST)).confident).toBe(false);
});

test.each([
  ["如何下载发票？", "zh-invoice.md"],
  ["我忘记密码了", "zh-password.md"],
  ["請求書をダウンロードしたいです", "ja-invoice.md"],
  ["パスワードを忘れました", "ja-password.md"],
])("%s is split into words and finds %s", async (query, path) => {
  const folder = folderOf({
    "zh-invoice.md": "# 发票\n\n您可以在账单页面下载每个月的发票。",
    "zh-password.md": "# 重置密码\n\n如果忘记密码，请在登录页面点击重置。",
    "ja-invoice.md": "# 請求書\n\n請求書は設定画面からダウンロードできます。",
    "ja-password.md": "# パスワードの再設定\n\nパスワードを忘れた場合は、ログイン画面で再設定してください。",
  });
  const help = await searchFolder(folder, null);
  expect(await help.search(query, BEST)).toMatchObject({ confident: true, passages: [{ path }] });
});

test("internal pages change nothing for others, also once a public source turns internal", async () => {
  const { sync, ask } = await knowledge();
  await sync(EXAMPLES);
  const query = "goodwill refund limit";
  const before = await ask(query);
  const runbook = folderOf({ "goodwill.md": "# Goodwill refunds\n\nThe limit is $200." });
  await sync(runbook);
  expect(await ask(query)).not.toEqual(before);
  await sync(runbook, { internal: true });
  await expect(sync(runbook)).rejects.toThrow("was synced with --internal");
  expect((await ask(query, true)).passages[0]).toMatchObject({ path: "goodwill.md", internal: true });
  expect(await ask(query)).toEqual(before);
});

test("search_help shows internal pages only to staff, where only staff read", async () => {
  const { db, sync } = await knowledge();
  await sync(folderOf({ "goodwill.md": "Goodwill is at most $200." }), { internal: true });
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: "test", version: "1" });
  await createKnowledgeServer(db, null).connect(far);
  await client.connect(near);
  const allowed = [];
  for (const role of ["lead", "staff", "customer", "guest"]) {
    for (const kind of ["private", "staff", "customer", "open"]) {
      const { structuredContent } = await client.callTool({
        name: "search_help",
        arguments: { query: "goodwill" },
        _meta: { [CALL_CONTEXT_KEY]: { caller: { person: { role }, audience: { kind } } } },
      });
      if (structuredContent.data.length > 0) allowed.push(`${role} in ${kind}`);
    }
  }
  expect(allowed).toEqual(["lead in private", "lead in staff", "staff in private", "staff in staff"]);
});

test.each(["first", "last"])(
  "an internal folder that is synced %s stays out of the public one around it",
  async (when) => {
    const { sync, ask } = await knowledge();
    const all = folderOf({
      "hours.md": "We open at nine.",
      "runbooks/code.md": "The override code is 4471.",
    });
    const steps = [() => sync(`${all}/runbooks`, { internal: true }), () => sync(all)];
    for (const step of when === "first" ? steps : steps.reverse()) await step();
    expect((await ask("override code")).passages).toEqual([]);
    expect((await ask("override code", true)).passages).toMatchObject([{ path: "code.md", internal: true }]);
    expect(await sync(all)).toMatchObject({ added: 0, unchanged: 1, failed: [{ path: "runbooks/code.md" }] });
  },
);
