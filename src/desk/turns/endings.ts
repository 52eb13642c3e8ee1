import type { ActType, Understanding } from "../../domain/acts.ts";
import { requestOfApproval } from "../../domain/approvals.ts";
import type { Intent } from "../../domain/intent.ts";
import type { StoredFile } from "../../domain/message.ts";
import type { Outcome } from "../../domain/outcome.ts";
import { filedUnder, isStaff } from "../../domain/people.ts";
import { say } from "../../domain/reply.ts";
import type { Agent, TurnInput, TurnMessage, TurnResult } from "../../domain/turn.ts";
import { SituationChanged } from "../../domain/turn.ts";
import type { Log } from "../../infra/log.ts";
import type { Database, Sql, Transaction, TransactionStep } from "../../infra/postgres/database.ts";
import { endTakeover, takenOverAt } from "../../messaging/conversations.ts";
import type { TurnAttempt } from "../../messaging/turns/runner.ts";
import type { TurnEnding } from "../../messaging/turns/store.ts";
import { EMPTY_REPORT } from "../../messaging/turns/store.ts";
import { whileTyping } from "../../messaging/turns/typing.ts";
import { approvalUnder } from "../../pending/approval-look-ups.ts";
import type { Autonomy } from "../../pending/autonomy/autonomy.ts";
import { noteUnhelpful } from "../../pending/autonomy/complaints.ts";
import { cancelChanges, wordsConfirmedIn } from "../../pending/confirmations.ts";
import { deferRequest } from "../../people/verification.ts";
import { changesInTurn } from "../../tickets/history.ts";
import { resolutionsIn } from "../../tickets/participants.ts";
import { lockOpenTicket, openTicketsIn } from "../../tickets/store.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import type { KnownAnswer } from "../features.ts";
import { recordHelpOutcome } from "../help-gaps.ts";
import { keepInMemory } from "../memory/keeping.ts";
import type { Takeovers } from "../takeovers.ts";
import type { Watcher } from "../watching/watcher.ts";
import { carriedFocus, carryFocus } from "./carried-focus.ts";
import type { GivenRating, Silence } from "./decision.ts";
import { needsDraft, saysUnhelpful } from "./holding.ts";
import type { TurnPosts } from "./posts.ts";
import { receiptOnly } from "./posts.ts";
import type { Assessment, Presence } from "./situation.ts";
import { presenceOf } from "./situation.ts";
import type { StreamRules } from "./stream-rules.ts";
import type { TicketsHere } from "./tickets-here.ts";
import { hearersOf, relateToTickets } from "./tickets-here.ts";
import type { TurnTickets } from "./to-tickets.ts";

export interface EndingOptions {
  db: Database;
  agent: Agent;
  tickets: TurnTickets;
  posts: TurnPosts;
  streams: StreamRules;
  takeovers: Takeovers;
  watcher: Watcher;
  autonomy: Autonomy;
  log: Log;
}

/** Who has the conversation now. In a commit the tickets are locked, so a claim comes wholly before it or wholly after it. */
async function presenceNow(
  sql: Sql,
  { conversationId, caller }: TurnMessage,
  { acts }: Understanding,
  open: TicketState[],
): Promise<{ here: TicketsHere; presence: Presence }> {
  const here = relateToTickets(open, acts, caller.person);
  const takenAt = await takenOverAt(sql, conversationId);
  const resolutions = takenAt ? await resolutionsIn(sql, conversationId) : { count: 0, lastEndedAt: null };
  return { here, presence: presenceOf(here, takenAt, resolutions) };
}

function isWithPerson({ isForOwner, isTakenOver }: Presence): boolean {
  return isForOwner || isTakenOver;
}

function hasPassedToPerson({ situation }: Assessment, now: Presence): boolean {
  return isWithPerson(now) && !isWithPerson(situation);
}

/** The ways in which a turn ends. Each is one commit, with all that it changes and says. */
export class TurnEndings {
  private readonly options: EndingOptions;

  constructor(options: EndingOptions) {
    this.options = options;
  }

  command(
    attempt: TurnAttempt,
    message: TurnMessage,
    step: TransactionStep<Outcome>,
    acts: ActType[] = [],
  ): Promise<void> {
    const { tickets, posts } = this.options;
    return attempt.commit(async (tx) => {
      const { text, quiet, more = [], warnings = [] } = await step(tx);
      const lines = quiet ? [] : await tickets.replyLines(tx, await changesInTurn(tx, message.turnId));
      // A reply's writer is told whom it reached, in place of that it is on its way.
      const said = quiet || lines.length > 0 ? [] : [say(text)];
      // What it lists is no receipt, and is withheld if the readers change.
      const output = { ...receiptOnly(said, [...warnings, ...lines]), reply: [...said, ...more] };
      const posted = await posts.queue(tx, message, output);
      return { status: "answered", report: { ...EMPTY_REPORT, ...posted, acts } };
    });
  }

  async silence(
    attempt: TurnAttempt,
    message: TurnMessage,
    assessment: Assessment,
    { does, because }: Silence,
  ): Promise<void> {
    const { agent, tickets, takeovers, watcher } = this.options;
    const { turn, adapter } = attempt;
    const { caller, content } = message;
    const wanted =
      does === "escalate"
        ? await agent.openTicket(turn.ref, caller, content, assessment.understanding)
        : null;
    const handoff = wanted && (await tickets.withTicket(turn.ref, message, wanted));
    await attempt.commit(async (tx) => {
      if (agent.refuses(turn.lastContent))
        await cancelChanges(tx, turn.ref, caller.person.id, caller.audience.kind === "private");
      if (does === "take_over") await takeovers.takeOver(tx, caller.person, message, turn);
      else {
        if (handoff)
          await tickets.finish(tx, message, (await tickets.lock(tx, message, true)).changes, handoff);
        const isOnTicket = handoff !== null || (await this.passOnInSilence(tx, message, assessment, does));
        if (assessment.situation.isWatched)
          await watcher.afterSilence(tx, message, assessment.understanding, {
            isOnTicket,
            isFragment: turn.isFragment,
          });
      }
      return { status: "silent", reason: because };
    });
    if (does === "react") await adapter.react?.(turn.messageKey).catch(() => {});
  }

  reopen(
    attempt: TurnAttempt,
    message: TurnMessage,
    { understanding }: Assessment,
    ticketId: number,
  ): Promise<void> {
    const reopen = async (tx: Transaction): Promise<Outcome> => ({
      text: await this.options.tickets.reopen(tx, message, understanding, ticketId),
    });
    return this.command(attempt, message, reopen, ["not_solved"]);
  }

  /** The reply to the request's first words stands for all of them. */
  async continueRequest(
    attempt: TurnAttempt,
    message: TurnMessage,
    { understanding }: Assessment,
    ticketId: number,
  ): Promise<void> {
    await attempt.commit(async (tx) => {
      await this.options.tickets.continueRequest(tx, message, understanding, ticketId);
      return { status: "silent", reason: "part of the request before it" };
    });
    if (!attempt.turn.isOverheard) await attempt.adapter.react?.(attempt.turn.messageKey).catch(() => {});
  }

  rate(attempt: TurnAttempt, message: TurnMessage, given: GivenRating): Promise<void> {
    const rate = async (tx: Transaction): Promise<Outcome> => ({
      text: await this.options.tickets.rate(tx, message, given),
    });
    return this.command(attempt, message, rate, ["rate"]);
  }

  askOwner(
    attempt: TurnAttempt,
    message: TurnMessage,
    { understanding }: Assessment,
    { ticketId, asDraft }: { ticketId: number; asDraft: boolean },
  ): Promise<void> {
    const { tickets, posts } = this.options;
    const { voice } = message;
    return attempt.commit(async (tx) => {
      const ticket = await lockOpenTicket(tx, ticketId);
      await tickets.passOn(tx, message, understanding, [{ ticket, expectsAnswer: true }]);
      const line = await tickets.whetherSeen(
        tx,
        ticket,
        voice.wording("passed_to_owner", { ticket: ticket.id }),
        voice,
      );
      const posted = await posts.queue(tx, message, receiptOnly([], [line]), { asDraft });
      return { status: "answered", report: { ...EMPTY_REPORT, ...posted } };
    });
  }

  /** The graph does not run, so nothing is tried and nobody is called. */
  knownProblem(
    attempt: TurnAttempt,
    message: TurnMessage,
    { situation, understanding }: Assessment,
    step: TransactionStep<KnownAnswer>,
  ): Promise<void> {
    const { tickets, posts, watcher } = this.options;
    return attempt.commit(async (tx) => {
      const { ticket, reply, deliveryRef } = await step(tx);
      await tickets.passFilesOn(tx, message, [ticket]);
      const output = { ...receiptOnly(reply), ...(deliveryRef && { deliveryRef }) };
      const posted = await posts.queue(tx, message, output, { asDraft: situation.mode === "draft" });
      if (situation.isWatched)
        await watcher.afterSilence(tx, message, understanding, { isOnTicket: true, isFragment: false });
      const intents: Intent[] = ["report_problem"];
      const acts: ActType[] = ["report"];
      return {
        status: "answered",
        report: { ...EMPTY_REPORT, ...posted, intents, acts, tickets: [ticket.id] },
      };
    });
  }

  async answer(
    attempt: TurnAttempt,
    message: TurnMessage,
    assessment: Assessment,
    { files, asDraft }: { files: StoredFile[]; asDraft: boolean },
  ): Promise<void> {
    const { db, agent, tickets, streams } = this.options;
    const { turn, conversation, adapter, mayUseModel } = attempt;
    const { caller, content } = message;
    const input: TurnInput = {
      turn: turn.ref,
      isRetry: turn.attempts > 1,
      mayUseModel,
      caller,
      content,
      voice: message.voice,
      desk: assessment.desk,
      files,
      historyEpoch: assessment.historyEpoch,
      checkpointId: conversation.checkpointId,
      carriedFocus: caller.audience.kind === "private" ? await carriedFocus(db, caller.person.id) : null,
    };
    const isOvertaken = async (): Promise<boolean> => {
      const open = await openTicketsIn(db, message.conversationId);
      const { presence } = await presenceNow(db, message, assessment.understanding, open);
      return hasPassedToPerson(assessment, presence);
    };
    const runInView = (): Promise<TurnResult> =>
      streams.during(attempt, message, isOvertaken, (showWords) => agent.run({ ...input, showWords }));
    const result = await (asDraft ? agent.run(input) : whileTyping(adapter, turn, runInView));
    const handoff = result.handoff && (await tickets.withTicket(turn.ref, message, result.handoff));
    await attempt.commit((tx) => this.commitAnswer(tx, message, assessment, { ...result, handoff }, asDraft));
  }

  /** For a message that keeps failing. A person gets it. */
  async failure(attempt: TurnAttempt, message: TurnMessage): Promise<void> {
    const { db, agent, tickets, posts, log } = this.options;
    const { voice, content, caller } = message;
    const key = content.press?.action === "resume" ? content.press.id : null;
    const approval = key ? await approvalUnder(db, caller.person.id, key) : null;
    const { ref } = attempt.turn;
    const agreed = approval?.words ?? (await wordsConfirmedIn(db, caller.person.id, message.turnId));
    const receipts = await agent.receiptsOf(ref, voice);
    const handoff = await tickets.withTicket(ref, message, {
      reason: "failure",
      request: approval ? requestOfApproval(approval.id) : content.text,
      ...(agreed && (approval || !isStaff(caller.person)) && { tried: `They said yes to: ${agreed}` }),
      priority: "medium",
      ticketId: null,
      customerId: filedUnder(caller.person),
    });
    await attempt.commit(async (tx) => {
      // Where tickets cannot be written, none is touched, so that the alert still goes.
      const changes = handoff.ticketId === null ? [] : (await tickets.lock(tx, message, true)).changes;
      const { lines, escalation } = await tickets.finish(tx, message, changes, handoff);
      const output = {
        ...receiptOnly(receipts, lines),
        reply: [say(voice.wording("set_aside")), ...receipts],
        approvalEnding:
          key && approval?.awaitsProcedure
            ? { key, outcome: "I kept failing on it. Check whether it was done." }
            : null,
      };
      const report = { ...EMPTY_REPORT, ...(await posts.queue(tx, message, output)), escalation };
      return { status: "failed", reason: "set aside after repeated failures", report };
    });
    log.error({ turn: ref.id }, "A message kept failing and was set aside");
  }

  /** False when no ticket has heard it. */
  private async passOnInSilence(
    tx: Transaction,
    message: TurnMessage,
    { understanding }: Assessment,
    does: Silence["does"],
  ): Promise<boolean> {
    const { tickets } = this.options;
    const { open } = await tickets.lock(tx, message, false);
    const { here, presence } = await presenceNow(tx, message, understanding, open);
    if (does === "leave_to_staff" && !isWithPerson(presence))
      throw new SituationChanged("Its ticket was resolved or handed back meanwhile.");
    const hearers = hearersOf(here, message, understanding, false);
    await tickets.passOn(tx, message, understanding, hearers);
    return hearers.length > 0;
  }

  private async commitAnswer(
    tx: Transaction,
    message: TurnMessage,
    assessment: Assessment,
    result: TurnResult,
    asDraft: boolean,
  ): Promise<TurnEnding> {
    const { tickets, posts, watcher, autonomy } = this.options;
    const { turnId, conversationId, caller } = message;
    const { handoff, receipts, acts, steps, sources, trace, checkpointId } = result;
    const mayHaveWritten = handoff !== null || receipts.length > 0;
    const { changes, open, named } = await tickets.lock(tx, message, mayHaveWritten, steps);
    const { presence } = await presenceNow(tx, message, assessment.understanding, open);
    const wasOvertaken = hasPassedToPerson(assessment, presence);
    if (handoff && assessment.situation.isTakenOver) await endTakeover(tx, conversationId);

    const { lines, escalation } = await tickets.finish(tx, message, changes, handoff);
    for (const step of steps) lines.push(await tickets.take(tx, message, step));
    let isOnTicket = handoff !== null || changes.length > 0;
    if (!isOnTicket && steps.length === 0) {
      // The graph knows more than the desk did, such as the page that a follow-up is about.
      const understanding = { ...assessment.understanding, acts };
      const here = relateToTickets(open, acts, caller.person);
      const elsewhere = named.map((ticket) => ({ ticket, expectsAnswer: true }));
      const hearers = [...hearersOf(here, message, understanding, !wasOvertaken), ...elsewhere];
      await tickets.passOn(tx, message, understanding, hearers);
      isOnTicket = hearers.some(({ expectsAnswer }) => expectsAnswer);
    }
    const output = wasOvertaken
      ? {
          ...receiptOnly(receipts, lines),
          approvals: result.approvals,
          approvalEnding: result.approvalEnding,
        }
      : { ...result, lines };
    if (saysUnhelpful(result)) await noteUnhelpful(tx, autonomy, message);
    const isHeld = asDraft && !wasOvertaken && (await needsDraft(tx, autonomy, message, result.topics));
    const posted = await posts.queue(tx, message, output, { asDraft: isHeld });

    if (result.focus && output.privateReply.length > 0) await carryFocus(tx, caller.person.id, result.focus);
    if (!wasOvertaken) await keepInMemory(tx, message, result, posted.replyId);
    if (result.help) await recordHelpOutcome(tx, turnId, result.help, isStaff(caller.person));
    if (assessment.situation.isWatched && !wasOvertaken)
      await watcher.afterReply(tx, message, assessment.understanding, {
        ranProcedure: result.procedure !== null,
        isUnanswered: result.isUnanswered,
        isOnTicket,
        draftPostId: isHeld ? posted.replyId : null,
        question: result.help?.question,
      });
    if (result.needsLink) await deferRequest(tx, message);
    const fromStaff = isStaff(caller.person);
    const report = {
      intents: [...new Set(acts.filter(({ topic }) => topic !== "settled").map(({ intent }) => intent))],
      acts: acts.map(({ type }) => type),
      tickets: result.openedTickets,
      sources,
      trace,
      escalation,
      fromStaff,
      ...posted,
    };
    if (posted.replyId) return { status: "answered", checkpointId, report };
    return { status: "silent", reason: "a person took over", checkpointId, report };
  }
}
