// How Teams takes, rewrites, streams and deletes messages, for the fake connector.

import { cardProblems } from "./teams-schemas.ts";

const CARD = "application/vnd.microsoft.card.adaptive";
const STREAM_LIFE_MS = 120_000;
const LABELS = "https://schema.org/Message";

export const refusal = (status, code, message = code) => [status, { error: { code, message } }];

const channelOf = (conversation) => conversation.split(";")[0];
const entitiesOf = ({ entities = [] }, type) => entities.filter((entity) => entity.type === type);

function labelProblems(activity) {
  const labels = entitiesOf(activity, LABELS);
  const citations = labels[0]?.citation ?? [];
  return [
    labels.length > 1 && "a message has two root entities",
    labels.some((one) => one["@type"] !== "Message") && "a root entity has lost its fields",
    citations.length > 20 && "a message has over 20 citations",
    citations.some(({ position }) => !activity.text?.includes(`[${position}]`)) &&
      "a citation is not in the text",
    citations.some(({ appearance }) => !(appearance.name.length <= 80)) &&
      "a citation's name is over 80 characters",
  ];
}

function streamProblems(conversation, activity, { streamId, streamType, streamSequence }) {
  const isFinal = streamType === "final";
  const hasMoreThanText =
    activity.attachments || activity.channelData?.feedbackLoop || activity.entities.length > 1;
  return [
    !conversation.startsWith("a:") && "a stream is outside a personal chat",
    !["informative", "streaming", "final"].includes(streamType) && "a stream's request has no type",
    activity.type !== (isFinal ? "message" : "typing") && "a stream's request is of the wrong type",
    !activity.text && "a stream's request has no text",
    isFinal && (streamSequence !== undefined || !streamId) && "a stream's end has a sequence, or no id",
    !streamId && streamSequence !== 1 && "a stream does not start at 1",
    !isFinal && hasMoreThanText && "a card, a label or feedback comes before a stream's end",
  ];
}

/** Handlers by HTTP method, each of which gives a status and a body. */
export function fakeMessages(fake, { violations, nextId, show }) {
  const isOpen = ({ stream }) => stream?.isOpen && Date.now() - stream.startedAt < STREAM_LIFE_MS;
  const isStreamingIn = (conversation) =>
    fake.posts.some((post) => post.conversation === conversation && isOpen(post));
  const find = (conversation, id) =>
    fake.posts.find((post) => post.id === id && channelOf(post.conversation) === channelOf(conversation));
  const notAllowed = (why) => refusal(403, "ContentStreamNotAllowed", why);

  /** A refusal, if any of `problems` is one. */
  function breaks(...problems) {
    const found = problems.filter(Boolean);
    violations.push(...found);
    return found.length > 0 && refusal(400, "BadRequest", found[0]);
  }

  function check(activity) {
    // An image that is inside the message does not count towards its size.
    const size = 2 * JSON.stringify(activity).replace(/"data:image\/[^"]*"/g, "").length;
    if (size > fake.maxBytes) return refusal(413, "MessageSizeTooBig");
    return breaks(
      activity.text && activity.attachments?.length && "text and an attachment would be split",
      ...labelProblems(activity),
      ...(activity.attachments ?? []).flatMap(({ contentType, content }) =>
        contentType === CARD ? cardProblems(content) : [],
      ),
    );
  }

  function display(post, activity) {
    // A post that was recorded by an earlier release has no versions.
    post.versions = [...(post.versions ?? []), { at: Date.now(), text: show({ activity }), activity }];
    return Object.assign(post, { activity });
  }

  function add(conversation, activity, fields = {}) {
    const post = display({ conversation, id: nextId(), ...fields }, activity);
    fake.posts.push(post);
    return [201, { id: post.id }];
  }

  function stream(conversation, activity, info) {
    const { streamId, streamType, streamSequence } = info;
    const broken = breaks(...streamProblems(conversation, activity, info));
    if (broken) return broken;
    if (!fake.allowsStreams) return notAllowed("Content stream is not allowed");
    if (!streamId) {
      if (isStreamingIn(conversation)) return notAllowed("Only one stream at a time");
      return add(conversation, activity, { stream: { isOpen: true, startedAt: Date.now(), sequence: 1 } });
    }
    const post = find(conversation, streamId);
    if (!post || !isOpen(post)) return notAllowed("The stream has ended");
    const isFinal = streamType === "final";
    const outOfStep = breaks(
      !isFinal && streamSequence <= post.stream.sequence && "a stream's sequence does not rise",
      !activity.text.startsWith(post.activity.text) && "a stream drops or changes words that it has shown",
    );
    if (outOfStep) return outOfStep;
    Object.assign(display(post, activity).stream, { isOpen: !isFinal, sequence: streamSequence });
    return [202, {}];
  }

  function type(conversation) {
    breaks(conversation.includes("@thread.tacv2") && "typing is sent to a channel, which does not show it");
    return [200, { id: `${fake.typing.push(conversation)}` }];
  }

  return {
    POST(conversation, activity) {
      const [info] = entitiesOf(activity, "streaminfo");
      const refused = check(activity);
      if (refused) return refused;
      if (info) return stream(conversation, activity, info);
      return activity.type === "typing" ? type(conversation) : add(conversation, activity);
    },
    PUT(conversation, activity, id) {
      const post = find(conversation, id);
      if (!post) return refusal(404, "ActivityNotFoundInConversation");
      // Microsoft does not say what this does.
      const refused = breaks(isOpen(post) && "an open stream is rewritten") || check(activity);
      return refused || [200, { id: display(post, activity).id }];
    },
    DELETE(conversation, _, id) {
      const post = find(conversation, id);
      if (!post) return refusal(404, "ActivityNotFoundInConversation");
      fake.removed.push(...fake.posts.splice(fake.posts.indexOf(post), 1));
      return [200, {}];
    },
    endStreams() {
      for (const post of fake.posts) if (post.stream) post.stream.isOpen = false;
    },
  };
}
