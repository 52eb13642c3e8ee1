import { z } from "zod";
import type { ActionRequest, InboxAction } from "../../../../adapters/web/inbox-types.ts";
import type { TicketAction } from "../../../desk/commands/command.ts";
import { MOST_FILES, TOO_MANY_FILES } from "../../../domain/files.ts";
import { withLinksAsMarkdown } from "../../../domain/links-in-text.ts";
import { MAX_MESSAGE_LENGTH } from "../../../domain/message.ts";
import type { Person } from "../../../domain/people.ts";
import { PRIORITIES } from "../../../domain/records.ts";
import { maskSecrets } from "../../../domain/secrets.ts";
import { cleanText } from "../../../domain/text.ts";
import { recipientsOf } from "../../../tickets/recipients.ts";
import { type TicketState, titleOf } from "../../../tickets/ticket.ts";
import { recordId, requestKey } from "../input.ts";

const MOST_TICKETS = 100;
const EVERYONE = "all";

const words = z
  .string()
  .max(
    MAX_MESSAGE_LENGTH,
    `That is over the limit of ${MAX_MESSAGE_LENGTH.toLocaleString("en")} characters. Shorten it, or attach it as a file.`,
  )
  .transform((text) => maskSecrets(cleanText(text)).trim());
const files = z.array(z.string()).max(MOST_FILES, TOO_MANY_FILES).default([]);
const line = z
  .string()
  .max(1000)
  .transform((text) => cleanText(text).trim());

const action = z.discriminatedUnion(
  "name",
  [
    z.object({
      name: z.enum(["claim", "resolve", "reopen", "dismiss", "hand_back", "escalate", "unsnooze"]),
    }),
    z.object({
      name: z.literal("reply"),
      text: words,
      to: z
        .string("Choose whom the reply is for.")
        .regex(/^(?:all|\d{1,18})$/, "Choose whom the reply is for."),
      files,
    }),
    z.object({ name: z.literal("note"), text: words, files }),
    z.object({ name: z.literal("assign"), to: line.nullable() }),
    z.object({ name: z.literal("priority"), priority: z.enum(PRIORITIES) }),
    z.object({ name: z.enum(["tag", "untag"]), tags: line }),
    z.object({ name: z.literal("waiting"), waitingOn: z.enum(["us", "customer", "third_party"]) }),
    z.object({ name: z.literal("snooze"), until: line }),
    z.object({ name: z.literal("merge"), into: recordId }),
    z.object({
      name: z.literal("link_customer"),
      customerId: recordId,
      guest: z
        .string()
        .regex(/^\d{1,18}$/)
        .optional(),
    }),
  ],
  "That is not an action that Deskhand knows.",
);

export const actionRequest: z.ZodType<ActionRequest> = z
  .object({
    key: requestKey,
    tickets: z
      .array(z.object({ id: recordId, version: z.string().regex(/^\d{1,18}$/) }))
      .min(1, "Choose a ticket first.")
      .max(MOST_TICKETS, `An action can take ${MOST_TICKETS} tickets at most.`),
    action,
    isConfirmed: z.boolean().optional(),
  })
  .refine(
    ({ action, tickets }) => tickets.length === 1 || !["reply", "note"].includes(action.name),
    "A reply or a note is for one ticket at a time.",
  );

/** The command that a chat has for the same thing. */
export function commandFor({ action, isConfirmed }: ActionRequest, me: Person): TicketAction {
  switch (action.name) {
    case "claim":
      return { name: isConfirmed ? "assign" : "claim" };
    case "reply": {
      const { name, text, files: uploadIds } = action;
      const to = action.to === EVERYONE ? { name: EVERYONE } : { participantId: action.to };
      return { name, text, markdown: withLinksAsMarkdown(text), to, uploadIds };
    }
    case "note":
      return { name: "note", text: action.text, uploadIds: action.files };
    case "assign":
      if (action.to === null) return { name: "unassign" };
      return { name: "assign_to", who: action.to === me.id ? "me" : action.to };
    case "snooze":
      return { name: "snooze_until", until: action.until.replace(/^(?:for|until|till) /i, "") };
    case "merge":
      return { name: "merge", intoId: action.into };
    case "link_customer":
      return { name: "link_customer", text: String(action.customerId), participantId: action.guest ?? null };
    default:
      return action;
  }
}

/** For the actions whose answer in a chat is for an asker, speaks as the bot, names an asker as their platform does, or gives a time in the desk's zone. */
export function resultInConsole(action: InboxAction, ticket: TicketState): string | undefined {
  const title = titleOf(ticket);
  const whoHears =
    recipientsOf(ticket).length > 0
      ? "Whoever raised it will be told."
      : "It was not raised in a chat, so nobody is told.";
  const results: Partial<Record<InboxAction["name"], string>> = {
    resolve: `${title} is resolved. ${whoHears}`,
    reply: "Your reply is on its way.",
    note: "Your note is added. Only staff can read it.",
    reopen: `${title} is open again.`,
    snooze: `${title} is snoozed. Its deadlines still run.`,
    link_customer: "The guest is linked to that account.",
  };
  return results[action.name];
}
