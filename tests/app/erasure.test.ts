import { expect, test } from "vitest";
import { fakeMail } from "../support/fake-mail.ts";
import { shown } from "../support/fake-slack.ts";
import { PEOPLE } from "../support/fake-teams.ts";
import { runDeskhand } from "../support/program.ts";
import { listen, respond } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";

/** The tables, of whatever schema, in which any row matches. */
async function tablesHolding({ rows }, pattern) {
  const tables = await rows(
    "select format('%I.%I', schemaname, tablename) as name from pg_tables where schemaname in ('public', 'langgraph', 'bullmq')",
  );
  const holding = [];
  for (const { name } of tables) {
    const text = JSON.stringify(await rows(`select * from ${name}`), (_, value) =>
      value?.type === "Buffer" ? Buffer.from(value.data).toString() : value,
    );
    if (pattern.test(text)) holding.push(name);
  }
  return holding.sort();
}

test("erasing a customer leaves nothing of them in any table, and leaves others alone", async () => {
  const hook = await listen((_request, _body, response) => respond(response, 200, {}));
  const world = await slackWorld({
    withTeams: true,
    withModel: true,
    env: (await fakeMail()).env,
    policy: { webhooks: { tracker: { url: hook.url, secret: "a secret of some length" } } },
  });
  world.slack.users.UCUSTOMER.real_name = "Dee Nickname";
  world.teams.users[PEOPLE.guest].name = "Dee Nickname";
  await world.link("UCUSTOMER", 5);
  await world.link(`teams:${PEOPLE.guest}`, 5);
  await world.link("UOTHER", 6);
  for (const text of ["change my email to dee@private.example", "yes", "I was charged twice for the walrus"])
    await world.dm("UCUSTOMER", text);
  await world.dm("UCUSTOMER", "here it is", { files: [world.slack.file("walrus.txt", "walrus")] });
  await world.sendTeams(world.teams.message(PEOPLE.guest, "do you sell a walrus?"));
  for (const text of [
    "who is Dana Whitfield?",
    "and their tickets?",
    "list the open tickets",
    "list all customers",
    "open a ticket for customer 6: Dana Whitfield cannot share files with her",
  ])
    await world.dm("USTAFF", text);
  await world.dm("UOTHER", "the export of my llamas crashes, urgent");

  await runDeskhand(["tools", "call", "get_customer", "customer_id=5", "--as", "customer:6"], world.env);
  await runDeskhand(["ask", "--as", "customer:6", "Urgent: my alpacas will not load"], world.env);
  for (const text of ["change my name to Will", "yes"]) await world.dm("UCUSTOMER", text);
  await world.rows("update customers set name = 'Dana Whitfield' where id = 5");

  const THEIRS = /Whitfield|private\.example|walrus|Nickname/i;
  expect(await tablesHolding(world, THEIRS)).toEqual(
    expect.arrayContaining([
      "langgraph.checkpoint_blobs",
      "public.outbox",
      "public.files",
      "public.tool_writes",
    ]),
  );
  const others = await tablesHolding(world, /llamas/);
  expect((await runDeskhand(["erase", "5"], world.env)).stdout).toContain("Erased customer 5");
  expect(await tablesHolding(world, THEIRS)).toEqual([]);
  expect(await tablesHolding(world, /llamas/)).toEqual(others);
  expect(
    await world.rows("select from inbox where content ->> 'text' like '%alpacas will not%'"),
  ).toHaveLength(1);
  expect((await world.dm("USTAFF", "show customer 5")).map(shown)).toEqual(["There is no customer 5."]);
});
