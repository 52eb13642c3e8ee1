import { NO_CONTEXT } from "../../domain/acts.ts";
import { inPlace } from "../../domain/adapter.ts";
import { failClosed } from "../../domain/directory.ts";
import { channelOf, requestText, type SendingApp } from "../../domain/message.ts";
import type { Person } from "../../domain/people.ts";
import { say } from "../../domain/reply.ts";
import type { Agent } from "../../domain/turn.ts";
import type { Wording } from "../../domain/wording.ts";
import type { Database } from "../../infra/postgres/database.ts";
import { keepFiles } from "../../messaging/files.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import type { TurnAttempt, TurnHandler } from "../../messaging/turns/runner.ts";
import { EMPTY_REPORT } from "../../messaging/turns/store.ts";
import type { Identity } from "../../people/identity.ts";
import { linkedCustomers } from "../../people/links.ts";
import type { Actor } from "../../tickets/actor.ts";
import type { RequestCommands } from "../../tickets/requests.ts";
import type { CardBoard } from "../cards/board.ts";
import { withNames } from "../mentions.ts";
import { readingOf } from "../watching/rules.ts";

export interface FormOptions {
  db: Database;
  identity: Identity;
  outbox: Outbox;
  board: CardBoard;
  requests: RequestCommands;
  skim: Agent["skim"];
  wording: Wording;
}

/** Anyone can type anything into a form, so its asker is the workflow, as a guest, whomever it names. */
async function askerOf(
  { db, identity }: FormOptions,
  { turn, adapter }: TurnAttempt,
  app: SendingApp,
): Promise<Actor> {
  const { sender, place, ref } = turn;
  const channelCustomerId = (await linkedCustomers(db, [channelOf(place)])).get(channelOf(place));
  const person: Person = {
    // One for each form, since different people send them. Their tickets must not be merged or linked together.
    id: `${sender}.${ref.id.slice(0, 8)}`,
    name: app.name,
    role: "guest",
    customerId: null,
    ...(channelCustomerId !== undefined && { channelCustomerId }),
  };
  const audience = await identity.audienceOf(failClosed(adapter), place);
  return {
    person,
    origin: "chat",
    chat: { conversationId: ref.conversationId, place, audience },
    turnId: ref.id,
  };
}

/** A workflow can answer no question and press no button, so its form goes straight to a ticket. */
async function fileForm(options: FormOptions, attempt: TurnAttempt, app: SendingApp): Promise<void> {
  const { db, outbox, board, requests, skim, wording } = options;
  const { turn, adapter } = attempt;
  const { id: turnId, conversationId } = turn.ref;
  const actor = await askerOf(options, attempt, app);
  const content = await withNames(adapter, turn.content);
  await keepFiles(db, adapter, { turnId, conversationId, content });
  const { topic, priority, intents, reason } = readingOf(skim(content, NO_CONTEXT));
  const words = requestText(content) || "(A form with no words.)";

  await attempt.commit(async (tx) => {
    const report = { customerId: null, issue: words, priority, topic, track: reason === null };
    const { ticket } = await requests.open(tx, actor, report);
    if (reason)
      await requests.escalate(tx, actor, {
        ticketId: ticket.id,
        reason,
        words,
        priority,
        intents,
        areWordsShown: true,
      });
    await board.passFilesOn(tx, [ticket], conversationId, turnId);
    const body = [say(wording("ticket_opened", { ticket: ticket.id, priority }))];
    const replyId = await outbox.post(tx, { kind: "reply", conversationId, to: inPlace(turn.place), body });
    return { status: "answered", report: { ...EMPTY_REPORT, intents, tickets: [ticket.id], replyId } };
  });
}

/** Takes the forms of listed workflows, and leaves every other message to `others`. */
export function withForms(others: TurnHandler, options: FormOptions): TurnHandler {
  return {
    handle(attempt) {
      const { app } = attempt.turn.content;
      return app?.isForm ? fileForm(options, attempt, app) : others.handle(attempt);
    },
    setAside: (attempt) => others.setAside(attempt),
  };
}
