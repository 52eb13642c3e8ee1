import { tierOf } from "../../customers/store.ts";
import type { Understanding } from "../../domain/acts.ts";
import { requestText } from "../../domain/message.ts";
import { filedUnder } from "../../domain/people.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import type { Transaction } from "../../infra/postgres/database.ts";
import type { Before } from "../../messaging/conversations.ts";
import { lockConversation, neighboursOf } from "../../messaging/conversations.ts";
import { statesOf } from "../../messaging/outbox/card-posts.ts";
import type { TimerKind } from "../../messaging/timers.ts";
import { setTimer } from "../../messaging/timers.ts";
import type { ClockRules } from "../../tickets/clocks.ts";
import { timingOf } from "../../tickets/clocks.ts";
import { addBusinessTime } from "../../tickets/hours.ts";
import type { RequestCommands } from "../../tickets/requests.ts";
import type { CardBoard } from "../cards/board.ts";
import { placeState } from "../channels.ts";
import { lockOwnTicket, putOnTicket } from "../filing.ts";
import { STAFF_TALKING } from "../turns/decision.ts";
import { isPressing, isRequest, isSolved, movesOnFrom, readingOf, settledBy } from "./rules.ts";
import type { Watch } from "./store.ts";
import { endWatches, insertWatch, readWatch, watchesOf } from "./store.ts";

export const WATCH_TIMER = "unanswered";

/** What the bot answers is read as part of a conversation with it, whoever wrote last. */
const AFTER_THE_BOT: Before = { isToWriter: false, text: "" };

export interface WatcherOptions {
  requests: RequestCommands;
  board: CardBoard;
  rules: ClockRules;
  /** In business time. Null turns the watch off. */
  afterMs: number | null;
}

export interface BotSilence {
  /** A ticket has heard the message. */
  isOnTicket: boolean;
  isFragment: boolean;
}

/** How the bot's turn has left a message. */
export interface BotReply {
  ranProcedure: boolean;
  /** It said that it could not help. */
  isUnanswered: boolean;
  /** The message, or one before it, is on a ticket now. */
  isOnTicket: boolean;
  draftPostId: string | null;
  /** The question, where the message is only a press. */
  question: string | undefined;
}

/** Keeps an eye on what customers write and the bot does not answer, and makes a ticket of it if nobody else does. */
export class Watcher {
  private readonly options: WatcherOptions;

  constructor(options: WatcherOptions) {
    this.options = options;
  }

  get isOn(): boolean {
    return this.options.afterMs !== null;
  }

  /** For a message that the bot has said nothing to. */
  async afterSilence(
    tx: Transaction,
    message: TurnMessage,
    understanding: Understanding,
    { isOnTicket, isFragment }: BotSilence,
  ): Promise<void> {
    const earlier = await watchesOf(tx, message.conversationId, message.caller.person);
    if (isOnTicket) return this.hasten(tx, earlier);
    const { before, reasonsSince } = await neighboursOf(tx, message);
    // Thanks alone settle nothing: they may be manners, or for a colleague who has only joined in.
    const isSettled = isSolved(understanding);
    const isSatisfied = understanding.kind === "thanks";
    await endWatches(
      tx,
      isSettled
        ? settledBy(understanding.request, earlier)
        : earlier.filter(({ hadReply }) => hadReply && isSatisfied),
    );

    const addsToEarlier = isFragment && earlier.length > 0 && !isSatisfied;
    // A takeover does not wait for the turn, so the answer may have come already.
    const isAnswered = reasonsSince.includes(STAFF_TALKING);
    if (isAnswered || !(addsToEarlier || isRequest(understanding, before))) return;
    await this.watch(tx, message, understanding, {
      words: requestText(message.content),
      // It stands or falls with the words that it goes on from.
      hadReply: addsToEarlier && earlier.every(({ hadReply }) => hadReply),
      draftPostId: null,
    });
  }

  async afterReply(
    tx: Transaction,
    message: TurnMessage,
    understanding: Understanding,
    reply: BotReply,
  ): Promise<void> {
    const { isOnTicket, question } = reply;
    const earlier = await watchesOf(tx, message.conversationId, message.caller.person);
    if (isOnTicket) return this.hasten(tx, earlier);
    // A help page is no answer to what is urgent, or may be an outage.
    const isUnanswered =
      reply.isUnanswered ||
      (understanding.isUrgent && !reply.ranProcedure) ||
      understanding.mayMean?.topic === "outage";
    const isLetGo = ({ hadReply, words }: Watch): boolean =>
      hadReply && !isUnanswered && movesOnFrom(words, message.content, understanding);
    await endWatches(
      tx,
      isSolved(understanding) ? settledBy(understanding.request, earlier) : earlier.filter(isLetGo),
    );

    const words = message.content.press ? question : requestText(message.content);
    if (!words || !(isUnanswered || reply.draftPostId) || !isRequest(understanding, AFTER_THE_BOT)) return;
    await this.watch(tx, message, understanding, {
      words,
      hadReply: isUnanswered,
      draftPostId: isUnanswered ? null : reply.draftPostId,
    });
  }

  readonly timer: TimerKind = {
    async lock(tx, { subject }) {
      const watch = await readWatch(tx, subject);
      if (watch) await lockConversation(tx, watch.conversationId);
    },
    fire: async (tx, { subject }) => {
      const watch = await readWatch(tx, subject);
      if (watch) await this.giveUpWaiting(tx, watch);
    },
  };

  private async watch(
    tx: Transaction,
    { caller, conversationId, place, content, turnId }: TurnMessage,
    understanding: Understanding,
    left: Pick<Watch, "words" | "hadReply" | "draftPostId">,
  ): Promise<void> {
    const { rules, afterMs } = this.options;
    const { person, audience } = caller;
    const reading = readingOf(understanding);
    const actor = { person, origin: "chat" as const, chat: { conversationId, place, audience } };
    const id = await insertWatch(tx, {
      ...left,
      conversationId,
      turnId,
      actor,
      reading,
      mentions: content.mentions ?? [],
    });
    const { hours, now } = timingOf(
      rules,
      { ...reading, tier: await tierOf(tx, filedUnder(person)) },
      new Date(),
    );
    const dueAt = isPressing(understanding) ? now : addBusinessTime(hours, now, afterMs ?? 0);
    await setTimer(tx, { kind: WATCH_TIMER, subject: id }, dueAt);
  }

  /** Their writer has a ticket here now, and what they said before belongs on it. */
  private async hasten(tx: Transaction, [oldest]: Watch[]): Promise<void> {
    if (oldest) await setTimer(tx, { kind: WATCH_TIMER, subject: oldest.id }, new Date());
  }

  /** All that one person has left unanswered in a conversation is one request. */
  private async giveUpWaiting(tx: Transaction, due: Watch): Promise<void> {
    const { person, chat } = due.actor;
    const all = await watchesOf(tx, chat.conversationId, person);
    const drafts = await statesOf(
      tx,
      all.flatMap(({ draftPostId }) => draftPostId ?? []),
    );
    const sent = drafts.filter(({ status }) => status === "sent" || status === "pending").map(({ id }) => id);
    const unanswered = all.filter(({ draftPostId }) => !sent.includes(draftPostId ?? ""));
    if (!unanswered.some(({ id }) => id === due.id)) return endWatches(tx, [due]);
    await endWatches(tx, all);
    const { mode } = await placeState(tx, chat.place);
    if (mode !== "off") await this.file(tx, due.actor, unanswered);
  }

  private async file(tx: Transaction, actor: Watch["actor"], watches: Watch[]): Promise<void> {
    const { requests, board } = this.options;
    const { person, chat } = actor;
    const readings = watches.map(({ reading }) => reading);
    const main = readings.find(({ reason }) => reason) ?? readings.find(({ topic }) => topic) ?? readings[0];
    const { topic = null, priority = "medium", reason = null, intents = [] } = main ?? {};
    const said = [...new Set(watches.map(({ words }) => words))];

    const own = await lockOwnTicket(tx, person, chat.conversationId);
    const words = said.filter((one) => !own?.issue.includes(one)).join("\n");
    if (!words) return;
    const filing = { words, topic, priority, reason, intents, wasUnanswered: true, addTo: own };
    const { ticket } = await putOnTicket(tx, requests, actor, filing);
    await board.passFilesOn(tx, [ticket], chat.conversationId, null);
  }
}
