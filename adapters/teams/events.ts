import { createHash } from "node:crypto";
import { z } from "zod";
import { ACTIONS, type Content, type IncomingMessage, type Press } from "../../src/domain/message.ts";
import { address } from "../../src/domain/people.ts";
import { type Activity, placeOf, tenantOf, userIdOf } from "./activities.ts";
import { botChangeIn } from "./channel-events.ts";
import { type Reaction, reactionIn } from "./feedback.ts";
import { readMessage } from "./reading/message.ts";
import { TEAMS } from "./settings.ts";

const pressData = z
  .object({ deskhand: z.enum(ACTIONS), id: z.string().regex(/^[\w-]{1,100}$/) })
  .catchall(z.unknown());
/** `Action.Submit` gives the data as it is, and `Action.Execute` wraps it. */
const pressValue = z.union([
  pressData,
  z.object({ action: z.object({ data: pressData }) }).transform(({ action }) => action.data),
]);

export type TeamsEvent =
  | { kind: "message" | "edit"; message: IncomingMessage }
  /** The message has no content yet: that depends on what the post's buttons stand for. */
  | { kind: "feedback"; message: IncomingMessage; postId: string; reaction: Reaction }
  | { kind: "delete"; key: string }
  | { kind: "joined"; channel: string };

/** A card sends every one of its inputs. Each form's is named after its press or, on older cards, its action. */
function pressIn({ value }: Activity): (Content & { press: Press }) | undefined {
  const data = pressValue.safeParse(value).data;
  const typed = data?.[`${data.deskhand}_${data.id}`] ?? data?.[data.deskhand];
  return (
    data && { text: typeof typed === "string" ? typed : "", press: { action: data.deskhand, id: data.id } }
  );
}

/** What an activity asks of the desk. Null for whatever needs nothing from it. */
export function decodeActivity(activity: Activity): TeamsEvent | null {
  const { type, from, replyToId = "" } = activity;
  const place = placeOf(activity);
  // Ids are timestamps, and unique only within a conversation.
  const keyOf = (suffix: string | undefined): string =>
    [TEAMS, tenantOf(activity), place.channel, suffix].join(":");

  if (type === "messageDelete") return { kind: "delete", key: keyOf(activity.id) };
  if (!from || from.id.startsWith("28:")) return null;

  const sentAt = new Date(activity.timestamp ?? Date.now());
  const message = (
    key: string,
    content: Content,
    addressee: IncomingMessage["addressee"],
  ): IncomingMessage => ({
    key,
    sender: address(TEAMS, userIdOf(from)),
    place: activity.channelData?.channel?.type === "shared" ? { ...place, isShared: true } : place,
    content,
    sentAt: Number.isNaN(sentAt.getTime()) ? new Date() : sentAt,
    addressee,
    startsThread: place.thread !== null && place.thread === activity.id,
  });

  // Both activities of an installation stand for one wordless hello, which the bot answers with its welcome.
  if (botChangeIn(activity) === "bot added") {
    return place.kind === "direct"
      ? { kind: "message", message: message(keyOf("welcome"), { text: "" }, "bot") }
      : { kind: "joined", channel: place.channel };
  }
  const reaction = activity.name === "message/submitAction" ? reactionIn(activity.value) : null;
  if (reaction) {
    // A copy that is sent again can have a new id, so the key is made of who said what about which post.
    const said = createHash("sha256")
      .update(JSON.stringify([from.id, reaction]))
      .digest("base64url");
    const key = keyOf(`${replyToId}:feedback:${said}`);
    return { kind: "feedback", message: message(key, { text: "" }, "bot"), postId: replyToId, reaction };
  }
  const pressed = type === "message" || type === "invoke" ? pressIn(activity) : undefined;
  if (pressed)
    return {
      kind: "message",
      message: message(keyOf(`${activity.id}:${pressed.press.action}:${pressed.press.id}`), pressed, "bot"),
    };
  if (type !== "message" && type !== "messageUpdate") return null;

  const { content, mentionsBot, startsWithColleague } = readMessage(activity);
  const isAnotherAppsButton = activity.value != null && content.text === "";
  if (isAnotherAppsButton) return null;
  const addressee =
    mentionsBot || place.kind === "direct" ? "bot" : startsWithColleague ? "colleague" : "anyone";
  return {
    kind: type === "message" ? "message" : "edit",
    message: message(keyOf(activity.id), content, addressee),
  };
}
