/** Shortcuts and reactions in the fake Slack. Each takes a bot's post, or the `event` of a person's message. */
export function fakeMarks({ methods, channels, nextTs }) {
  const marked = [];
  const { "conversations.replies": replies, "conversations.info": info } = methods;
  methods["conversations.replies"] = (args) => {
    if (args.latest !== args.ts) return replies(args);
    const message = marked.find(({ channel, ts }) => channel === args.channel && ts === args.ts);
    return message && !message.isDeleted
      ? { messages: [{ ...message, channel: undefined }] }
      : "thread_not_found";
  };
  // The bot's chat with UGUEST is DUGUEST. Any other direct chat is between two people, and hidden from it.
  methods["conversations.info"] = (args) =>
    args.channel.startsWith("DU") && !channels[args.channel]
      ? { channel: { id: args.channel, is_im: true } }
      : info(args);

  return {
    reaction(user, reaction, message) {
      marked.push(message);
      const item = { type: "message", channel: message.channel, ts: message.ts };
      return {
        type: "event_callback",
        authorizations: [{ user_id: "UBOT", is_bot: true }],
        event: { type: "reaction_added", user, reaction, item_user: message.user, item, event_ts: nextTs() },
      };
    },
    shortcut(user, { channel, channel_type: _, ...message }) {
      return {
        type: "message_action",
        callback_id: "deskhand.open_ticket",
        trigger_id: `${nextTs()}.trigger`,
        action_ts: nextTs(),
        user: { id: user },
        channel: { id: channel },
        message_ts: message.ts,
        message,
      };
    },
  };
}
