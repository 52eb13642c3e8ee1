import { expect, test } from "vitest";
import { shown } from "../support/fake-slack.ts";
import { PEOPLE, shownInTeams, TRIAGE } from "../support/fake-teams.ts";
import { gate, until } from "../support/servers.ts";
import { slackWorld, teamsWorld } from "../support/world.ts";
import { cardOf, longLog, notesUnder, OUTAGE, turnsEnded, WANTS_A_PERSON, write } from "./scenes.ts";

const UPLOAD = "files.completeUploadExternal";

test("an upload that hangs and then keeps failing holds up no other card, and says that it gave up", async () => {
  const world = await slackWorld();
  const { slack } = world;
  await world.dm("UGUEST", WANTS_A_PERSON);
  const hang = gate();
  slack.fault(UPLOAD, { before: hang.wait, status: 500, times: Number.POSITIVE_INFINITY });
  await write(world, "UGUEST", "", { subtype: "file_share", files: [slack.file("crash.log", "boom")] });
  await until(() => hang.reached);
  await write(world, "UGUEST", "It happened again at noon");
  await write(world, "UOTHER", OUTAGE);
  await until(() => cardOf(world, "UOTHER"));
  await turnsEnded(world);
  hang.open();
  await world.settled();

  expect(notesUnder(world, cardOf(world, "UGUEST")).slice(-2).map(shown)).toEqual([
    expect.stringMatching(/crash\.log, but couldn't post it.*deskhand file \d+/),
    expect.stringContaining("again at noon"),
  ]);
  expect(slack.calls.filter(({ method }) => method === UPLOAD)).toHaveLength(3);
});

const linesIn = (texts) =>
  texts
    .join("")
    .match(/(?<=line\s)\d+/g)
    .map(Number);

test("a long paste that cannot be uploaded arrives whole in posts", async () => {
  const world = await slackWorld();
  await world.dm("UGUEST", WANTS_A_PERSON);
  world.slack.fault(UPLOAD, { error: "missing_scope" });
  await world.dm("UGUEST", longLog("export"));
  const [, ...rest] = notesUnder(world, cardOf(world, "UGUEST")).map(shown);
  expect(rest[0]).toContain("couldn't attach it as a file (missing_scope)");
  expect(linesIn(rest)).toEqual([...Array(400).keys()]);
});

test("in Teams, which takes no file, the longest paste arrives whole in three posts at most", async () => {
  const world = await teamsWorld();
  await world.sendTeams(
    world.teams.activity(PEOPLE.lead, { type: "installationUpdate", action: "add" }, TRIAGE),
  );
  await world.dm("UGUEST", WANTS_A_PERSON);
  await world.dm("UGUEST", longLog("export", 950));
  const notes = world.teams.postsIn(TRIAGE).slice(1).map(shownInTeams);
  expect(notes.length).toBeLessThanOrEqual(3);
  expect(linesIn(notes)).toEqual([...Array(950).keys()]);
});
