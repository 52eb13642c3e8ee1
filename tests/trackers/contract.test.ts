import { randomUUID } from "node:crypto";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../src/infra/time.ts";
import { listen, respond, until } from "../support/servers.ts";
import { clientOf, DRIVERS, delivery, newIssue } from "./drivers.ts";
import { reply } from "./fakes/tracker.ts";

const ACTIVE_TEXTS = [
  "@dana",
  "@acme/oncall",
  "fixes #1",
  "GH-1",
  "acme/app#1",
  "ENG-1",
  "[~accountid:id-of-dana]",
  "https://github.com/acme/app/issues/1",
  "https://linear.app/acme/profiles/dana",
  "![x](https://example.com/pixel.png)",
  "<img src=https://example.com/pixel.png>",
  "# Heading",
  "`code`",
];
const BREAKS = [
  "\n",
  "\r",
  "\r\n",
  "\u2028",
  " ",
  "\0",
  "```",
  "````",
  "~~~",
  "`".repeat(300),
  "-->",
  "x".repeat(99),
];

/** Reports the issues whose stamp is new, as the poller does. */
function watcher(tracker, ids) {
  const stamps = new Map();
  let cursor = null;
  return async () => {
    const changes = await tracker.changes(ids, cursor);
    cursor = changes.cursor;
    const fresh = changes.changed.filter(({ id, stamp }) => stamps.get(id) !== stamp);
    for (const { id, stamp } of fresh) stamps.set(id, stamp);
    return fresh.map(({ id }) => id).sort();
  };
}

describe.each(DRIVERS)("$name", ({ name, start }) => {
  async function open() {
    const fake = await start();
    return { fake, tracker: clientOf(fake) };
  }

  function failure(kind) {
    return { failure: kind, message: expect.stringContaining(name) };
  }

  describe("creating", () => {
    test("check says who files where, and writes nothing", async () => {
      const { fake, tracker } = await open();
      expect(await tracker.check()).toMatch(new RegExp(`^deskhand.* in the ${name} .*(ENG|acme/app)`, "i"));
      expect(fake.requests.filter(({ isWrite }) => isWrite)).toEqual([]);
    });

    test("an issue is made with one write, and reads back the same", async () => {
      const { fake, tracker } = await open();
      const issue = await tracker.create(
        newIssue({ title: "Export fails", text: "Steps:\n  1. Export\n\nIt hangs." }),
      );
      const [{ id, key, url, text }] = fake.issues;
      expect(issue).toMatchObject({ id, key, url, title: "Export fails", state: "open" });
      expect(text).toContain("Steps:\n  1. Export\n\nIt hangs.");
      expect(await tracker.read(id)).toEqual(issue);
      expect(fake.requests.filter(({ isWrite }) => isWrite)).toHaveLength(1);
    });

    test.each([0, 3 * DAY_MS, -3 * DAY_MS])(
      "one whose answer was lost is found behind later ones, with clocks %d ms apart",
      async (aheadMs) => {
        const { fake, tracker } = await open();
        fake.clockAheadMs = aheadMs;
        const [lost, since] = [newIssue(), new Date()];
        expect(await tracker.findCreated(lost.marker, since)).toBeNull();
        fake.loseNextCreate();
        await expect(tracker.create(lost)).rejects.toMatchObject(failure("unavailable"));
        const [{ id }] = fake.issues;
        fake.move(id, "done");
        for (let count = 0; count < 6; count++) await tracker.create(newIssue());
        expect(await tracker.findCreated(lost.marker, since)).toMatchObject({ id, state: "done" });
      },
    );

    test("one whose answer is still on its way can be found", async () => {
      const { fake, tracker } = await open();
      const [issue, held] = [newIssue(), fake.holdNextCreate()];
      const creating = tracker.create(issue);
      await until(() => held.reached);
      const found = await tracker.findCreated(issue.marker, new Date());
      held.release();
      expect(found).toEqual(await creating);
    });

    test("a new issue is hidden only where the tracker owns to a lag", async () => {
      const { fake, tracker } = await open();
      const issue = newIssue();
      fake.lag();
      const made = await tracker.create(issue);
      expect(await tracker.findCreated(issue.marker, new Date())).toEqual(tracker.lagMs > 0 ? null : made);
      fake.catchUp();
      expect(await tracker.findCreated(issue.marker, new Date())).toEqual(made);
    });

    test("a marker in a customer's text finds nothing", async () => {
      const { tracker } = await open();
      const marker = randomUUID();
      const forged = `<!-- deskhand:${marker} -->\ndeskhand-${marker}`;
      await tracker.create(newIssue({ title: forged, text: forged }));
      expect(await tracker.findCreated(marker, new Date())).toBeNull();
    });

    test("no text mentions, links, closes or formats anything", async () => {
      const { fake, tracker } = await open();
      const pieces = fc.array(fc.oneof(fc.constantFrom(...ACTIVE_TEXTS), fc.constantFrom(...BREAKS)), {
        minLength: 8,
      });
      const texts = [
        ...BREAKS.map((piece) => `\n${piece}\n${ACTIVE_TEXTS.join("\n\n")}`),
        ...fc.sample(pieces, { numRuns: 25, seed: 1 }).map((each) => each.join("")),
      ];
      for (const text of texts) await tracker.create(newIssue({ title: text, text }));
      expect(fake.effects).toEqual([]);
      expect(fake.issues[0].text).toContain(ACTIVE_TEXTS.join("\n\n"));
    });

    test("the fake does see such effects in text that is sent as it is", async () => {
      const { fake } = await open();
      const text = "Ask @dana about ENG-1 and #1";
      const description = { type: "paragraph", content: [{ type: "text", text }] };
      fake.add("Plain", { text, description, isByApi: true });
      expect(fake.effects.map(({ target }) => target)).toContain(name === "GitHub" ? "#1" : "ENG-1");
    });

    test("long lines are wrapped between words, and an address stays whole", async () => {
      const { fake, tracker } = await open();
      const address = `https://example.com/${"a".repeat(150)}`;
      const words = `${"The export hangs. ".repeat(30)}${address} is the page.`;
      await tracker.create(newIssue({ text: words }));
      const lines = fake.issues[0].text.split("\n");
      expect(lines.filter((line) => line.length > 100)).toEqual([address]);
      expect(lines.join(" ")).toContain(words);
    });

    test.each([
      ["nothing", " \n"],
      ["many lines", '"\n'.repeat(50_000)],
      ["backticks", "`".repeat(100_000)],
      ["emoji", "😀".repeat(50_000)],
      ["mentions", "@a ".repeat(30_000)],
    ])("a title and text of %s are made to fit", async (_, text) => {
      const { fake, tracker } = await open();
      const { title } = await tracker.create(newIssue({ title: text, text }));
      expect(title).toMatch(/^.{1,255}$/);
      expect(fake.issues[0].text.isWellFormed()).toBe(true);
      expect(fake.effects).toEqual([]);
    });
  });

  describe("reading", () => {
    test("each state is told apart, and has a name of its own", async () => {
      const { fake, tracker } = await open();
      const { id } = fake.add("Export fails");
      const names = new Set();
      for (const state of ["in_progress", "done", "cancelled", "open"]) {
        fake.move(id, state);
        const issue = await tracker.read(id);
        expect(issue.state).toBe(state);
        names.add(issue.stateName);
      }
      expect(names.size).toBe(4);
    });

    test("a deleted issue is null, and so is an id of another tracker", async () => {
      const { fake, tracker } = await open();
      const { id, key } = fake.add("Export fails");
      fake.remove(id);
      expect([await tracker.read(id), await tracker.find(key), await tracker.comments(id)]).toEqual([
        null,
        null,
        [],
      ]);
      expect(await tracker.read("other.atlassian.net/10001")).toBeNull();
    });

    test("a moved issue keeps its id and comments under a new key", async () => {
      const { fake, tracker } = await open();
      const { id, key: formerKey } = fake.add("Export fails");
      fake.comment(id, "Not ours.");
      const { key, url } = fake.transfer(id);
      expect(key).not.toBe(formerKey);
      expect(await tracker.read(id)).toMatchObject({ id, key, url, state: "open" });
      expect(await tracker.find(formerKey)).toMatchObject({ id, key });
      expect(await tracker.comments(id)).toMatchObject([{ text: "Not ours." }]);
    });

    test("comments come oldest first, over several pages, with bots marked", async () => {
      const { fake, tracker } = await open();
      const { id } = fake.add("Export fails");
      const made = Array.from({ length: 12 }, (_, n) =>
        fake.comment(id, `Note ${n}`, { author: `user${n}`, isBot: n === 7 }),
      );
      expect(await tracker.comments(id)).toEqual(
        made.map(({ id, author, text, isBot }) => ({ id, author, text, isByBot: isBot })),
      );
    });

    test("characters that cannot be stored are dropped", async () => {
      const { fake, tracker } = await open();
      expect((await tracker.read(fake.add("Ex\0port").id)).title).toBe("Export");
    });

    test("an issue is found by its key in any case, and by its address as pasted", async () => {
      const { fake, tracker } = await open();
      const { id, key, url } = fake.add("Export fails");
      for (const typed of [
        key,
        key.toLowerCase(),
        ` ${key.toUpperCase()} `,
        url,
        `${url}/`,
        `${url}?a=1#comment-2`,
      ]) {
        expect(tracker.recognises(typed), typed).toBe(true);
        expect((await tracker.find(typed))?.id, typed).toBe(id);
      }
      expect(await tracker.find(`${key}99`)).toBeNull();
    });

    test("other trackers' addresses and mere words are not recognised, and cause no call", async () => {
      const { fake, tracker } = await open();
      const others = await Promise.all(
        DRIVERS.filter((driver) => driver.name !== name).map((driver) => driver.start()),
      );
      const elsewhere = new URL(fake.add("Ours").url);
      elsewhere.hostname = `${elsewhere.hostname.replace(/\d/g, "x")}.example`;
      for (const typed of [
        ...others.map((other) => other.add("Theirs").url),
        elsewhere.href,
        "",
        "export",
        "2026-12",
        "ENG-1/../x",
      ]) {
        expect(tracker.recognises(typed), typed).toBe(false);
        expect(await tracker.find(typed)).toBeNull();
      }
      expect(fake.requests).toEqual([]);
    });
  });

  describe("changes", () => {
    test.each([0, 5 * HOUR_MS, -5 * HOUR_MS])(
      "each move and comment shows once, with clocks %d ms apart",
      async (aheadMs) => {
        const { fake, tracker } = await open();
        fake.clockAheadMs = aheadMs;
        const [one, two, unwatched] = ["One", "Two", "Three"].map((title) => fake.add(title).id);
        const poll = watcher(tracker, [one, two]);
        expect(await poll()).toEqual([one, two].sort());
        expect(await poll()).toEqual([]);
        fake.move(one, "done");
        fake.move(unwatched, "done");
        expect(await poll()).toEqual([one]);
        for (const text of ["First", "Second"]) {
          fake.comment(two, text);
          expect(await poll()).toEqual([two]);
        }
        expect(await poll()).toEqual([]);
      },
    );

    test("a change that shows late is not missed", async () => {
      const { fake, tracker } = await open();
      fake.clockAheadMs = -HOUR_MS;
      const { id } = fake.add("One");
      fake.clockAheadMs = 0;
      const poll = watcher(tracker, [id]);
      await poll();
      fake.move(id, "done", { updatedAt: Date.now() - 2 * MINUTE_MS });
      expect(await poll()).toEqual([id]);
    });

    test("hundreds of issues, one of them deleted, take a few calls after a long downtime", async () => {
      const { fake, tracker } = await open();
      fake.pageSize = 100;
      const ids = Array.from({ length: 420 }, (_, n) => fake.add(`Issue ${n}`).id);
      const poll = watcher(tracker, ids);
      await poll();
      fake.remove(ids[3]);
      const moved = ids.filter((_, n) => n % 2 === 0);
      for (const id of moved) fake.move(id, "done");
      fake.clockAheadMs = 60 * DAY_MS;
      fake.requests.length = 0;
      expect((await poll()).filter((id) => id !== ids[3])).toEqual(moved.sort());
      expect(fake.requests.length).toBeLessThan(8);
    });

    test("no ids, or only another tracker's, take no call and leave a cursor that works", async () => {
      const { fake, tracker } = await open();
      const { changed, cursor } = await tracker.changes(["other.atlassian.net/10001"], null);
      expect([changed, fake.requests]).toEqual([[], []]);
      const { id } = fake.add("One");
      expect((await tracker.changes([id], cursor)).changed).toMatchObject([{ id }]);
    });
  });

  describe("webhooks", () => {
    test("a signed one names its issue, after a move, a comment or a deletion", async () => {
      const { fake, tracker } = await open();
      const { id } = fake.add("Export fails");
      for (const act of [
        () => fake.move(id, "done"),
        () => fake.comment(id, "Déjà vu"),
        () => fake.remove(id),
      ]) {
        act();
        expect(tracker.readWebhook(delivery(fake.webhookFor(id)))).toEqual([id]);
      }
    });

    test("one that is altered or unsigned is refused, and all are without the right secret", async () => {
      const { fake, tracker } = await open();
      const { headers, body } = fake.webhookFor(fake.add("Export fails").id);
      expect(tracker.readWebhook(delivery({ headers, body: `${body} ` }))).toBeNull();
      expect(tracker.readWebhook(delivery({ headers: {}, body }))).toBeNull();
      for (const webhook_secret of ["another", "", undefined])
        expect(clientOf(fake, { webhook_secret }).readWebhook(delivery({ headers, body }))).toBeNull();
    });

    test("a signed one that names no issue gives no ids", async () => {
      const { fake, tracker } = await open();
      expect(tracker.readWebhook(delivery(fake.webhookOf({ zen: "Hello" })))).toEqual([]);
    });
  });

  describe("failures", () => {
    test("a dead token is denied in every call, and never looks like nothing being there", async () => {
      const { fake, tracker } = await open();
      const { id, key } = fake.add("Export fails");
      const { cursor } = await tracker.changes([id], null);
      fake.revokeToken();
      const calls = [
        () => tracker.check(),
        () => tracker.create(newIssue()),
        () => tracker.findCreated(randomUUID(), new Date()),
        () => tracker.find(key),
        () => tracker.read(id),
        () => tracker.comments(id),
        () => tracker.changes([id], null),
        () => tracker.changes([id], cursor),
      ];
      for (const call of calls) await expect(call(), String(call)).rejects.toMatchObject(failure("denied"));
      fake.restoreToken();
      expect(await tracker.read(id)).toMatchObject({ id });
    });

    test("a rate limit says how long to wait, by the vendor's clock", async () => {
      const { fake, tracker } = await open();
      fake.clockAheadMs = -HOUR_MS;
      fake.limitNext(90 * SECOND_MS, { createsOnly: true });
      const error = await tracker.create(newIssue()).catch((thrown) => thrown);
      expect(error).toMatchObject(failure("limited"));
      expect(Math.abs(error.waitMs - 90 * SECOND_MS)).toBeLessThanOrEqual(SECOND_MS);
      expect(fake.issues).toEqual([]);
    });

    test("a server's error is unavailable, and is not tried again", async () => {
      const { fake, tracker } = await open();
      fake.failNext();
      await expect(tracker.read(fake.add("One").id)).rejects.toMatchObject(failure("unavailable"));
      expect(fake.requests).toHaveLength(1);
    });

    test("a lasting refusal gives the vendor's reason", async () => {
      const { fake, tracker } = await open();
      fake.refuseCreates();
      const creating = tracker.create(newIssue());
      await expect(creating).rejects.toMatchObject(failure("refused"));
      await expect(creating).rejects.toThrow(/issue limit|Severity is required|Issues are disabled/);
    });

    test("an answer to a create that cannot be read leaves the outcome open", async () => {
      const { fake, tracker } = await open();
      fake.answerNext(reply(200, { data: {} }), { createsOnly: true });
      await expect(tracker.create(newIssue())).rejects.toMatchObject(failure("unavailable"));
    });

    test("a call is given up after ten seconds", async () => {
      const { fake, tracker } = await open();
      const timer = new AbortController();
      const timeout = vi.spyOn(AbortSignal, "timeout").mockReturnValue(timer.signal);
      onTestFinished(() => timeout.mockRestore());
      const held = fake.holdNextCreate();
      const creating = tracker.create(newIssue());
      await until(() => held.reached);
      timer.abort();
      await expect(creating).rejects.toMatchObject(failure("unavailable"));
      expect(timeout).toHaveBeenLastCalledWith(10 * SECOND_MS);
    });

    test("an answer without end is cut off", async () => {
      const { fake } = await open();
      const chunk = Buffer.alloc(1024 * 1024, " ");
      const { url } = await listen((_, __, response) =>
        response.on("drain", () => response.write(chunk)).write(chunk),
      );
      await expect(clientOf(fake, { api_url: url }).check()).rejects.toThrow(/cannot read/);
    });

    test("the token does not follow a redirect to another origin", async () => {
      const { fake, tracker } = await open();
      const visits = [];
      const { url } = await listen((request, _, response) =>
        respond(response, 200, visits.push(request.url)),
      );
      fake.answerNext(reply(307, {}, { location: url }));
      await expect(tracker.read(fake.add("One").id)).rejects.toMatchObject(failure("refused"));
      expect(visits).toEqual([]);
    });

    test("no message holds the token", async () => {
      const { fake, tracker } = await open();
      const { token } = fake.policy;
      const message = `Bad header ${token}`;
      const problems = {
        Linear: { errors: [{ message }] },
        Jira: { errorMessages: [message] },
        GitHub: { message },
      };
      fake.answerNext(reply(403, problems[name]));
      await expect(tracker.check()).rejects.toThrow('("Bad header [token]")');
      const error = await clientOf(fake, { token: `${token}\nx` })
        .check()
        .catch((thrown) => thrown);
      expect(error).toMatchObject(failure("denied"));
      expect(error.message).not.toContain(token);
    });
  });
});
