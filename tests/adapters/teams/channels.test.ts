import { expect, test } from "vitest";
import { RateLimited } from "../../../src/domain/adapter.ts";
import { say } from "../../../src/domain/reply.ts";
import { APP_ID, OPEN, PEOPLE, TENANT, TRIAGE } from "../../support/fake-teams.ts";
import { teamsAdapter } from "./adapter.ts";

const TEAM = "19:general@thread.tacv2";
const PRIVATE = "19:private@thread.tacv2";
const ATTEMPT = { marker: "1", isRepeat: false };
const post = (adapter, channel, thread = null) => adapter.send({ channel, thread }, [say("Hello")], ATTEMPT);

/** A team whose app is installed. Triage and a private channel are in it, and have sent nothing. */
async function team() {
  const made = await teamsAdapter();
  const { teams, receive } = made;
  Object.assign(teams.teamOf, { [TRIAGE]: TEAM, [PRIVATE]: TEAM });
  Object.assign(teams.channels, { [TEAM]: [PEOPLE.lead, PEOPLE.staff], [PRIVATE]: [PEOPLE.lead] });
  const inTeam = (fields, channelData = {}, id = TEAM) =>
    receive({
      ...teams.activity(PEOPLE.lead, fields, TEAM),
      conversation: { id, conversationType: "channel", tenantId: TENANT },
      channelData: { team: { id: TEAM }, ...channelData },
    });
  await inTeam({ type: "installationUpdate", action: "add" }, { team: { id: TEAM, name: "Support" } });
  return { ...made, inTeam };
}

test("a standard channel's readers include its team's, and a private channel's do not", async () => {
  const { teams, adapter, another, inTeam, receive } = await team();
  for (const channel of [TEAM, TRIAGE]) teams.channels[channel].push(PEOPLE.guest);
  teams.unlisted.push(PEOPLE.guest);
  const readers = await adapter.readers(TRIAGE);
  expect(readers.members).toEqual([PEOPLE.lead, PEOPLE.staff, PEOPLE.guest]);
  expect((await readers.profiles()).get(PEOPLE.guest).standing).toBe("outsider");
  expect(await adapter.channelProblem(TRIAGE)).toBeNull();

  await inTeam({ text: "hi" }, { channel: { id: PRIVATE, type: "private" } }, PRIVATE);
  expect((await adapter.readers(PRIVATE)).members).toEqual([PEOPLE.lead]);

  expect(await adapter.channelProblem("19:none@thread.tacv2")).toContain("Use a standard channel");

  // Only the list's own word makes a channel private.
  for (const [type, members] of [
    [undefined, 3],
    ["standard", 3],
    ["private", 1],
    ["shared", 1],
  ]) {
    const id = `19:${type}2@thread.tacv2`;
    [teams.channels[id], teams.teamOf[id], teams.listedTypes[id]] = [[PEOPLE.lead], TEAM, type];
    await receive(teams.mention(PEOPLE.lead, "hi", id));
    expect(await adapter.readers(id), type).toMatchObject({
      members: { length: members },
      shared: type === "shared",
    });
    teams.calls.length = 0;
    await (type ? another() : adapter).readers(id);
    expect(
      teams.calls.map(({ resource }) => resource),
      type,
    ).not.toContain("conversations");
  }

  delete teams.channels[TEAM];
  expect(await adapter.readers(TRIAGE)).toBeNull();
});

test("a channel's readers are unknown until its team is found, by any means", async () => {
  const { teams, adapter, another, store, receive } = await teamsAdapter();
  const asReleased = { serviceUrl: teams.serviceUrl, tenant: TENANT, removed: false };
  await store.merge("home", asReleased);
  const means = {
    stored: (team) => store.merge(`conversation:${team}`, asReleased),
    elsewhere: (team) => receive(teams.mention(PEOPLE.lead, "hi", team)),
    pressed: (_, id) => receive(teams.activity(PEOPLE.lead, { type: "invoke" }, id)),
    liked: (_, id) => receive(teams.activity(PEOPLE.lead, { type: "messageReaction" }, id)),
  };
  for (const [name, reveal] of Object.entries(means)) {
    const [team, id] = [`19:${name}Team@thread.tacv2`, `19:${name}@thread.tacv2`];
    Object.assign(teams.channels, { [team]: [PEOPLE.lead, PEOPLE.guest], [id]: [PEOPLE.lead] });
    teams.teamOf[id] = team;
    await store.merge(`conversation:${id}`, asReleased);
    const worker = another();
    teams.fault({ status: 500, anyCall: true, when: ({ conversation }) => conversation === id });
    expect(await worker.readers(id), name).toBeNull();
    teams.calls.length = 0;
    expect(await worker.channelProblem(id), name).toContain("its team is not known");
    expect(
      teams.calls.map(({ resource }) => resource),
      name,
    ).not.toContain("conversations");
    await reveal(team, id);
    expect((await worker.readers(id)).members, name).toEqual([PEOPLE.lead, PEOPLE.guest]);
  }
  // It is the first channel of its team.
  expect(await adapter.channelProblem(OPEN)).toBeNull();
});

test("the desk hears of a channel's whole life, and posts go only where the bot still is", async () => {
  const { teams, adapter, heard, inTeam, receive } = await team();
  const update = (eventType, about = {}, fields = {}) =>
    inTeam({ type: "conversationUpdate", ...fields }, { eventType, ...about });
  const changes = () =>
    heard
      .splice(0)
      .filter(([call]) => call === "channelChanged")
      .map(([, channel, { became, name }]) => [/:(\w+)@/.exec(channel)[1], became, name].join(" ").trim());
  const present = async () => (await adapter.channels()).map(({ name }) => name);
  const triage = (name = "Urgent") => ({ channel: { id: TRIAGE, name } });
  const both = (became) => [`general ${became}`, `triage ${became}`];
  await receive(teams.mention(PEOPLE.staff, "hi", OPEN));
  expect(changes()).toEqual(["general restored"]);

  for (const [eventType, about, told, names] of [
    ["channelCreated", triage("Triage"), [], ["Support", "", "Support / Triage"]],
    ["channelRenamed", triage(), ["triage renamed Support / Urgent"], ["Support", "", "Support / Urgent"]],
    [
      "teamRenamed",
      { team: { id: TEAM, name: "Care" } },
      ["general renamed Care", "triage renamed Care / Urgent"],
    ],
    ["channelDeleted", triage(), ["triage gone"], ["Care", ""]],
    ["teamArchived", {}, ["general archived"]],
    ["channelRestored", triage(), ["triage restored"], ["Care", "", "Care / Urgent"]],
    ["teamUnarchived", {}, both("restored")],
    ["teamDeleted", {}, both("gone"), [""]],
    ["teamMemberRemoved", {}, [], [""]],
    ["teamRestored", {}, both("restored"), ["Care", "", "Care / Urgent"]],
    ["channelShared", triage(), ["triage shared"]],
    ["channelUnShared", triage(), ["triage unshared"]],
    ["channelUnshared", { channel: { id: "19:joint@thread.tacv2", type: "shared" } }, []],
  ]) {
    await update(eventType, about);
    expect(changes(), eventType).toEqual(told);
    if (names) expect(await present(), eventType).toEqual(names);
  }
  expect((await adapter.readers(TRIAGE)).shared).toBe(true);

  const theBot = { membersRemoved: [{ id: `28:${APP_ID}` }] };
  await update("channelMemberRemoved", { channel: { id: PRIVATE, type: "private" } }, theBot);
  expect(changes()).toEqual(["private gone"]);
  for (const [name, conversation] of [
    ["private", PRIVATE],
    ["private", TEAM],
    ["untyped", "19:untyped@thread.tacv2"],
  ]) {
    const about = { channel: { id: `19:${name}@thread.tacv2` } };
    await inTeam({ type: "installationUpdate", action: "remove" }, about, conversation);
    expect(changes()).toEqual([`${name} gone`]);
  }
  await inTeam({ type: "installationUpdate", action: "remove" });
  expect(changes()).toEqual(expect.arrayContaining(both("gone")));
  expect(await post(adapter, TRIAGE)).toEqual({ outcome: "refused", reason: "the app was removed there" });
  await inTeam({ type: "installationUpdate", action: "add" });
  expect(changes()).toEqual([...both("restored"), "untyped restored"]);
  expect([await post(adapter, TRIAGE), await post(adapter, PRIVATE)]).toMatchObject([
    { outcome: "sent" },
    { outcome: "refused" },
  ]);
});

test("every worker waits as long as Teams asks, in that channel and for that kind of call only", async () => {
  const { teams, adapter, another } = await team();
  const other = another();
  teams.fault({ status: 429, retryAfter: 30 });
  expect(await post(adapter, TRIAGE, "1")).toMatchObject({ outcome: "retry", afterMs: 30_000 });
  expect((await post(other, TRIAGE, "2")).afterMs).toBeGreaterThan(10_000);
  expect(teams.calls).toHaveLength(1);
  expect(await post(other, TEAM)).toMatchObject({ outcome: "sent" });
  expect(await other.readers(TRIAGE)).not.toBeNull();

  teams.fault({ status: 429, retryAfter: 30, anyCall: true });
  await expect(adapter.readers(TEAM)).rejects.toMatchObject({ afterMs: 30_000 });
  teams.calls.length = 0;
  await expect(other.readers(TEAM)).rejects.toThrow(RateLimited);
  expect(teams.calls).toEqual([]);
});

test("bad tokens are logged, but not each one", async () => {
  const warnings = [];
  const { teams, receive } = await teamsAdapter({ log: { warn: (line) => warnings.push(line) } });
  for (const token of ["one", "two"])
    expect((await receive(teams.message(PEOPLE.staff, "hi"), token)).status).toBe(401);
  expect(warnings).toEqual([expect.stringContaining("TEAMS_APP_ID")]);
});
