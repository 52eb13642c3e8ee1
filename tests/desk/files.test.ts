import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runCommand } from "../support/command.ts";
import { shown } from "../support/fake-slack.ts";
import { PEOPLE, shownInTeams, TRIAGE } from "../support/fake-teams.ts";
import { scratchFolder } from "../support/servers.ts";
import { DESK, slackWorld, teamsWorld } from "../support/world.ts";

const PNG = Buffer.from("89504e470d0a1a0a0000", "hex");
const share = (world, text, ...files) => world.dm("UGUEST", text, { subtype: "file_share", files });

test("files sent before and after an escalation reach its card, masked; one that cannot be had is named", async () => {
  const world = await slackWorld();
  const { file } = world.slack;
  await share(world, "", file("early.log", "paid with 4242 4242 4242 4242"));
  const [card] = await world.dm("UGUEST", "I was charged twice");
  const stub = { id: file("late.log", "second").id, file_access: "check_file_info" };
  await share(
    world,
    "",
    stub,
    file("gone.png"),
    { name: "doc", url_private: "https://docs.invalid/x" },
    file("huge.bin", Buffer.alloc(10_000_001)),
  );

  const notes = world.slack.posts.filter(({ thread_ts }) => thread_ts === card.ts);
  expect(notes.flatMap((note) => note.file ?? [])).toEqual([
    expect.stringContaining("[card ending 4242]"),
    expect.stringContaining("second"),
  ]);
  expect(notes.map(shown).join("\n")).toMatch(/gone\.png.*403/s);
  expect(notes.map(shown).join("\n")).toMatch(/doc.*not stored in Slack/s);
  expect(notes.map(shown).join("\n")).toMatch(/huge\.bin.*10 MB/s);
});

test("triage in Teams gets an image inline, a log as text, and for the rest the way to save it", async () => {
  const world = await teamsWorld();
  await world.sendTeams(
    world.teams.activity(PEOPLE.lead, { type: "installationUpdate", action: "add" }, TRIAGE),
  );
  const { file } = world.slack;
  await share(
    world,
    "I was charged twice",
    file("a.png", PNG),
    file("b.log", "line one"),
    file("c.zip", Buffer.from([80, 75, 0, 1])),
  );
  const notes = world.teams.postsIn(TRIAGE).slice(1);
  expect(JSON.stringify(notes)).toContain(`data:image/png;base64,${PNG.toString("base64")}`);
  expect(notes.map(shownInTeams).join()).toContain("line one");

  const [, id] = /deskhand file (\d+)/.exec(notes.map(shownInTeams).join());
  const cwd = scratchFolder();
  await runCommand(["file", id], world.env, { cwd });
  expect([...readFileSync(join(cwd, `${id}-c.zip`))]).toEqual([80, 75, 0, 1]);
});

test.each([
  ["on", true],
  ["off", false],
])(
  "with OPENAI_IMAGES %s, an image pasted in Teams is given to the model: %s; either way it reaches triage",
  async (OPENAI_IMAGES, isGiven) => {
    const world = await teamsWorld({ withModel: true, env: { ...DESK, OPENAI_IMAGES } });
    const { teams } = world;
    teams.files.pasted = PNG;
    const attachments = [{ contentType: "image/*", contentUrl: `${teams.serviceUrl}v3/attachments/pasted` }];
    await world.sendTeams(teams.activity(PEOPLE.guest, { text: "I was charged twice", attachments }));
    expect(JSON.stringify(world.model.requests).includes(PNG.toString("base64"))).toBe(isGiven);
    expect(world.slack.postsIn("CTRIAGE").at(-1).text).toBe("an image");
  },
);

test.each(["before", "after"])(
  "a screenshot posted at the top level %s the complaint reaches its card",
  async (when) => {
    const world = await slackWorld();
    await world.link("CSHARED", 5);
    const screenshot = ["", { subtype: "file_share", files: [world.slack.file("shot.log", "seen")] }];
    const messages = [["I was charged twice", {}], screenshot];
    for (const [text, fields] of when === "after" ? messages : messages.reverse())
      await world.dm("UCUSTOMER", text, { channel: "CSHARED", ...fields });
    expect(world.slack.postsIn("CTRIAGE").flatMap(({ file }) => file ?? [])).toEqual([
      expect.stringContaining("seen"),
    ]);
  },
);
