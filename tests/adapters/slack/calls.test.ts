import { expect, test } from "vitest";
import { gate, until } from "../../support/servers.ts";
import { DESK, slackWorld } from "../../support/world.ts";

const SHORT_NAMES = {
  "users.info": "user",
  "conversations.info": "info",
  "conversations.members": "members",
  "chat.postMessage": "post",
  "chat.update": "update",
};

test("each kind of answer costs the calls that the manual says", async () => {
  const DESKHAND_STAFF = `${DESK.DESKHAND_STAFF},slack:CSTAFF`;
  const world = await slackWorld({ withModel: true, env: { DESKHAND_STAFF } });
  const { slack } = world;
  const colleagues = Array.from({ length: 149 }, (_, index) => `UTEAM${index}`);
  for (const user of colleagues) slack.users[user] = { real_name: user };
  slack.channels.CSTAFF = { members: ["USTAFF", ...colleagues] };
  await world.link("CSHARED", 5);
  /** Status lines are left out, since on a busy machine any turn can be slow enough for one. */
  async function cost(act) {
    slack.calls.length = 0;
    await act();
    const counts = {};
    for (const { method } of slack.calls.filter(({ method }) => !method.endsWith("setStatus"))) {
      const name = SHORT_NAMES[method] ?? method;
      counts[name] = (counts[name] ?? 0) + 1;
    }
    return counts;
  }

  expect(await cost(() => world.dm("USTAFF", "show customer 5"))).toEqual({ user: 1, post: 1 });
  expect(await cost(() => world.mention("UMEMBER", "COPEN", "hello"))).toEqual({ user: 1, post: 1 });

  const inStaffChannel = () => world.mention("USTAFF", "CSTAFF", "show customer 5");
  expect(await cost(inStaffChannel)).toEqual({ "users.list": 1, info: 2, members: 2, post: 1 });
  expect(await cost(inStaffChannel)).toEqual({ info: 1, members: 2, post: 1 });
  const inLinkedChannel = () => world.mention("UCUSTOMER", "CSHARED", "what plan am I on?");
  expect(await cost(inLinkedChannel)).toEqual({ user: 1, info: 2, members: 2, post: 1 });
  expect(await cost(inLinkedChannel)).toEqual({ info: 1, members: 2, post: 1 });

  const escalation = await cost(() => world.dm("UOTHER", "I want to talk to a person"));
  expect(escalation).toEqual({ user: 2, info: 1, members: 1, post: 2 });
  const [card] = slack.postsIn("CTRIAGE");
  expect(await cost(() => world.press("ULEAD", card, "Claim"))).toEqual({ info: 1, members: 2, update: 1 });
  // The card is rewritten for the reply and for its delivery, or once if the delivery comes first.
  expect([
    { info: 3, members: 4, update: 2, post: 2 },
    { info: 2, members: 3, update: 1, post: 2 },
  ]).toContainEqual(
    await cost(() => world.dm("ULEAD", "reply: On it.", { channel: "CTRIAGE", thread_ts: card.ts })),
  );

  const slow = gate();
  world.model.script(() => slow.wait().then(() => "Done thinking."));
  slack.calls.length = 0;
  await world.deliver(slack.event("UGUEST", "What is your policy on returns?"));
  await until(() => Object.keys(slack.statuses).some((key) => key.startsWith("DUGUEST")));
  slow.open();
  await world.settled();
  await expect.poll(() => slack.statuses).toEqual({});
  expect(slack.calls.filter(({ args }) => args.channel_id === "DUGUEST")).toHaveLength(2);
  expect(slack.postsIn("DUGUEST")).toMatchObject([{ thread_ts: undefined }]);
});
