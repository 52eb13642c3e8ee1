import { APP_ID, OPEN, PEOPLE, TENANT } from "../../support/fake-teams.ts";

// Model-written activities in the whole shape that Teams sends, with all the fields that the adapter does not read.

const BOT = { id: `28:${APP_ID}`, name: "Kestrel Help" };
const TEAM = { id: OPEN, name: "Kestrel Works", aadGroupId: "5b7d0e64-2c19-4f3a-9e80-6a1f4c8d2b37" };
const GROUP = "19:6e2f81c09ab34d57a1c4f0d9b8e37a62@thread.v2";
const CLIENT = {
  type: "clientInfo",
  locale: "en-GB",
  country: "GB",
  platform: "Web",
  timezone: "Europe/London",
};
const MAX = { id: `29:${PEOPLE.member}`, name: "Max Member", aadObjectId: PEOPLE.member };
const GIL = { id: `29:${PEOPLE.guest}`, name: "Gil Guest", aadObjectId: PEOPLE.guest };

const idAt = (second) => `${1_780_000_000_000 + second * 1001}`;

const PERSONAL = {
  conversation: { conversationType: "personal", tenantId: TENANT, id: `a:${PEOPLE.member}` },
};
const GROUP_CHAT = {
  conversation: { isGroup: true, conversationType: "groupChat", tenantId: TENANT, id: GROUP },
};

/** With no `rootSecond`, it is the channel itself. */
function channel(rootSecond?) {
  const id = rootSecond ? `${OPEN};messageid=${idAt(rootSecond)}` : OPEN;
  return {
    conversation: { isGroup: true, conversationType: "channel", tenantId: TENANT, id },
    channelData: { teamsChannelId: OPEN, teamsTeamId: OPEN, channel: { id: OPEN }, team: TEAM },
  };
}

function activity(second, from, place, { channelData = {}, entities = [], ...fields }) {
  const timestamp = new Date(Number(idAt(second))).toISOString();
  return {
    // Teams gives seven digits of a second.
    timestamp: timestamp.replace("Z", "4172Z"),
    localTimestamp: timestamp.replace("Z", "4172+00:00"),
    id: fields.type === "message" && fields.text !== undefined ? idAt(second) : `f:${idAt(second)}`,
    channelId: "msteams",
    serviceUrl: "https://connector.invalid/emea/",
    from,
    conversation: place.conversation,
    recipient: BOT,
    entities: [...entities, CLIENT],
    channelData: { ...place.channelData, tenant: { id: TENANT }, ...channelData },
    locale: "en-GB",
    localTimezone: "Europe/London",
    ...fields,
  };
}

/** The body comes twice: as text, and as an attachment of HTML. */
function written(text, mentioned?) {
  const tag = mentioned && `<at>${mentioned.name}</at>`;
  const span =
    mentioned &&
    `<span itemtype="http://schema.skype.com/Mention" itemscope="" itemid="0">${mentioned.name}</span>`;
  return {
    type: "message",
    text: mentioned ? `${tag}&nbsp;${text}` : text,
    textFormat: "plain",
    attachments: [{ contentType: "text/html", content: `<p>${mentioned ? `${span}&nbsp;` : ""}${text}</p>` }],
    entities: mentioned ? [{ type: "mention", text: tag, mentioned }] : [],
  };
}

const question = written("how do I download an invoice?", BOT);
const OLD_PRESS = { deskhand: "confirm", id: "3f0c9a52-6d1b-4e87-b5a4-0c2d7e91f6b8" };
const ON_A_CARD = {
  replyToId: idAt(11),
  channelData: { source: { name: "message" }, legacy: { replyToId: "1:1Zk4" } },
};
const INSTALLED = { settings: { selectedChannel: { id: OPEN } }, source: { name: "message" } };

/** In order. `isAnswered` means once, in the same conversation, and `readAs` is the text that is stored. */
export const TEAMS_PAYLOADS = [
  {
    kind: "an installation in a team",
    payload: activity(1, MAX, channel(), {
      type: "installationUpdate",
      action: "add",
      channelData: INSTALLED,
    }),
  },
  {
    kind: "the bot joining that team",
    payload: activity(2, MAX, channel(), {
      type: "conversationUpdate",
      membersAdded: [{ id: BOT.id }],
      channelData: { ...INSTALLED, eventType: "teamMemberAdded" },
    }),
  },
  {
    kind: "a mention",
    payload: activity(10, GIL, channel(10), question),
    isAnswered: true,
    readAs: "how do I download an invoice?",
  },
  {
    kind: "a follow-up with no mention",
    payload: activity(12, GIL, channel(10), written("what is your refund policy?")),
    isAnswered: true,
  },
  {
    kind: "an edit of an answered message",
    payload: activity(13, GIL, channel(10), {
      ...question,
      type: "messageUpdate",
      id: idAt(10),
      channelData: { eventType: "editMessage" },
    }),
  },
  {
    kind: "a reaction",
    payload: activity(14, GIL, channel(10), {
      type: "messageReaction",
      reactionsAdded: [{ type: "heart" }],
      ...ON_A_CARD,
    }),
  },
  {
    kind: "a card's Action.Submit",
    payload: activity(15, GIL, channel(10), { type: "message", value: OLD_PRESS, ...ON_A_CARD }),
    isAnswered: true,
  },
  {
    kind: "a card's Action.Execute",
    payload: activity(16, GIL, channel(10), {
      type: "invoke",
      name: "adaptiveCard/action",
      value: {
        action: {
          type: "Action.Execute",
          title: "Cancel",
          verb: "cancel",
          data: { ...OLD_PRESS, deskhand: "cancel" },
        },
        trigger: "manual",
      },
      ...ON_A_CARD,
    }),
    isAnswered: true,
  },
  {
    kind: "a card that is not ours",
    payload: activity(17, GIL, channel(10), { type: "message", value: { poll: "tuesday" }, ...ON_A_CARD }),
  },
  {
    kind: "talk in the channel",
    payload: activity(20, MAX, channel(20), written("Standup moves to ten tomorrow")),
  },
  {
    kind: "a mention of a colleague",
    payload: activity(21, GIL, channel(20), written("which room is it in?", MAX)),
  },
  {
    kind: "a deletion",
    payload: activity(22, MAX, channel(20), {
      type: "messageDelete",
      id: idAt(20),
      channelData: { eventType: "softDeleteMessage" },
    }),
  },
  {
    kind: "another bot's mention of ours",
    payload: activity(
      23,
      { id: "28:deploys", name: "Deploys" },
      channel(23),
      written("the build is broken", BOT),
    ),
  },
  {
    kind: "a person joining",
    payload: activity(24, MAX, channel(), {
      type: "conversationUpdate",
      membersAdded: [{ id: GIL.id, aadObjectId: GIL.aadObjectId }],
      channelData: { eventType: "teamMemberAdded" },
    }),
  },
  {
    kind: "an installation for one person",
    payload: activity(30, MAX, PERSONAL, { type: "installationUpdate", action: "add" }),
    isAnswered: true,
  },
  {
    kind: "the bot joining that chat",
    payload: activity(31, MAX, PERSONAL, {
      type: "conversationUpdate",
      membersAdded: [{ id: MAX.id }, { id: BOT.id }],
    }),
  },
  { kind: "typing", payload: activity(32, MAX, PERSONAL, { type: "typing" }) },
  {
    kind: "a personal message with markup",
    payload: activity(33, MAX, PERSONAL, {
      ...written(
        'can I <strong>invite</strong> <a href="mailto:ana@example.com" title="mailto:ana@example.com">ana@example.com</a> &amp; others?',
      ),
      textFormat: "xml",
    }),
    isAnswered: true,
    readAs: "can I invite ana@example.com & others?",
  },
  {
    kind: "talk in a group chat",
    payload: activity(40, GIL, GROUP_CHAT, written("Is the export broken for you too?")),
  },
  {
    kind: "a mention in a group chat",
    payload: activity(41, MAX, GROUP_CHAT, written("what can you do?", BOT)),
    isAnswered: true,
  },
];
