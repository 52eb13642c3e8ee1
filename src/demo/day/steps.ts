import { placeOf } from "../../../adapters/web/chat.ts";
import { Refused } from "../../domain/errors.ts";
import { type Content, conversationKey } from "../../domain/message.ts";
import { address } from "../../domain/people.ts";
import { buttonsIn } from "../../domain/reply.ts";
import { WEB } from "../../domain/web.ts";
import type { Database, Transaction } from "../../infra/postgres/database.ts";
import { conversationAt } from "../../messaging/conversations.ts";
import type { Inbox } from "../../messaging/inbox/inbox.ts";
import type { Sender } from "../../messaging/outbox/sender.ts";
import type { TimerKind } from "../../messaging/timers.ts";
import { transcriptsIn } from "../../messaging/transcript.ts";
import type { TurnRunner } from "../../messaging/turns/runner.ts";
import type { Approvals } from "../../pending/approvals.ts";
import type { Actor } from "../../tickets/actor.ts";
import type { TicketCommands } from "../../tickets/commands.ts";
import { markAsSample, untouchedSample } from "../../tickets/sample-day.ts";
import { approvalKeyOf } from "./clock.ts";
import { addTicket, type Progress } from "./progress.ts";
import type { StaffStep, VisitorStep } from "./scene.ts";

// Each kind of step, done by the product's own pipeline and commands. `Refused` means that the scene cannot go on.

/** The parts of a desk that reaches nothing but the web chat. */
export interface Stage {
  db: Database;
  inbox: Inbox;
  runner: TurnRunner;
  sender: Sender;
  tickets: TicketCommands;
  approvals: Approvals;
  timers: Record<string, TimerKind>;
}

function ticketInHand({ ticketIds }: Progress): number {
  const ticketId = ticketIds.at(-1);
  if (ticketId === undefined) throw new Refused("The bot has opened no ticket.");
  return ticketId;
}

export async function takeUp(tx: Transaction, { visitor }: Progress, issue: string): Promise<void> {
  const ticketId = await untouchedSample(tx, issue);
  if (ticketId === null) throw new Refused(`Someone has worked on “${issue}”.`);
  await markAsSample(tx, ticketId);
  await addTicket(tx, visitor, ticketId);
}

export function actAsStaff(
  tx: Transaction,
  { tickets: { handling, replies }, approvals }: Stage,
  progress: Progress,
  step: StaffStep,
): Promise<unknown> {
  const actor: Actor = { person: step.by, origin: "console" };
  const ticketId = ticketInHand(progress);
  if ("replies" in step) return replies.send(tx, actor, { ticketId, words: step.replies, to: null });
  if ("notes" in step) return handling.comment(tx, actor, { ticketId, words: step.notes, isInternal: true });
  if ("sets" in step) return handling.edit(tx, actor, { ticketId, ...step.sets });
  if ("snoozesFor" in step)
    return handling.edit(tx, actor, { ticketId, snoozedUntil: new Date(Date.now() + step.snoozesFor) });
  if ("resolves" in step) return handling.resolve(tx, actor, { ticketId });
  return approvals.ask(tx, actor, { ...step.asksApproval, key: approvalKeyOf(progress.visitor) });
}

async function contentOf(db: Database, progress: Progress, step: VisitorStep): Promise<Content> {
  if ("says" in step) return { text: step.says.replace("{ticket}", () => String(ticketInHand(progress))) };
  const entries = await transcriptsIn(db).entriesOf(conversationKey(placeOf(progress.visitor)));
  const button = entries
    .flatMap(({ body }) => buttonsIn(body))
    .findLast(({ label }) => label === step.presses);
  if (!button) throw new Refused(`The bot has offered no button “${step.presses}”.`);
  return { text: "", press: button.press };
}

/** It can be repeated after a crash, since a message is stored once under its key. */
export async function actAsVisitor(
  { db, inbox, runner }: Stage,
  progress: Progress,
  step: VisitorStep,
): Promise<void> {
  const { visitor, stepsPlayed } = progress;
  const place = placeOf(visitor);
  const key = address(WEB, `${visitor}/sample-${stepsPlayed}`);
  const content = await contentOf(db, progress, step);
  const sender = address(WEB, visitor);
  await inbox.accept(
    { key, sender, place, content, sentAt: new Date(), addressee: "bot", startsThread: false },
    { atOnce: true },
  );
  const conversation = await conversationAt(db, place);
  if (conversation) await runner.drain(conversation.id);
  // Left waiting, it would be answered by the service, which can reach the real platforms.
  const entries = await transcriptsIn(db).outlineOf(conversationKey(place));
  if (entries.some(({ isPending }) => isPending))
    throw new Error("A message of the demo's day could not be answered. Start the demo again.");
}

export async function deliverPosts({ db, sender }: Stage, visitor: string): Promise<void> {
  const conversation = await conversationAt(db, placeOf(visitor));
  if (conversation) await sender.flush(conversation.id);
}
