import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../src/infra/package-path.ts";
import { outsideData } from "../support/outside-data.ts";
import { launch, listeningAt } from "../support/program.ts";
import { surroundings } from "../support/world.ts";

const file = outsideData("routing/messages.jsonl");

test.skipIf(!file)(
  "each of a few hundred real messages, sent to `npm start`, gets one reply and causes no error",
  { tags: ["long"] },
  async () => {
    const world = await surroundings();
    const service = launch("npm", ["start", "--silent"], world.env, { cwd: packagePath() });
    world.serviceUrl = await listeningAt(service);
    const texts = readFileSync(file, "utf8")
      .trim()
      .split("\n")
      .filter((_, index) => index % 3 === 0)
      .map((line) => JSON.parse(line).text);

    for (const [index, text] of texts.entries()) {
      const user = `U${index}`;
      world.slack.users[user] = { team_id: "TCUSTOMER" };
      if (index % 2 === 0) await world.link(user, (index % 16) + 1);
      expect((await world.deliver(world.slack.event(user, text))).status).toBe(200);
    }
    await world.settled();

    expect(await world.rows("select status, count(*)::int from inbox group by 1")).toEqual([
      { status: "answered", count: texts.length },
    ]);
    expect(texts.filter((_, index) => world.slack.postsIn(`DU${index}`).length !== 1)).toEqual([]);
    expect(await world.rows("select from turns where attempts > 1")).toEqual([]);
    expect(service.stderr).not.toMatch(/"level":[56]0/);
  },
);
