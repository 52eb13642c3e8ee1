import { z } from "zod";
import type { Place } from "../../src/domain/message.ts";
import { optional } from "../common/payloads.ts";
import { splitThread } from "./ids.ts";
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
  replyToId: optional(id),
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
        quotedReply: optional(
          z.object({
            messageId: optional(z.coerce.string()),
            senderName: optional(z.string()),
            preview: optional(z.string()),
          }),
        ),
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
      eventType: optional(z.string()),
      channel: optional(
        z.object({ id: optional(id), type: optional(z.string()), name: optional(z.string()) }),
      ),
      team: optional(z.object({ id: optional(id), name: optional(z.string()) })),
      teamsTeamId: optional(id),
    }),
  ),
});

export type Activity = z.infer<typeof activitySchema>;
type Account = z.infer<typeof account>;

/** The Entra id is stable. Someone who has none is known by the id that Teams gives them for this bot. */
export function userIdOf({ id, aadObjectId }: Pick<Account, "id" | "aadObjectId">): string {
  return aadObjectId?.toLowerCase() ?? id;
}

export function tenantOf({ conversation, channelData }: Activity): string | undefined {
  return conversation.tenantId ?? channelData?.tenant?.id;
}

export function placeOf({ conversation, id: activityId }: Activity): Place {
  const { channel, thread: root } = splitThread(conversation.id);
  const { conversationType: type, isGroup } = conversation;
  if (type === "channel" || root !== undefined)
    return { platform: TEAMS, channel, kind: "channel", thread: root ?? activityId ?? null };
  // When the type is missing, only a personal chat's own form of id counts as private.
  const isPersonal = type === "personal" || (type === undefined && !isGroup && !channel.startsWith("19:"));
  return { platform: TEAMS, channel, kind: isPersonal ? "direct" : "group", thread: null };
}
