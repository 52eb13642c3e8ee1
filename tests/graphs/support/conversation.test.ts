import { describe, expect, test } from "vitest";
import { unlink } from "../../../src/desk/links.ts";
import { shown } from "../../support/fake-slack.ts";
import { slackWorld, terminalWorld } from "../../support/world.ts";

const contact = async (world) => (await world.rows("select email, phone from customers where id = 5"))[0];
const BEFORE = { email: "dana.whitfield@example.com", phone: "+1-202-555-0105" };

describe("confirmations", () => {
  test("a correction replaces the proposal, so yes means the later one", async () => {
    const world = await terminalWorld();
    await world.ask(5, "change my email to first@example.com");
    await world.ask(5, "sorry, change my email to second@example.com");
    await world.ask(5, "yes");
    expect((await contact(world)).email).toBe("second@example.com");
  });

  test("yes does nothing when two things wait, or when the one waits in another conversation", async () => {
    const world = await terminalWorld();
    await world.ask(5, "change my email to first@example.com");
    expect((await world.ask(5, "yes", "elsewhere")).text).toContain("Nothing is waiting");
    await world.ask(5, "change my phone number to +44 20 7946 0958");
    expect((await world.ask(5, "yes")).text).toMatch(/More than one thing.*first@example\.com.*7946/s);
    expect(await contact(world)).toEqual(BEFORE);
  });

  test("a yes with more to say is not a go-ahead", async () => {
    const world = await terminalWorld();
    await world.ask(5, "change my email to first@example.com");
    await world.ask(5, "yes but wait, is that the right one");
    expect(await contact(world)).toEqual(BEFORE);
  });

  test("belong to their asker, expire, and check permission again when they run", async () => {
    const world = await slackWorld();
    await world.link("CSHARED", 5);
    const ask = async () =>
      (await world.mention("UCUSTOMER", "CSHARED", "change my email to first@example.com"))[0];
    const answer = async (user, post) => (await world.press(user, post, "Confirm")).map(shown).join();

    const first = await ask();
    expect(await answer("USTAFF", first)).toContain("Only the person who asked");
    await world.rows("update confirmations set expires_at = now()");
    expect(await answer("UCUSTOMER", first)).toContain("expired");
    const second = await ask();
    await unlink(world.db, "slack:CSHARED");
    expect(await answer("UCUSTOMER", second)).toContain("couldn't make that change");
    expect(await contact(world)).toEqual(BEFORE);
  });

  test("staff can change a customer's details, giving the value when asked", async () => {
    const world = await terminalWorld();
    await world.ask("staff", "update the phone number for customer 5");
    await world.ask("staff", "+44 20 7946 0958");
    await world.ask("staff", "yes");
    expect(await contact(world)).toEqual({ ...BEFORE, phone: "+44 20 7946 0958" });
  });
});

test("with no model, a condition that code cannot apply is named, not silently dropped", async () => {
  const world = await terminalWorld();
  expect((await world.ask("staff", "show open tickets from yesterday")).text).toContain(
    "couldn't filter by “yesterday”",
  );
  expect((await world.ask("staff", "list all tickets")).text).toMatch(/Showing 50 of 3\d\d\./);
  expect((await world.ask("staff", "and their tickets?")).text).toContain("Which customer");
  expect((await world.ask("staff", "show tickets for Nobody Atall")).text).toContain("can't find a customer");
});

test("a long thread keeps one checkpoint, a bounded history and no fetched record that was not shown", async () => {
  const world = await terminalWorld({ withModel: true });
  for (let turn = 0; turn < 25; turn++) await world.ask(5, `What does error code E${turn} mean?`);
  const count = async (table) => (await world.rows(`select from langgraph.${table}`)).length;
  expect([await count("checkpoints"), await count("checkpoint_writes")]).toEqual([1, 0]);
  expect(await count("checkpoint_blobs")).toBeLessThan(12);
  const stored = (await world.rows("select blob from langgraph.checkpoint_blobs"))
    .map(({ blob }) => blob)
    .join();
  expect(stored).toContain("E24 ");
  expect(stored).not.toMatch(/E14 |Whitfield/);
  expect(JSON.stringify(world.model.requests.at(-1))).toContain("Whitfield");
});
