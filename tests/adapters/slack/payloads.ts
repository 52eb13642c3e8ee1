import { BOT } from "../../support/fake-slack.ts";

// Model-written payloads in the whole shape that Slack sends, with all the fields that the adapter does not read.

const TEAM = "THOME";
const APP = "A07KESTREL1";
const SENT_BY_SLACK = { token: "unused-verification-token", api_app_id: APP };
const ANOTHER_APP = {
  bot_id: "B06DEPLOYS1",
  app_id: "A06DEPLOYS1",
  bot_profile: { id: "B06DEPLOYS1", app_id: "A06DEPLOYS1", name: "Deploys", deleted: false, team_id: TEAM },
};

const at = (second) => `${1_780_000_000 + second}.${String(second * 1009).padStart(6, "0")}`;

function envelope(event, more = {}) {
  const eventTs = event.event_ts ?? event.ts;
  return {
    ...SENT_BY_SLACK,
    team_id: TEAM,
    context_team_id: TEAM,
    context_enterprise_id: null,
    event: { ...event, event_ts: eventTs },
    type: "event_callback",
    event_id: `Ev${event.type.length}X${eventTs.replace(".", "")}`,
    event_time: Math.floor(Number(eventTs)),
    authorizations: [
      { enterprise_id: null, team_id: TEAM, user_id: BOT, is_bot: true, is_enterprise_install: false },
    ],
    is_ext_shared_channel: false,
    event_context: "4-b3BhcXVlIHRvIGFwcHM",
    ...more,
  };
}

function asElement(part) {
  if (!part.startsWith("<")) return { type: "text", text: part.replaceAll("&amp;", "&") };
  const [url, text] = part.slice(1, -1).split("|");
  return url.startsWith("@") ? { type: "user", user_id: url.slice(1) } : { type: "link", url, text };
}

/** A client sends the words twice: as mrkdwn, and as rich text. */
function written(user, second, text) {
  const elements = text
    .split(/(<[^<>]+>)/)
    .filter(Boolean)
    .map(asElement);
  return {
    type: "message",
    user,
    ts: at(second),
    client_msg_id: `7c1e52aa-90b4-4d6f-8a31-${String(second).padStart(12, "0")}`,
    text,
    team: TEAM,
    blocks: [
      { type: "rich_text", block_id: `k${second}Qz`, elements: [{ type: "rich_text_section", elements }] },
    ],
  };
}

const inChannel = (message, more = {}) =>
  envelope({ ...message, channel: "COPEN", channel_type: "channel", ...more });
const inDirect = (message, more = {}) =>
  envelope({ ...message, channel: "DUMEMBER", channel_type: "im", ...more });
/** This event has no `channel_type`. */
const asMention = (message, more = {}) =>
  envelope({ ...message, type: "app_mention", channel: "COPEN", ...more });

const question = written("UGUEST", 10, `<@${BOT}> how do I download an invoice?`);
const underQuestion = { thread_ts: question.ts, parent_user_id: "UGUEST" };
const chatter = written("UMEMBER", 20, "Standup moves to ten tomorrow");
const ownAnswer = {
  type: "message",
  user: BOT,
  bot_id: "BBOT",
  app_id: APP,
  ts: at(12),
  text: "Open Billing.",
  team: TEAM,
  blocks: [
    { type: "section", block_id: "a1", text: { type: "mrkdwn", text: "Open Billing.", verbatim: true } },
  ],
  ...underQuestion,
};

function changed(second, before, after) {
  const message = { ...before, ...after, source_team: TEAM, user_team: TEAM };
  return inChannel({
    type: "message",
    subtype: "message_changed",
    hidden: true,
    ts: at(second),
    message,
    previous_message: before,
  });
}

const INTERACTION = {
  ...SENT_BY_SLACK,
  user: { id: "UGUEST", username: "gil", name: "gil", team_id: TEAM },
  team: { id: TEAM, domain: "kestrel-works" },
  enterprise: null,
  is_enterprise_install: false,
};
const label = (text) => ({ type: "plain_text", text, emoji: true });

function buttonPress(second, action_id, value) {
  return {
    ...INTERACTION,
    type: "block_actions",
    trigger_id: `9100${second}.4400.0f3a`,
    container: {
      type: "message",
      message_ts: ownAnswer.ts,
      channel_id: "COPEN",
      is_ephemeral: false,
      thread_ts: question.ts,
    },
    channel: { id: "COPEN", name: "ask-support" },
    message: ownAnswer,
    state: { values: {} },
    response_url: "https://hooks.slack.test/actions/THOME/1/unused",
    actions: [{ type: "button", action_id, block_id: "b2", text: label("Go"), value, action_ts: at(second) }],
  };
}

const FOREIGN_FORM = {
  ...INTERACTION,
  type: "view_submission",
  trigger_id: "910080.4400.77c1",
  response_urls: [],
  view: {
    id: "V08SURVEY01",
    team_id: TEAM,
    type: "modal",
    callback_id: "survey",
    private_metadata: "",
    title: label("Survey"),
    submit: label("Send"),
    close: null,
    blocks: [
      {
        type: "input",
        block_id: "why",
        label: label("Why?"),
        optional: false,
        element: { type: "plain_text_input", action_id: "why" },
      },
    ],
    state: { values: { why: { why: { type: "plain_text_input", value: "No reason" } } } },
    hash: "1780000080.Wq3nTb7e",
    previous_view_id: null,
    root_view_id: "V08SURVEY01",
    app_id: APP,
    bot_id: "BBOT",
  },
};

const SLASH_COMMAND = {
  ...SENT_BY_SLACK,
  team_id: TEAM,
  team_domain: "kestrel-works",
  channel_id: "COPEN",
  channel_name: "ask-support",
  user_id: "UMEMBER",
  user_name: "max",
  command: "/support",
  text: "hello",
  is_enterprise_install: "false",
  response_url: "https://hooks.slack.test/commands/THOME/2/unused",
  trigger_id: "910090.4400.b2d9",
};

/** In order. `answeredIn` is the channel and thread of the one answer, and `readAs` is the text that is stored. */
export function slackPayloads(slack) {
  const inThread = ["COPEN", question.ts];
  const direct = ["DUMEMBER", undefined];
  const screenshot = {
    ...slack.file("blank-page.png", "not really an image"),
    title: "Blank page",
    mimetype: "image/png",
    filetype: "png",
    pretty_type: "PNG",
    user: "UMEMBER",
    size: 19,
    mode: "hosted",
    is_external: false,
    original_w: 1280,
    original_h: 720,
    file_access: "visible",
  };
  const fromCustomer = {
    ...written("UCUSTOMER", 60, `<@${BOT}> what are your support hours?`),
    team: "TCUSTOMER",
    user_team: "TCUSTOMER",
    source_team: "TCUSTOMER",
    user_profile: {
      real_name: "Priya Raman",
      display_name: "priya",
      team: "TCUSTOMER",
      is_restricted: false,
    },
    channel: "CSHARED",
    channel_type: "group",
  };
  const links =
    "can I invite <mailto:ana@example.com|ana@example.com> from <http://example.org|example.org> &amp; others?";

  return [
    {
      kind: "a mention",
      payload: asMention(question),
      answeredIn: inThread,
      readAs: "how do I download an invoice?",
    },
    { kind: "that mention's copy as a message", payload: inChannel(question) },
    { kind: "the bot's own answer", payload: inChannel(ownAnswer) },
    {
      kind: "the bot's own edit",
      payload: changed(13, ownAnswer, { text: "Open Settings.", edited: { user: "BBOT", ts: at(13) } }),
    },
    {
      kind: "a follow-up with no mention",
      payload: inChannel(written("UGUEST", 14, "what is your refund policy?"), underQuestion),
      answeredIn: inThread,
    },
    {
      kind: "a follow-up that is also sent to the channel",
      payload: inChannel(written("UGUEST", 15, "how do I change my time zone?"), {
        subtype: "thread_broadcast",
        thread_ts: question.ts,
        root: question,
      }),
      answeredIn: inThread,
    },
    {
      kind: "a mention sent again after an edit",
      payload: asMention(question, { edited: { user: "UGUEST", ts: at(16) }, event_ts: at(16) }),
    },
    { kind: "talk in the channel", payload: inChannel(chatter) },
    {
      kind: "talk in another thread",
      payload: inChannel(written("UGUEST", 21, "Which room is it in?"), { thread_ts: chatter.ts }),
    },
    {
      kind: "a link's preview",
      payload: changed(22, chatter, {
        attachments: [{ id: 1, title: "Agenda", from_url: "https://example.com" }],
      }),
    },
    {
      kind: "a deletion",
      payload: inChannel({
        type: "message",
        subtype: "message_deleted",
        hidden: true,
        ts: at(23),
        deleted_ts: chatter.ts,
        previous_message: chatter,
      }),
    },
    {
      kind: "another app's mention of the bot",
      payload: inChannel(written("UDEPLOYS", 30, `<@${BOT}> the build is broken`), ANOTHER_APP),
    },
    {
      kind: "the notice of a joining",
      payload: inChannel({
        type: "message",
        subtype: "channel_join",
        user: "UGUEST",
        ts: at(31),
        text: "<@UGUEST> has joined the channel",
      }),
    },
    {
      kind: "the event of a joining",
      payload: envelope({
        type: "member_joined_channel",
        user: BOT,
        channel: "COPEN",
        channel_type: "C",
        team: TEAM,
        inviter: "USTAFF",
        event_ts: at(32),
      }),
    },
    {
      kind: "a reaction",
      payload: envelope({
        type: "reaction_added",
        user: "UGUEST",
        reaction: "eyes",
        item: { type: "message", channel: "COPEN", ts: ownAnswer.ts },
        item_user: BOT,
        event_ts: at(33),
      }),
    },
    {
      kind: "the opening of the app's tab",
      payload: envelope({
        type: "app_home_opened",
        user: "UMEMBER",
        channel: "DUMEMBER",
        tab: "messages",
        event_ts: at(40),
      }),
    },
    {
      kind: "a direct message that Slack has put links in",
      payload: inDirect(written("UMEMBER", 41, links)),
      answeredIn: direct,
      readAs: "can I invite ana@example.com from example.org & others?",
    },
    {
      kind: "Slack's own notice",
      payload: inDirect({ type: "message", user: "USLACKBOT", ts: at(42), text: "You have a reminder." }),
    },
    {
      kind: "a file with no words",
      payload: inDirect({
        type: "message",
        subtype: "file_share",
        user: "UMEMBER",
        ts: at(43),
        text: "",
        files: [screenshot],
        upload: false,
        display_as_bot: false,
      }),
      answeredIn: direct,
    },
    {
      kind: "a mention in a chat of several people",
      payload: inChannel(written("UMEMBER", 50, `what can you do, <@${BOT}>?`), {
        channel: "G08FEWOFUS1",
        channel_type: "mpim",
      }),
      answeredIn: ["G08FEWOFUS1", undefined],
    },
    {
      kind: "a mention from another organisation, under its team",
      payload: envelope(fromCustomer, { team_id: "TCUSTOMER", is_ext_shared_channel: true }),
      answeredIn: ["CSHARED", fromCustomer.ts],
    },
    { kind: "that mention under our team", payload: envelope(fromCustomer, { is_ext_shared_channel: true }) },
    {
      kind: "a press on a button of ours",
      payload: buttonPress(70, "deskhand.confirm", "3f0c9a52-6d1b-4e87-b5a4-0c2d7e91f6b8"),
      answeredIn: inThread,
    },
    { kind: "a press on a button that is not ours", payload: buttonPress(71, "open_survey", "1") },
    { kind: "a form that is not ours", payload: FOREIGN_FORM },
    { kind: "a slash command", payload: SLASH_COMMAND },
  ];
}
