import type { Adapter } from "../domain/adapter.ts";
import { address, type Caller, filedUnder, isStaff } from "../domain/people.ts";
import { say } from "../domain/reply.ts";
import type { Agent, Handoff, TurnInput } from "../domain/turn.ts";
import { keepFiles } from "../messaging/files.ts";
import type { TurnAttempt, TurnHandler } from "../messaging/turns/runner.ts";
import {
  type Conversation,
  EMPTY_REPORT,
  engagementIn,
  type Turn,
  type TurnEnding,
} from "../messaging/turns/store.ts";
import { whileTyping } from "../messaging/turns/typing.ts";
import { cancelChanges } from "../pending/confirmations.ts";
import { deferRequest, verificationStep } from "../people/verification.ts";
import type { Gateway } from "../tools/gateway.ts";
import { carriedFocus, carryFocus } from "./carried-focus.ts";
import { type ChannelState, channelState } from "./channels.ts";
import type { Desk, DeskStep, Transact, Visit, Work } from "./desk.ts";
import { deskStepFor } from "./dispatch.ts";
import { handOff } from "./escalations/raising.ts";
import { lockForTurn } from "./escalations/store.ts";
import { recordHelpOutcome } from "./help-gaps.ts";
import { endTakeover, type Ownership, ownershipOf, takeOver } from "./ownership.ts";
import { type Stance, stanceIn } from "./quiet.ts";
import { forwardToCard, NOTHING_SAID, queueTurnPosts } from "./turn-posts.ts";
import { workOn } from "./work.ts";

export interface HandlerParts {
  desk: Desk;
  agent: Agent;
  gateway: Gateway;
  transact: Transact;
}

/** One attempt at one turn. It ends in one commit: as the desk's business, a silence, an answer or a failure. */
class Handling {
  private readonly parts: HandlerParts;
  private readonly adapter: Adapter;
  private readonly conversation: Conversation;
  private readonly turn: Turn;
  private readonly visit: Visit;
  private readonly attempt: TurnAttempt;

  constructor(parts: HandlerParts, attempt: TurnAttempt, caller: Caller) {
    const { adapter, conversation, turn } = attempt;
    this.attempt = attempt;
    this.parts = parts;
    this.adapter = adapter;
    this.conversation = conversation;
    this.turn = turn;
    this.visit = {
      turnId: turn.ref.id,
      conversationId: conversation.id,
      caller,
      place: turn.place,
      content: turn.content,
    };
  }

  async handle(): Promise<void> {
    const { desk, gateway } = this.parts;
    const files = await keepFiles(desk.db, this.adapter, this.visit);
    const step = await deskStepFor(desk, gateway, this.visit, this.turn.addressee === "bot");
    if (step) return this.runDeskStep(step);

    const { caller, place } = this.visit;
    const [ownership, channel, focus] = await Promise.all([
      ownershipOf(desk.db, this.conversation.id),
      channelState(desk.db, address(place.platform, place.channel)),
      caller.audience.kind === "private" ? carriedFocus(desk.db, caller.person.id) : null,
    ]);
    const stance = await this.stance(ownership, channel);
    if ("because" in stance) return this.keepQuiet(stance);
    const verifying = await verificationStep(desk, this.visit);
    if (verifying) return this.runDeskStep(verifying);
    return this.answer(
      ownership,
      { files, carriedFocus: focus },
      stance.does === "draft" && desk.roster.triage !== null,
    );
  }

  async setAside(): Promise<void> {
    const { desk, agent } = this.parts;
    const receipts = await agent.receiptsOf(this.turn.ref);
    const { caller, content } = this.visit;
    const handoff: Handoff = {
      reason: "failure",
      request: content.text,
      priority: "medium",
      ticketId: null,
      customerId: filedUnder(caller.person),
    };
    await this.commit(async (work) => {
      const reply = [say(desk.wording("set_aside")), ...receipts];
      const posted = await queueTurnPosts(desk, work, this.visit, {
        ...NOTHING_SAID,
        reply,
        receipts,
        handoff,
      });
      return {
        status: "failed",
        reason: "set aside after repeated failures",
        report: { ...EMPTY_REPORT, ...posted },
      };
    });
    desk.log.error({ turn: this.turn.ref.id }, "A message kept failing and was set aside");
  }

  private async stance(ownership: Ownership, channel: ChannelState): Promise<Stance> {
    const { desk, agent } = this.parts;
    const { addressee, content, lastContent, sender } = this.turn;
    const fromStaff = isStaff(this.visit.caller.person);
    const isAddressed = addressee === "bot";
    const engagement = isAddressed
      ? { isEngaged: true, othersAsked: true }
      : await engagementIn(desk.db, this.conversation.id, sender);
    // Staff are with an asker in a thread that one began, and in their own thread where the bot was never called.
    const { startedBy } = this.conversation;
    const isWithAsker =
      fromStaff &&
      !isAddressed &&
      (startedBy === sender
        ? !engagement.isEngaged && !engagement.othersAsked
        : !(await desk.identity.staffMember(this.adapter, startedBy)));
    const { isEngaged } = engagement;
    return stanceIn({
      ...channel,
      ...ownership,
      addressee,
      kind: agent.read(lastContent).kind,
      isPress: content.press !== undefined,
      fromStaff,
      isEngaged,
      isWithAsker,
    });
  }

  private runDeskStep(step: DeskStep): Promise<void> {
    return this.commit(async (work) => {
      const { text, quiet } = await step(work);
      const reply = quiet ? [] : [say(text)];
      const posted = await queueTurnPosts(this.parts.desk, work, this.visit, {
        ...NOTHING_SAID,
        reply,
        receipts: reply,
      });
      return { status: "answered", report: { ...EMPTY_REPORT, ...posted } };
    });
  }

  private async keepQuiet({ does, because }: Extract<Stance, { because: string }>): Promise<void> {
    const { desk, agent } = this.parts;
    const { visit } = this;
    const handoff = does === "escalate" ? await agent.file(this.turn.ref, visit.caller, visit.content) : null;
    const { person, audience } = visit.caller;
    await this.commit(async (work) => {
      if (agent.refuses(this.turn.lastContent))
        await cancelChanges(work.sql, this.turn.ref, person.id, audience.kind === "private");
      if (does === "take_over") await takeOver(desk, work, visit.conversationId, visit.place, person);
      else if (handoff) await handOff(desk, work, person, handoff, visit);
      else await forwardToCard(work, visit);
      return { status: "silent", reason: because };
    });
    if (does === "react") await this.adapter.react?.(this.turn.messageKey).catch(() => {});
  }

  private async answer(
    before: Ownership,
    given: Pick<TurnInput, "files" | "carriedFocus">,
    asDraft: boolean,
  ): Promise<void> {
    const { desk, agent } = this.parts;
    const { turn, visit, conversation, adapter } = this;
    const { person } = visit.caller;
    const input = {
      turn: turn.ref,
      isRetry: turn.attempts > 1,
      mayUseModel: this.attempt.mayUseModel,
      caller: visit.caller,
      content: turn.content,
      ...given,
      historyEpoch: before.historyEpoch,
      checkpointId: conversation.checkpointId,
    };
    const result = await (asDraft ? agent.run(input) : whileTyping(adapter, turn, () => agent.run(input)));
    const { intents, openedTickets: tickets, sources, trace, checkpointId } = result;

    await this.commit(async (work) => {
      const { sql } = work;
      // Locked first, so that a claim comes wholly before this commit or wholly after it.
      await lockForTurn(sql, conversation.id, result.handoff?.ticketId ?? null);
      const now = await ownershipOf(sql, conversation.id);
      const wasOvertaken = (now.isOwned && !before.isOwned) || now.historyEpoch > before.historyEpoch;
      const said = wasOvertaken ? { ...result, reply: result.receipts, privateReply: [], files: [] } : result;
      if (result.handoff && before.isOwned) await endTakeover(sql, conversation.id);
      if (now.isEscalated && !result.handoff) await forwardToCard(work, visit);
      const posted = await queueTurnPosts(desk, work, visit, said, { asDraft: asDraft && !wasOvertaken });

      if (result.focus && said.privateReply.length > 0) await carryFocus(sql, person.id, result.focus);
      if (result.help) await recordHelpOutcome(sql, turn.ref.id, result.help);
      if (result.needsLink) await deferRequest(sql, visit);
      const ending = posted.replyId
        ? { status: "answered" as const }
        : { status: "silent" as const, reason: "a person took over" };
      return {
        ...ending,
        checkpointId,
        report: { intents, tickets, sources, trace, fromStaff: isStaff(person), ...posted },
      };
    });
  }

  private commit(run: (work: Work) => Promise<TurnEnding>): Promise<void> {
    return this.attempt.commit((tx) => run(workOn(tx, this.parts.desk.outbox)));
  }
}

/** After these, a platform that will not say who someone is no longer holds up the answer. */
const ATTEMPTS_TO_IDENTIFY = 4;

export function turnHandler(parts: HandlerParts): TurnHandler {
  const { identity } = parts.desk;
  return {
    async handle(attempt) {
      const { adapter, turn } = attempt;
      const caller = await (turn.attempts <= ATTEMPTS_TO_IDENTIFY
        ? identity.identify(adapter, turn.sender, turn.place)
        : identity.identifyInOutage(adapter, turn.sender, turn.place));
      await new Handling(parts, attempt, caller).handle();
    },
    async setAside(attempt) {
      const { sender, place } = attempt.turn;
      const anonymous: Caller = {
        person: { id: sender, name: sender, role: "guest", customerId: null },
        audience: { kind: "open" },
      };
      const caller = await identity.identifyInOutage(attempt.adapter, sender, place).catch(() => anonymous);
      await new Handling(parts, attempt, caller).setAside();
    },
  };
}
