import { createHmac } from "node:crypto";
import { parseJson } from "../../../src/domain/text.ts";
import { gate, listen, respond } from "../../support/servers.ts";

const WEBHOOK_SECRET = "a-secret-for-tracker-webhooks";

export function reply(status, body, headers = {}) {
  return { status, body, headers };
}

export function hmac(body) {
  return createHmac("sha256", WEBHOOK_SECRET).update(body).digest("hex");
}

export function unknownKey(object, known) {
  return Object.keys(object).find((key) => !known.includes(key));
}

/**
 * What the three fakes share: the issues, what engineers do to them, and the faults. `vendorOf` adds one vendor's
 * protocol, and its `controls` are what only that vendor can do. The server closes when the test ends.
 */
export async function fakeTracker(vendorOf) {
  /** Deleted issues stay here, since their ids and numbers stay taken. */
  const records = [];
  const faults = [];
  let lastTime = 0;
  let commentCount = 0;
  let isLagging = false;
  let refusesCreates = false;

  const { server, url } = await listen(async (incoming, text, response) => {
    const { pathname: path, searchParams: query } = new URL(incoming.url, url);
    const request = {
      method: incoming.method,
      path,
      query,
      headers: incoming.headers,
      body: parseJson(text),
    };
    const isWrite = vendor.isWrite(request);
    fake.requests.push({ ...request, isWrite });
    const fault = takeFault({ ...request, isWrite });
    const answer =
      fault?.instead?.() ?? (isWrite && refusesCreates ? vendor.refusal() : await vendor.handle(request));
    await fault?.held?.wait();
    if (fault?.isLost) return response.destroy();
    respond(response, answer.status, answer.body, { date: new Date(now()).toUTCString(), ...answer.headers });
  });

  function takeFault(request) {
    const fault = faults.find(({ left, when }) => left > 0 && when(request));
    if (fault) fault.left -= 1;
    return fault;
  }

  function addFault(
    fault,
    { times = 1, createsOnly = false, when = (request) => request.isWrite || !createsOnly },
  ) {
    faults.push({ ...fault, left: times, when });
  }

  function now() {
    return Date.now() + fake.clockAheadMs;
  }

  /** No two changes have the same time. */
  function tick() {
    lastTime = Math.abs(now() - lastTime) < 1000 ? Math.max(now(), lastTime + 1) : now();
    return lastTime;
  }

  function record(id) {
    const issue = records.find((each) => each.id === id);
    if (!issue) throw new Error(`The fake has no issue ${id}.`);
    return issue;
  }

  function change(id, fields) {
    return Object.assign(record(id), { updatedAt: tick() }, fields);
  }

  function insert(fields) {
    const time = tick();
    const number = records.length + 1;
    const issue = {
      number,
      text: "",
      state: "open",
      comments: [],
      createdAt: time,
      updatedAt: time,
      ...fields,
    };
    records.push(Object.assign(issue, { isUnlisted: isLagging, ...vendor.namesOf(issue) }));
    return issue;
  }

  const fake = {
    url,
    /** What goes under `trackers.<name>` in the policy file. */
    policy: {},
    /** Each is `{ method, path, query, headers, body, isWrite }`. */
    requests: [],
    /** The most in a page, whatever was asked for. */
    pageSize: 5,
    /** How far the vendor's clock is ahead of this machine's. */
    clockAheadMs: 0,
    isTokenLive: true,

    /** Each has `id`, `key`, `url`, `title`, `state` and `text`, which is the description as it was sent. */
    get issues() {
      return records.filter((issue) => !issue.isRemoved);
    },
    /** The mentions, links, closings and markup in issues made through the API, each as `{ kind, target }`. */
    get effects() {
      return records.filter((issue) => issue.isByApi).flatMap((issue) => vendor.effectsOf(issue));
    },

    add: (title, fields = {}) => insert({ title, ...fields }),
    move: (id, state, fields = {}) => change(id, { state, ...fields }),
    remove: (id) => change(id, { isRemoved: true }),
    comment(id, text, { author = "dana", isBot = false, ...fields } = {}) {
      commentCount += 1;
      const comment = {
        id: vendor.commentId(commentCount),
        text,
        author,
        isBot,
        createdAt: tick(),
        ...fields,
      };
      record(id).comments.push(comment);
      if (vendor.commentsUpdateIssue) change(id, {});
      return comment;
    },
    webhookFor: (id) => vendor.signed(vendor.eventOf(record(id))),
    /** A rightly signed webhook with any body. */
    webhookOf: (event) => vendor.signed(event),

    revokeToken() {
      fake.isTokenLive = false;
    },
    restoreToken() {
      fake.isTokenLive = true;
    },
    /** The issue is made, and the connection is then cut. */
    loseNextCreate: () => addFault({ isLost: true }, { createsOnly: true }),
    /** The issue is made, `reached` becomes true, and the answer waits for `release()`. */
    holdNextCreate() {
      const held = gate();
      addFault({ held }, { createsOnly: true });
      return Object.assign(held, { release: held.open });
    },
    /** For these three the call is not carried out. Their options are `times`, and `createsOnly` or `when(request)`. */
    failNext: (options = {}) => addFault({ instead: () => reply(500, "Internal Server Error") }, options),
    limitNext: (waitMs, options = {}) => addFault({ instead: () => vendor.rateLimit(waitMs) }, options),
    answerNext: (answer, options = {}) => addFault({ instead: () => answer }, options),
    refuseCreates(isOn = true) {
      refusesCreates = isOn;
    },
    /** Issues made from now on are in no search or list until `catchUp()`. Reading one by id does not lag. */
    lag() {
      isLagging = true;
    },
    catchUp() {
      isLagging = false;
      for (const issue of records) issue.isUnlisted = false;
    },
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };

  const vendor = vendorOf({ fake, records, insert, change, now });
  fake.policy = { ...vendor.policy, webhook_secret: WEBHOOK_SECRET };
  return Object.assign(fake, vendor.controls);
}
