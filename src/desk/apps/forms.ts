import { NO_CONTEXT } from "../../domain/acts.ts";
import { inPlace } from "../../domain/adapter.ts";
import { failClosed } from "../../domain/directory.ts";
import { channelOf, requestText, type SendingApp } from "../../domain/message.ts";
import type { Caller, Person } from "../../domain/people.ts";
import { say } from "../../domain/reply.ts";
import type { Agent } from "../../domain/turn.ts";
import type { Wording } from "../../domain/wording.ts";
import type { Database } from "../../infra/postgres/database.ts";
import { keepFiles } from "../../messaging/files.ts";
import { recordAudience } from "../../messaging/turn-transcript.ts";
import type { TurnAttempt, TurnHandler } from "../../messaging/turns/runner.ts";
import { EMPTY_REPORT } from "../../messaging/turns/store.ts";
import type { Identity } from "../../people/identity.ts";
import { linkedCustomers } from "../../people/links.ts";
import type { Actor } from "../../tickets/actor.ts";
import type { RequestCommands } from "../../tickets/requests.ts";
import type { CardBoard } from "../cards/board.ts";
import { lockOwnTicket, putOnTicket } from "../filing.ts";
import { withNames } from "../mentions.ts";
import { readingOf } from "../watching/rules.ts";
import { formAnswers } from "./form-answers.ts";
import { endInFlood, type SilenceOptions } from "./silence.ts";

export interface FormOptions extends SilenceOptions {
  db: Database;
  identity: Identity;
  board: CardBoard;
  requests: RequestCommands;
  skim: Agent["skim"];
  wording: Wording;
}

/** Anyone can type anything into a form, so its asker is the form itself, as a guest, whomever it names. */
async function askerOf(
  { db, identity }: FormOptions,
  { turn, adapter }: TurnAttempt,
  app: SendingApp,
): Promise<Caller> {
  const { sender, place } = turn;
  const channelCustomerId = (await linkedCustomers(db, [channelOf(place)])).get(channelOf(place));
  const person: Person = {
    id: sender,
    name: app.name,
    role: "guest",
    customerId: null,
    ...(channelCustomerId !== undefined && { channelCustomerId }),
  };
  return { person, audience: await identity.audienceOf(failClosed(adapter), place) };
}

/** A workflow can answer no question and press no button, and in a flood nobody is answered. So these go straight to a ticket. */
async function file(options: FormOptions, attempt: TurnAttempt, app: SendingApp): Promise<void> {
  const { db, identity, outbox, board, requests, skim, wording } = options;
  const { turn, adapter } = attempt;
  const { sender, place } = turn;
  const { id: turnId, conversationId } = turn.ref;
  const { person, audience } = app.isForm
    ? await askerOf(options, attempt, app)
    : await identity.identifyInOutage(adapter, sender, place);
  const actor: Actor = { person, origin: "chat", chat: { conversationId, place, audience }, turnId };
  const content = await withNames(adapter, turn.content);
  await recordAudience(db, turn.ref, { person, audience });
  await keepFiles(db, adapter, { turnId, conversationId, content });
  const { text, isUrgent } = app.isForm ? formAnswers(content) : { text: content.text, isUrgent: false };
  const understood = skim({ ...content, text }, NO_CONTEXT);
  const reading = readingOf({ ...understood, isUrgent: isUrgent || understood.isUrgent });
  const words = requestText(content) || `(A ${app.isForm ? "form" : "message"} with no words.)`;

  await attempt.commit(async (tx) => {
    const addTo = await lockOwnTicket(tx, person, conversationId);
    const { ticket } = await putOnTicket(tx, requests, actor, { ...reading, words, addTo });
    await board.passFilesOn(tx, [ticket], conversationId, turnId);
    const report = { ...EMPTY_REPORT, intents: reading.intents, tickets: [ticket.id] };
    if (app.isFlood) return { ...(await endInFlood(tx, options, sender, app)), report };
    const body = [say(wording("ticket_opened", { ticket: ticket.id, priority: reading.priority }))];
    const replyId = await outbox.post(tx, { kind: "reply", conversationId, to: inPlace(place), body });
    return { status: "answered", report: { ...report, replyId } };
  });
}

/** Takes the forms of listed workflows and what floods in through an app, and leaves every other message to `others`. */
export function withForms(others: TurnHandler, options: FormOptions): TurnHandler {
  return {
    handle(attempt) {
      const { app } = attempt.turn.lastContent;
      return app?.isForm || app?.isFlood ? file(options, attempt, app) : others.handle(attempt);
    },
    setAside: (attempt) => others.setAside(attempt),
  };
}
