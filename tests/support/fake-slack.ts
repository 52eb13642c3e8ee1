import { createHmac } from "node:crypto";
import { expect, onTestFinished } from "vitest";
import { listen, respond } from "./servers.ts";
import { fakeChat } from "./slack/chat.ts";
import { fakeFiles } from "./slack/files.ts";
import { fakeSocket } from "./slack/socket.ts";
import { fakeViews } from "./slack/views.ts";

export { shown } from "./slack/chat.ts";

export const BOT = "UBOT";
const HOME = "THOME";
const BOT_TOKEN = "xoxb-test";
export const APP_TOKEN = "xapp-test";
const SIGNING_SECRET = "test-signing-secret";

export function buttonsOf(post) {
  return post.blocks?.flatMap((block) => (block.type === "actions" ? block.elements : [])) ?? [];
}

export function sign(body, { secret = SIGNING_SECRET, at = Math.floor(Date.now() / 1000) } = {}) {
  const signature = createHmac("sha256", secret).update(`v0:${at}:${body}`).digest("hex");
  return { "x-slack-request-timestamp": `${at}`, "x-slack-signature": `v0=${signature}` };
}

/** Slack's Web API and Socket Mode, as strict as the real ones. It offers no idempotency, since Slack has none. */
export async function fakeSlack() {
  const users = {
    [BOT]: { is_bot: true },
    ULEAD: { real_name: "Lee Lead" },
    USTAFF: { real_name: "Sam Staff" },
    UMEMBER: { real_name: "Max Member" },
    UGUEST: { real_name: "Gil Guest", is_restricted: true },
    UCUSTOMER: { real_name: "Priya Raman", team_id: "TCUSTOMER" },
    UOTHER: { real_name: "Olga Other", team_id: "TOTHER" },
  };
  const channels = {
    CTRIAGE: { members: [BOT, "ULEAD", "USTAFF"] },
    COPEN: { members: [BOT, "USTAFF", "UMEMBER", "UGUEST"] },
    CSHARED: { members: [BOT, "USTAFF", "UCUSTOMER"], is_ext_shared: true },
  };
  const groups = {};
  const posts = [];
  const calls = [];
  const faults = [];
  const violations = [];
  let clock = 0;
  const nextTs = () => `${Math.floor(Date.now() / 1000)}.${String(++clock).padStart(6, "0")}`;

  const limits = {};
  const allowances = {};
  function secondsOverAllowance(method) {
    const allowance = allowances[method];
    if (!allowance) return 0;
    if (performance.now() >= allowance.endsAt)
      Object.assign(allowance, { used: 0, endsAt: performance.now() + 60_000 });
    return ++allowance.used > allowance.callsAMinute
      ? Math.ceil((allowance.endsAt - performance.now()) / 1000)
      : 0;
  }
  /** Posts and uploads use up one allowance a second for the channel and all its threads. */
  function isOverLimit(method, { channel, channel_id = channel }) {
    const limit = limits[channel_id];
    if (!limit || !["chat.postMessage", "files.completeUploadExternal"].includes(method)) return false;
    limit.taken = limit.taken.filter((at) => at > performance.now() - 1000);
    if (limit.taken.length >= limit.postsASecond) return true;
    limit.taken.push(performance.now());
    return false;
  }

  const read = (filter, { include_all_metadata }) => ({
    messages: posts
      .filter(filter)
      .map(({ metadata, versions, ...post }) => (include_all_metadata ? { ...post, metadata } : post)),
  });
  const methods = {
    "auth.test": () => ({
      user_id: BOT,
      bot_id: "BBOT",
      team_id: HOME,
      url: "https://home.slack.test/",
      ...fake.installation,
    }),
    "users.info": ({ user }) =>
      users[user] ? { user: { id: user, team_id: HOME, ...users[user] } } : "user_not_found",
    // It has nobody from another workspace.
    "users.list": ({ cursor = 0, limit }) => {
      const all = Object.entries(users).flatMap(([id, user]) =>
        user.team_id ? [] : { id, team_id: HOME, ...user },
      );
      const end = Number(cursor) + Math.min(Number(limit), 200);
      return {
        members: all.slice(cursor, end),
        response_metadata: { next_cursor: end < all.length ? `${end}` : "" },
      };
    },
    "usergroups.users.list": ({ usergroup }) =>
      groups[usergroup] ? { users: groups[usergroup] } : "no_such_subteam",
    "conversations.info": ({ channel }) =>
      channels[channel]
        ? { channel: { id: channel, ...channels[channel], members: undefined } }
        : "channel_not_found",
    "conversations.members": ({ channel, cursor = 0 }) => {
      const members = channels[channel]?.members;
      if (!members) return "channel_not_found";
      // Slack may return fewer than asked for.
      const end = Number(cursor) + (members.length > 100 ? 200 : 3);
      return {
        members: members.slice(cursor, end),
        response_metadata: { next_cursor: end < members.length ? `${end}` : "" },
      };
    },
    "conversations.open": ({ users: user }) => ({ channel: { id: `D${user}` } }),
    "conversations.history": (args) =>
      read(
        (post) =>
          post.channel === args.channel && !post.thread_ts && Number(post.ts) > Number(args.oldest ?? 0),
        args,
      ),
    "conversations.replies": (args) =>
      read((post) => post.channel === args.channel && post.thread_ts === args.ts, args),
    "users.conversations": () => ({
      channels: Object.entries(channels).map(([id, { name = id.toLowerCase() }]) => ({ id, name })),
    }),
    "reactions.add": () => ({}),
  };

  const { server, url } = await listen(async (request, body, response) => {
    if (files.serve(request, body, response)) return;
    const method = request.url.replace("/api/", "");
    const args = Object.fromEntries(new URLSearchParams(body));
    calls.push({ method, args });
    const token = method === "apps.connections.open" ? APP_TOKEN : BOT_TOKEN;
    if (request.headers.authorization !== `Bearer ${token}`)
      return respond(response, 200, { ok: false, error: "invalid_auth" });

    const fault = faults.find((one) => one.method === method && one.times > 0 && (one.when?.(args) ?? true));
    if (fault) fault.times--;
    await fault?.before?.();
    if (fault?.status)
      return respond(response, fault.status, {}, { "retry-after": `${fault.retryAfter ?? 1}` });
    if (isOverLimit(method, args)) return respond(response, 429, {}, { "retry-after": "1" });
    const pause = secondsOverAllowance(method);
    if (pause > 0) return respond(response, 429, {}, { "retry-after": `${pause}` });
    const result = fault?.error ?? methods[method]?.(args) ?? "unknown_method";
    await fault?.after?.();
    if (fault?.loseResponse) return response.destroy();
    respond(
      response,
      200,
      typeof result === "string" ? { ok: false, error: result } : { ok: true, ...result },
      fake.scopes && { "x-oauth-scopes": fake.scopes },
    );
  });

  const shared = { url, server, methods, posts, channels, users, violations, nextTs };
  const files = fakeFiles(shared, BOT_TOKEN);
  onTestFinished(() => expect(violations).toEqual([]));

  const fake = {
    env: { SLACK_BOT_TOKEN: BOT_TOKEN, SLACK_SIGNING_SECRET: SIGNING_SECRET, SLACK_API_URL: `${url}/api/` },
    users,
    channels,
    groups,
    posts,
    calls,
    ...files.controls,
    ...fakeChat(shared, { user: BOT, bot_id: "BBOT" }, (post) => fake.onPost?.(post)),
    ...fakeViews(shared),
    socket: fakeSocket(shared),
    nextTs,
    postsIn: (channel) => posts.filter((post) => post.channel === channel),
    /** Makes the next call of a method fail: `status` and `retryAfter`, `error`, `loseResponse`, or a wait `before` or `after` it. */
    fault: (method, how) => faults.push({ method, times: 1, ...how }),
    /** Answers 429 past this many posts a second to a channel. The real limit is about one. */
    limit(channel, postsASecond) {
      limits[channel] = { postsASecond, taken: [] };
    },
    /** Answers 429 to a method for the rest of any minute in which it has had this many calls. */
    allow(method, callsAMinute) {
      allowances[method] = { callsAMinute, used: 0, endsAt: 0 };
    },
    /** An event as Slack delivers it. With no channel, it is a direct message. */
    event(user, text, { channel = `D${user}`, ...fields } = {}) {
      const channel_type = channel.startsWith("D") ? "im" : "channel";
      return {
        type: "event_callback",
        event_id: `Ev${++clock}`,
        team_id: HOME,
        authorizations: [{ user_id: BOT, is_bot: true }],
        is_ext_shared_channel: channels[channel]?.is_ext_shared === true,
        event: { type: "message", user, text, channel, channel_type, ts: nextTs(), ...fields },
      };
    },
    press(user, post, label) {
      const { action_id, value } = buttonsOf(post).find((button) => button.text.text === label);
      return {
        type: "block_actions",
        user: { id: user },
        trigger_id: `${++clock}.trigger`,
        channel: { id: post.channel },
        container: { type: "message", message_ts: post.ts, thread_ts: post.thread_ts },
        actions: [{ type: "button", action_id, value, action_ts: nextTs() }],
      };
    },
  };
  return fake;
}

/** Posts a payload to the service, encoded and signed as Slack would. */
export function deliver(serviceUrl, payload, headers = {}) {
  const isEvent = ["event_callback", "url_verification"].includes(payload.type);
  const form = payload.command ? payload : { payload: JSON.stringify(payload) };
  const body = isEvent ? JSON.stringify(payload) : new URLSearchParams(form).toString();
  const type = isEvent ? "application/json" : "application/x-www-form-urlencoded";
  return fetch(`${serviceUrl}/slack/events`, {
    method: "POST",
    body,
    headers: { "content-type": type, ...sign(body), ...headers },
  });
}
