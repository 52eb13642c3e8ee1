import { expect, test } from "vitest";
import { channelState } from "../../src/desk/channels.ts";
import { runCommand } from "../support/command.ts";
import { BOT } from "../support/fake-slack.ts";
import { surroundings } from "../support/world.ts";

test("one command sets every channel that faces customers, and those that are linked later", async () => {
  const world = await surroundings({ policy: { tickets: { cards: "slack:CCARDS" } } });
  const colleagues = { members: [BOT, "USTAFF", "UMEMBER"] };
  for (const id of ["CCARDS", "CINSIDE", "CHELP", "CQUIET", "CLINKED"]) world.slack.channels[id] = colleagues;
  for (const id of ["CLINKED", "CCARDS", "UCUSTOMER", "web:visitor"]) await world.link(id, 5);
  const mode = (...args) => runCommand(["channels", "mode", ...args], world.env);
  const modes = async (ids) =>
    (await Promise.all(ids.split(" ").map((id) => channelState(world.db, `slack:${id}`)))).map(
      (one) => one.mode,
    );
  await mode("slack:CHELP", "auto");
  await mode("slack:CQUIET", "off");
  await mode("slack:CLINKED", "mention");

  expect((await mode("all", "draft")).stdout).toMatch(/^Set 4 channels to draft.*alone 2.*CINSIDE.*CQUIET/s);
  expect(await modes("COPEN CSHARED CHELP CLINKED")).toEqual(Array(4).fill("draft"));
  await world.link("CLATER", 6);
  expect(await channelState(world.db, "slack:CLATER")).toEqual({
    mode: "draft",
    paused: false,
    isLinked: true,
  });

  expect((await mode("--all", "off")).stdout).toContain("Set 5 channels to off");
  expect(await modes("CTRIAGE CCARDS CINSIDE CJOINED DUCUSTOMER")).toEqual(
    "mention auto mention mention mention".split(" "),
  );
  expect((await channelState(world.db, "web:visitor", { isDirect: true })).mode).toBe("auto");
  await mode("auto", "--all");
  expect(await modes("CHELP CLATER CINSIDE CQUIET")).toEqual(["auto", "auto", "mention", "off"]);
  expect((await runCommand(["channels"], world.env)).stdout).not.toContain("*");

  for (const args of [["all"], ["--all", "loud"], ["--all", "slack:COPEN", "off"]])
    expect(await mode(...args)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("and then a mode"),
    });
});
