import { expect, test } from "vitest";
import { actionsOf, PEOPLE, shownInTeams, TRIAGE } from "../support/fake-teams.ts";
import { until } from "../support/servers.ts";
import { DRIVERS } from "../trackers/drivers.ts";
import { allSettled, DOWN, incidentWorld } from "./desk.ts";

test("a desk in Teams opens an incident, sends an update and files an issue", {
  tags: ["long"],
}, async () => {
  const tracker = await DRIVERS[0].start();
  const world = await incidentWorld({
    withTeams: true,
    env: {
      DESKHAND_TRIAGE: `teams:${TRIAGE}`,
      DESKHAND_LEADS: `teams:${PEOPLE.lead}`,
      DESKHAND_STAFF: `teams:${PEOPLE.staff}`,
    },
    policy: { trackers: { eng: tracker.policy } },
  });
  const { teams } = world;
  const press = async (label, typed = "") => {
    const post = teams.posts.findLast((one) => actionsOf(one).some(({ title }) => title === label));
    await world.sendTeams(teams.press(PEOPLE.lead, post, label, { typed }));
    await allSettled(world);
  };
  await world.sendTeams(teams.mention(PEOPLE.lead, "help", TRIAGE));
  for (const n of [1, 2, 3]) await world.report(n, DOWN[n]);

  await press("Open incident");
  await world.sendTeams(teams.mention(PEOPLE.lead, "incident update 1: We are on it.", TRIAGE));
  await press("Send");
  expect([1, 2, 3].map((n) => world.seenBy(n).at(-1))).toEqual(
    Array(3).fill(expect.stringContaining("We are on it.")),
  );

  await press("File issue");
  await press("Edit", "The service is down\n\nSince nine.");
  await press("File in eng");
  await until(() => teams.posts.some((post) => shownInTeams(post).includes("I've filed")));
  expect(tracker.issues).toMatchObject([{ title: "The service is down" }]);
});
