import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { expect, onTestFinished } from "vitest";
import { listen, respond } from "./servers.ts";
import { fakeMessages, refusal } from "./teams-messages.ts";

const guid = (number) => `00000000-0000-4000-8000-${String(number).padStart(12, "0")}`;

export const APP_ID = guid(1);
export const TENANT = guid(2);
export const OTHER_TENANT = guid(3);
export const PEOPLE = {
  lead: guid(11),
  staff: guid(12),
  member: guid(13),
  guest: guid(14),
  external: guid(15),
};
export const TRIAGE = "19:triage@thread.tacv2";
export const OPEN = "19:open@thread.tacv2";
const BOT = { id: `28:${APP_ID}`, name: "Help (EU) & Billing" };
const ACCESS_TOKEN = "connector-token";
const KEY_ID = "test-key";
const keys = await generateKeyPair("RS256");

function* walk(value) {
  if (typeof value !== "object" || value === null) return;
  yield value;
  for (const [name, inner] of Object.entries(value))
    if (name !== "fallback" && name !== "entities") yield* walk(inner);
}

const isLink = ({ type }) => type === "Action.OpenUrl";

function cardAsLines(element) {
  const textIn = (part) =>
    [...walk(part)]
      .flatMap(({ type, text }) => (type === "TextRun" || type === "TextBlock" ? [text] : []))
      .join("");
  if (element.type === "ActionSet") return element.actions.filter(isLink).map(({ title }) => title);
  return element.type === "Table"
    ? element.rows.map((row) => row.cells.map(textIn).join("  "))
    : [textIn(element)];
}

/** What a person sees of a post. */
export function shownInTeams({ activity }) {
  const card = activity.attachments?.[0]?.content;
  if (card) return card.body.flatMap(cardAsLines).filter(Boolean).join("\n");
  return (activity.text ?? "")
    .replace(/\\(\W|_)/g, "$1")
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&amp;", "&");
}

/** A card's buttons, other than its links. */
export function actionsOf({ activity }) {
  return [...walk(activity.attachments)].flatMap(({ type, actions }) =>
    type === "ActionSet" ? actions.filter((action) => !isLink(action)) : [],
  );
}

export function linksOf({ activity }) {
  return [...walk(activity.attachments)].filter(isLink).map(({ url }) => url);
}

/** The Bot Framework connector, Entra's token endpoint and the key server. Like Teams, it has no idempotency. */
export async function fakeTeams() {
  const users = {
    [PEOPLE.lead]: { name: "Lee Lead" },
    [PEOPLE.staff]: { name: "Sam Staff" },
    [PEOPLE.member]: { name: "Max Member" },
    [PEOPLE.guest]: {
      name: "Gil Guest",
      userRole: "guest",
      userPrincipalName: "gil_x.example#EXT#@home.example",
    },
    [PEOPLE.external]: { name: "Eva External", tenantId: OTHER_TENANT },
  };
  const channels = {
    [TRIAGE]: [PEOPLE.lead, PEOPLE.staff],
    [OPEN]: [PEOPLE.staff, PEOPLE.member, PEOPLE.guest],
  };
  const fake = {
    users,
    channels,
    files: {},
    /** A channel's team, by the id of the team's first channel. Any other is the first of a team of its own. */
    teamOf: {},
    /** The types that a team's list of channels gives. It need not give any. */
    listedTypes: {},
    /** Members whom a channel's own list leaves out, and its team's does not. */
    unlisted: [],
    /** Each has `versions`: what was shown and when, as `{ at, text, activity }`. A stream is one post. */
    posts: [],
    /** Posts that the bot deleted. */
    removed: [],
    typing: [],
    allowsStreams: true,
    calls: [],
    maxBytes: 100_000,
    pageSize: 2,
    needsToken: true,
  };
  const faults = [];
  const violations = [];
  let clock = Date.now();

  const memberOf = (user) => ({
    id: `29:${user}`,
    aadObjectId: user,
    tenantId: TENANT,
    userRole: "user",
    ...users[user],
  });
  const messages = fakeMessages(fake, { violations, nextId: () => `${++clock}`, show: shownInTeams });
  const teamOf = (channel) => fake.teamOf[channel] ?? channel;

  function channelsOf(team) {
    if (!channels[team] || teamOf(team) !== team) return refusal(404, "ConversationNotFound");
    const ids = Object.keys(channels).filter((channel) => teamOf(channel) === team);
    const listed = (id) => ({
      id,
      name: id === team ? null : /\w+(?=@)/.exec(id)[0],
      type: fake.listedTypes[id],
    });
    return [200, { conversations: ids.map(listed) }];
  }

  function connector(method, [conversation, resource, id], query, body) {
    if (!conversation) {
      const user = body.members[0].id.replace("29:", "");
      const isReachable = users[user] && memberOf(user).tenantId === TENANT && body.tenantId === TENANT;
      return isReachable ? [201, { id: `a:${user}` }] : refusal(403, "ForbiddenOperationException");
    }
    if (resource === "members")
      return users[id.replace("29:", "")]
        ? [200, memberOf(id.replace("29:", ""))]
        : refusal(404, "MemberNotFoundInConversation");
    if (resource === "conversations") return channelsOf(conversation);
    if (resource === "activities") return messages[method](conversation, body, id);
    const isWholeList = teamOf(conversation) === conversation;
    const members = channels[conversation]?.filter((user) => isWholeList || !fake.unlisted.includes(user));
    if (!members) return refusal(404, "ConversationNotFound");
    const start = Number(query.get("continuationToken") ?? 0);
    const end = start + Math.min(fake.pageSize, Number(query.get("pageSize")));
    return [
      200,
      {
        members: members.slice(start, end).map(memberOf),
        continuationToken: end < members.length ? `${end}` : null,
      },
    ];
  }

  const { url } = await listen(async (request, raw, response) => {
    const { pathname, searchParams } = new URL(request.url, url);
    if (pathname === "/openid") return respond(response, 200, { jwks_uri: `${url}/keys` });
    if (pathname === "/keys")
      return respond(response, 200, {
        keys: [{ ...(await exportJWK(keys.publicKey)), kid: KEY_ID, endorsements: ["msteams"] }],
      });
    if (pathname === `/${TENANT}/oauth2/v2.0/token`) {
      const isRight = new URLSearchParams(raw).get("client_secret") === "teams-secret";
      return respond(
        response,
        ...(isRight
          ? [200, { access_token: ACCESS_TOKEN, expires_in: 3600 }]
          : [401, { error_description: "AADSTS7000215: wrong" }]),
      );
    }
    if (pathname.startsWith("/amer/v3/attachments/")) {
      return response
        .writeHead(request.headers.authorization === `Bearer ${ACCESS_TOKEN}` ? 200 : 401)
        .end(fake.files[pathname.split("/").at(-1)]);
    }
    if (pathname === "/identity")
      return respond(response, 200, {
        access_token: ACCESS_TOKEN,
        expires_on: Math.floor(Date.now() / 1000) + 3600,
        resource: searchParams.get("resource"),
        token_type: "Bearer",
      });

    const path = pathname
      .replace(/^\/amer\/v3\/(?:conversations|teams)\/?/, "")
      .split("/")
      .map(decodeURIComponent);
    const body = raw ? JSON.parse(raw) : undefined;
    const call = {
      method: request.method,
      conversation: path[0],
      resource: path[1],
      isPost: body?.type === "message",
      body,
    };
    fake.calls.push(call);
    if (request.headers.authorization !== (fake.needsToken ? `Bearer ${ACCESS_TOKEN}` : undefined))
      return respond(response, ...refusal(401, "Unauthorized"));

    const fault = faults.find(
      (one) => one.times > 0 && (call.isPost || one.anyCall) && (one.when?.(call) ?? true),
    );
    if (fault) fault.times--;
    if (fault?.status)
      return respond(response, ...refusal(fault.status, fault.code ?? "Failure"), {
        "retry-after": `${fault.retryAfter ?? 1}`,
      });
    const postsBefore = fake.posts.length;
    const result = connector(request.method, path, searchParams, body);
    if (fake.posts.length > postsBefore) fake.onPost?.(fake.posts.at(-1), fault);
    if (fault?.loseResponse) return response.destroy();
    respond(response, ...result);
  });
  onTestFinished(() => expect(violations).toEqual([]));
  const serviceUrl = `${url}/amer/`;

  function sign({ key = keys.privateKey, ...claims } = {}) {
    const now = Math.floor(Date.now() / 1000);
    return new SignJWT({
      iss: "https://api.botframework.com",
      aud: APP_ID,
      serviceurl: serviceUrl,
      exp: now + 600,
      ...claims,
    })
      .setProtectedHeader({ alg: "RS256", kid: KEY_ID })
      .sign(key);
  }

  /** With no conversation, it is in the user's personal chat. A channel's id starts a new thread there. */
  function activity(user, fields, conversation = `a:${user}`) {
    const id = `${++clock}`;
    const conversationType = conversation.startsWith("a:")
      ? "personal"
      : conversation.includes("@thread.v2")
        ? "groupChat"
        : "channel";
    const [channel] = conversation.split(";");
    const inThread =
      conversationType === "channel" && !conversation.includes(";")
        ? `${conversation};messageid=${id}`
        : conversation;
    return {
      type: "message",
      id,
      channelId: "msteams",
      serviceUrl,
      from: { id: `29:${user}`, aadObjectId: user, name: users[user]?.name },
      recipient: BOT,
      conversation: { id: inThread, conversationType, tenantId: TENANT },
      channelData: {
        tenant: { id: TENANT },
        ...(conversationType === "channel" && { channel: { id: channel }, team: { id: teamOf(channel) } }),
      },
      ...fields,
    };
  }

  return Object.assign(fake, {
    url,
    serviceUrl,
    env: {
      TEAMS_APP_ID: APP_ID,
      TEAMS_TENANT_ID: TENANT,
      TEAMS_APP_SECRET: "teams-secret",
      TEAMS_OPENID_URL: `${url}/openid`,
      TEAMS_LOGIN_URL: url,
      TEAMS_SERVICE_HOSTS: new URL(url).host,
    },
    sign,
    activity,
    message: (user, text, conversation?) => activity(user, { text }, conversation),
    mention(user, text, conversation) {
      const tag = "<at>Help (EU) &amp; Billing</at>";
      return activity(
        user,
        { text: `${tag}&nbsp;${text}`, entities: [{ type: "mention", text: tag, mentioned: BOT }] },
        conversation,
      );
    },
    /** `how` is `execute` or `submit`. `typed` goes in the button's form. */
    press(user, post, title, { how = "execute", typed = "" } = {}) {
      const button = actionsOf(post).find((one) => one.title === title);
      const action = button.card?.actions[0] ?? button;
      const data = { ...action.data, ...(button.card && { [button.card.body[0].id]: typed }) };
      const fields =
        how === "submit"
          ? { value: data }
          : {
              type: "invoke",
              name: "adaptiveCard/action",
              value: { action: { type: action.type, verb: action.verb, data } },
            };
      const isRoot = post.conversation.endsWith("@thread.tacv2");
      return activity(
        user,
        { ...fields, replyToId: post.id },
        isRoot ? `${post.conversation};messageid=${post.id}` : post.conversation,
      );
    },
    /** Teams' own buttons under a post. `reaction` is `like` or `dislike`. */
    feedback(user, post, reaction, feedbackText = "") {
      expect(post.activity.channelData?.feedbackLoop).toEqual({ type: "default" });
      const actionValue = { reaction, feedback: JSON.stringify({ feedbackText }) };
      const value = { actionName: "feedback", actionValue };
      return activity(
        user,
        { type: "invoke", name: "message/submitAction", value, replyToId: post.id },
        post.conversation,
      );
    },
    /** As when a stream's two minutes are over, or its reader stops it. */
    endStreams: messages.endStreams,
    /** What the bot did against Teams' rules. Any that are left fail the test. */
    violations,
    postsIn: (conversation) => fake.posts.filter((post) => post.conversation.split(";")[0] === conversation),
    /** Makes the next post or update fail: with a `status`, or by `loseResponse` after taking it. With `anyCall`, any call can fail. */
    fault: (how) => faults.push({ times: 1, ...how }),
    async deliver(service, payload, token = sign()) {
      const headers = {
        "content-type": "application/json",
        ...(token && { authorization: `Bearer ${await token}` }),
      };
      return fetch(`${service}/api/messages`, {
        method: "POST",
        headers,
        body: typeof payload === "string" ? payload : JSON.stringify(payload),
      });
    },
  });
}
