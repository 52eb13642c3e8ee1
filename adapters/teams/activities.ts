import { z } from "zod";
import {
  ACTIONS,
  type Attachment,
  type Content,
  type IncomingMessage,
  type Place,
  type Press,
} from "../../src/domain/message.ts";
import type { Address } from "../../src/domain/people.ts";
import { address } from "../../src/domain/people.ts";
import { optional } from "../common/payloads.ts";
import { decodeText } from "./incoming-text.ts";
import { TEAMS } from "./settings.ts";

const id = z.string().regex(/^[^\p{Cc}\p{Cs}]{1,500}$/u);
const account = z.object({ id, name: optional(z.string()), aadObjectId: optional(id) });

export const activitySchema = z.object({
  type: z.string(),
  channelId: z.string(),
  serviceUrl: z.string(),
  conversation: z.object({
    id,
    conversationType: optional(z.string()),
    isGroup: optional(z.boolean()),
    name: optional(z.string()),
    tenantId: optional(id),
  }),
  id: optional(id),
  name: optional(z.string()),
  action: optional(z.string()),
  timestamp: optional(z.string()),
  from: optional(account),
  recipient: optional(account),
  text: optional(z.string()),
  value: z.unknown().optional(),
  membersAdded: optional(z.array(account)),
  membersRemoved: optional(z.array(account)),
  entities: optional(
    z.array(
      z.object({
        type: optional(z.string()),
        text: optional(z.string()),
        mentioned: optional(account.partial()),
      }),
    ),
  ),
  attachments: optional(
    z.array(
      z.object({
        contentType: optional(z.string()),
        name: optional(z.string()),
        contentUrl: optional(z.string()),
        content: z.unknown().optional(),
      }),
    ),
  ),
  channelData: optional(
    z.object({
      tenant: optional(z.object({ id: optional(id) })),
      channel: optional(z.object({ type: optional(z.string()), name: optional(z.string()) })),
      team: optional(z.object({ name: optional(z.string()) })),
    }),
  ),
});

export type Activity = z.infer<typeof activitySchema>;
type Account = z.infer<typeof account>;

const pressData = z
  .object({ deskhand: z.enum(ACTIONS), id: z.string().regex(/^[\w-]{1,100}$/) })
  .catchall(z.unknown());
/** `Action.Submit` gives the data as it is, and `Action.Execute` wraps it. */
const pressValue = z.union([
  pressData,
  z.object({ action: z.object({ data: pressData }) }).transform(({ action }) => action.data),
]);

const sharedFile = z.object({ downloadUrl: z.string() });

export type TeamsEvent =
  | { kind: "message" | "edit"; message: IncomingMessage }
  | { kind: "delete"; key: string }
  | { kind: "joined"; channel: string }
  | { kind: "removed" };

/** The Entra id is stable. Someone who has none is known by the id that Teams gives them for this bot. */
export function userIdOf({ id, aadObjectId }: Pick<Account, "id" | "aadObjectId">): string {
  return aadObjectId?.toLowerCase() ?? id;
}

export function tenantOf({ conversation, channelData }: Activity): string | undefined {
  return conversation.tenantId ?? channelData?.tenant?.id;
}

export function placeOf({ conversation, id: activityId }: Activity): Place {
  const [channel = "", root] = conversation.id.split(";messageid=");
  const { conversationType: type, isGroup } = conversation;
  if (type === "channel" || root !== undefined)
    return { platform: TEAMS, channel, kind: "channel", thread: root ?? activityId ?? null };
  // When the type is missing, only a personal chat's own form of id counts as private.
  const isPersonal = type === "personal" || (type === undefined && !isGroup && !channel.startsWith("19:"));
  return { platform: TEAMS, channel, kind: isPersonal ? "direct" : "group", thread: null };
}

/** A card sends every one of its inputs. Each form's is named after its press or, on older cards, its action. */
function pressIn({ value }: Activity): (Content & { press: Press }) | undefined {
  const data = pressValue.safeParse(value).data;
  const typed = data?.[`${data.deskhand}_${data.id}`] ?? data?.[data.deskhand];
  return (
    data && { text: typeof typed === "string" ? typed : "", press: { action: data.deskhand, id: data.id } }
  );
}

/** Teams repeats a message's body as an HTML attachment, and cards are not files. */
function filesIn({ attachments = [] }: Activity): Attachment[] {
  return attachments
    .filter(
      ({ contentType = "" }) =>
        contentType !== "text/html" && !contentType.startsWith("application/vnd.microsoft.card"),
    )
    .map(({ name = "an image", contentUrl, content }) => ({
      name,
      url: sharedFile.safeParse(content).data?.downloadUrl ?? contentUrl,
    }));
}

/** Bots, channels and tags can be mentioned too, and have ids of other forms. */
function mentionsIn({ entities = [] }: Activity): Address[] {
  return entities.flatMap(({ type, mentioned: { id, aadObjectId } = {} }) =>
    type === "mention" && id?.startsWith("29:") ? address(TEAMS, userIdOf({ id, aadObjectId })) : [],
  );
}

/** Null for whatever needs nothing from us. */
export function decodeActivity(activity: Activity): TeamsEvent | null {
  const { type, from, recipient, action = "" } = activity;
  const place = placeOf(activity);
  // Ids are timestamps, and unique only within a conversation.
  const keyOf = (suffix: string | undefined): string =>
    [TEAMS, tenantOf(activity), place.channel, suffix].join(":");
  const includesBot = (members: Account[] = []): boolean =>
    members.some((member) => member.id === recipient?.id);
  const isInstallation = type === "installationUpdate";

  if ((isInstallation && action === "remove") || includesBot(activity.membersRemoved))
    return { kind: "removed" };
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

  // An installation comes as two activities. Both stand for one wordless hello, which the bot answers with its welcome.
  if ((isInstallation && action === "add") || includesBot(activity.membersAdded)) {
    return place.kind === "direct"
      ? { kind: "message", message: message(keyOf("welcome"), { text: "" }, "bot") }
      : { kind: "joined", channel: place.channel };
  }
  const pressed = type === "message" || type === "invoke" ? pressIn(activity) : undefined;
  if (pressed)
    return {
      kind: "message",
      message: message(keyOf(`${activity.id}:${pressed.press.action}:${pressed.press.id}`), pressed, "bot"),
    };
  if (type !== "message" && type !== "messageUpdate") return null;

  const { text, mentionsBot, startsWithColleague } = decodeText(activity);
  const files = filesIn(activity);
  const isAnotherAppsButton = activity.value != null && text === "";
  if (isAnotherAppsButton) return null;
  const addressee =
    mentionsBot || place.kind === "direct" ? "bot" : startsWithColleague ? "colleague" : "anyone";
  const mentions = mentionsIn(activity);
  const content = { text, ...(files.length > 0 && { files }), ...(mentions.length > 0 && { mentions }) };
  return {
    kind: type === "message" ? "message" : "edit",
    message: message(keyOf(activity.id), content, addressee),
  };
}
