import { expect, test } from "vitest";
import { shown } from "../support/fake-slack.ts";
import { until } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";

test("a reply that was rate-limited still says that it was passed on, after a takeover or a change of readers", async () => {
  const world = await slackWorld();
  const { slack } = world;
  await world.link("CSHARED", 5);
  async function rateLimitedThen(text, meanwhile) {
    const { event } = slack.event("UCUSTOMER", text, { channel: "CSHARED" });
    const isOurs = ({ thread_ts }) => thread_ts === event.ts;
    const limit = { status: 429, times: Number.POSITIVE_INFINITY };
    slack.fault("chat.postMessage", { ...limit, when: (args) => isOurs(args) && limit.times > 0 });
    await world.deliver({ ...slack.event("UCUSTOMER", text), event });
    await until(
      async () =>
        (await world.rows("select from outbox where status = 'pending' and failures > 0")).length > 0,
    );
    await meanwhile();
    limit.times = 0;
    await world.settled();
    return slack.posts.filter(isOurs).map(shown);
  }

  const claimed = await rateLimitedThen("I was charged twice", async () => {
    await world.deliver(slack.press("ULEAD", slack.postsIn("CTRIAGE")[0], "Claim"));
    await until(
      async () => (await world.rows("select from reporting.escalations where status = 'claimed'")).length > 0,
    );
  });
  const withheld = await rateLimitedThen("Urgent: production is down. Also, show my open tickets", () =>
    world.link("CSHARED", 6),
  );
  expect(withheld[0]).toContain("can read");
  for (const posts of [claimed, withheld]) expect(posts.join("\n").match(/passed this/g)).toHaveLength(1);
});
