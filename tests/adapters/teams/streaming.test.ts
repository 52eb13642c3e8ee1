import { expect, test } from "vitest";
import { Pauses } from "../../../adapters/common/pauses.ts";
import { inPlace } from "../../../src/domain/adapter.ts";
import { say } from "../../../src/domain/reply.ts";
import { messagingRetention } from "../../../src/messaging/retention.ts";
import { OPEN, PEOPLE, shownInTeams } from "../../support/fake-teams.ts";
import { teamsAdapter } from "./adapter.ts";

const written = (text) => ({ type: "markdown", text, isByModel: true });
const SOURCE = {
  type: "link",
  label: "Source: Plans",
  url: "https://help.example.com/plans",
  source: "Plans",
};
const RECORD = { type: "fields", title: "Dana", fields: [["Plan", "Pro"]] };
const isChunk = ({ body }) => body?.entities?.[0].streamType === "streaming";

/** Each `chat()` is a new personal chat, or a new thread in a channel. */
async function streams() {
  const { receive, ...made } = await teamsAdapter();
  const { teams, adapter, another } = made;
  await receive(teams.message(PEOPLE.guest, "hello"));
  let count = 0;
  function chat(kind = "direct") {
    const marker = `stream-${++count}`;
    const where =
      kind === "direct" ? { channel: `a:${count}`, thread: null } : { channel: OPEN, thread: `${count}` };
    const place = { platform: "teams", kind, ...where };
    const conversation = kind === "direct" ? where.channel : `${OPEN};messageid=${count}`;
    const stream = { id: null, marker, startedAt: new Date().toISOString(), text: "" };
    const posts = () => teams.posts.filter((post) => post.conversation === conversation);
    let started = null;
    return {
      place,
      posts,
      shown: () => posts().map(shownInTeams),
      async start(text) {
        started = await adapter.streaming.start(place, text, marker);
        Object.assign(stream, { id: started.postId ?? null, text });
        return started;
      },
      extend: (text) => started.extend(Object.assign(stream, { text }).text),
      erase: () => Object.assign(stream, { text: "" }),
      finish: (page, isRepeat = false) =>
        another().streaming.finish(inPlace(place), stream, page, { marker: `${marker}-reply`, isRepeat }),
    };
  }
  return { ...made, chat };
}

test("a personal chat shows words as they come, and then one whole answer", async () => {
  const { teams, adapter, another, chat } = await streams();
  expect(["direct", "channel", "group"].map((kind) => adapter.streaming.showsIn({ kind }))).toEqual([
    "words",
    "progress",
    null,
  ]);
  const one = chat();
  const { postId } = await one.start("One <b>.");
  await one.extend("One <b>. Two.");
  await another().showTyping(one.place);
  expect(teams.typing).toEqual([]);
  expect(await another().streaming.start(one.place, "Again.", "second")).toMatchObject({
    outcome: "refused",
  });

  const page = [written("One <b>. Two. Three."), SOURCE];
  expect(await one.finish(page)).toEqual({ outcome: "sent", postId });
  expect(teams.calls).toHaveLength(3);
  const [post] = one.posts();
  const whole = "One <b>. Two. Three.\n\n[Source: Plans](https://help.example.com/plans) [1]";
  expect(post.versions.map(({ text }) => text)).toEqual(["One <b>.", "One <b>. Two.", whole]);
  expect(post.activity.entities).toMatchObject([
    { streamType: "final" },
    { additionalType: ["AIGeneratedContent"], citation: [{ position: 1, appearance: { name: "Plans" } }] },
  ]);

  expect(await one.finish(page, true)).toEqual({ outcome: "sent", postId });
  expect(one.shown()).toEqual([whole]);
  await another().showTyping(one.place);
  expect(teams.typing).toHaveLength(1);
});

test("whatever became of a stream, finishing it twice leaves the page there once", async () => {
  const { teams, store, db, rows, chat } = await streams();
  const failRemoval = (how) =>
    teams.fault({ ...how, anyCall: true, when: ({ method }) => method === "DELETE" });
  const OTHER = [say("Something else.")];
  const cases = {
    "other words": { page: OTHER },
    "a card": { page: [written("One."), RECORD], shows: "One.\nDana\nPlan: Pro" },
    "its time is over": { page: OTHER, meanwhile: teams.endStreams },
    "its last words never went": {
      page: [written("One. Two. Three.")],
      shows: "One. Two. Three.",
      async meanwhile(one) {
        teams.fault({ status: 500, anyCall: true });
        await expect(one.extend("One. Two.")).rejects.toThrow("500");
      },
    },
    "later words change how earlier ones are written": {
      first: "**One.",
      page: OTHER,
      meanwhile: (one) => expect(one.extend("**One. Two.**")).rejects.toThrow("no change"),
    },
    "it cannot be rewritten": {
      page: OTHER,
      meanwhile: () => teams.fault({ status: 403, when: ({ method }) => method === "PUT" }),
    },
    "the answer to its end is lost": {
      page: OTHER,
      async meanwhile(one) {
        teams.fault({ loseResponse: true });
        expect(await one.finish(OTHER)).toMatchObject({ outcome: "unknown" });
      },
    },
    "its words were erased": { page: OTHER, meanwhile: (one) => one.erase() },
    "its words were erased, and a card follows": {
      page: [RECORD],
      shows: "Dana\nPlan: Pro",
      meanwhile: (one) => one.erase(),
    },
    "its words were erased, and it cannot be removed": {
      page: OTHER,
      async meanwhile(one) {
        one.erase();
        failRemoval({ status: 403, times: 3 });
        expect(await one.finish(OTHER)).toMatchObject({ outcome: "retry" });
        teams.endStreams();
        await store.merge(`stream:${one.place.channel}`, { openUntil: 0 });
      },
    },
    "it is a sign of progress": { kind: "channel", page: OTHER, versions: 1 },
    "the sign cannot be removed": {
      kind: "channel",
      page: OTHER,
      versions: 2,
      meanwhile: () => failRemoval({ status: 403, times: 2 }),
    },
    "the answer to the sign's removal is lost": {
      kind: "channel",
      page: OTHER,
      versions: 1,
      async meanwhile(one) {
        failRemoval({ loseResponse: true });
        expect(await one.finish(OTHER)).toMatchObject({ outcome: "unknown" });
      },
    },
    "the sign of progress was deleted": { kind: "channel", page: OTHER, meanwhile: () => teams.posts.pop() },
  };
  for (const [
    name,
    { kind, first = "One.", page, shows = "Something else.", versions, meanwhile },
  ] of Object.entries(cases)) {
    const one = chat(kind);
    await one.start(first);
    expect(one.shown(), name).toEqual([first]);
    await meanwhile?.(one);
    const results = [await one.finish(page)];
    // With one version it is a new post, which notifies.
    if (versions) expect(one.posts()[0].versions, name).toHaveLength(versions);
    results.push(await one.finish(page, true));
    expect(one.shown(), name).toEqual([shows]);
    const [{ id, stream }] = one.posts();
    expect(stream?.isOpen, name).toBeFalsy();
    expect(results, name).toEqual(Array(2).fill({ outcome: "sent", postId: id }));
  }

  await new Pauses(store).begin("posts:a:1", 60_000);
  const keptAfter = async (minutes) => {
    for (const rule of messagingRetention.rules(messagingRetention.holds))
      if (rule.name === "adapter_state") await rule.removeBatch(db, new Date(Date.now() + minutes * 60_000));
    return (await rows("select key from adapter_state"))
      .map(({ key }) => key)
      .filter((key) => /:a:1$|^home/.test(key))
      .sort();
  };
  expect(await keptAfter(0)).toEqual(["home", "pause:posts:a:1", "stream:a:1"]);
  expect(await keptAfter(3)).toEqual(["home"]);
});

test("a stream that cannot start leaves the answer to a plain post, and a channel gets no typing", async () => {
  const { teams, adapter, chat } = await streams();
  const lost = chat();
  teams.fault({ loseResponse: true, anyCall: true });
  expect(await lost.start("One.")).toMatchObject({ outcome: "unknown" });
  await lost.finish([say("Whole.")]);
  await lost.finish([say("Whole.")], true);
  expect(lost.shown()).toEqual(["One.", "Whole."]);

  teams.fault({ status: 429, anyCall: true, when: isChunk });
  expect(await chat().start("One.")).toMatchObject({ outcome: "retry", afterMs: 1000 });

  teams.allowsStreams = false;
  const refused = chat();
  expect(await refused.start("One.")).toEqual({ outcome: "refused", reason: "403 ContentStreamNotAllowed" });
  await adapter.showTyping(refused.place);
  await adapter.showTyping(chat("channel").place);
  expect(teams.typing).toEqual([refused.place.channel]);

  // An edit would notify nobody.
  const calling = chat("channel");
  await calling.start("Working on it…");
  await calling.finish([{ type: "mentions", people: [`teams:${PEOPLE.guest}`], text: "Look." }]);
  expect(calling.posts().map(({ versions }) => versions.map(({ text }) => text))).toEqual([
    ["<at>Gil Guest</at>\nLook."],
  ]);
});
