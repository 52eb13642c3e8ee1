import type { Handoffs } from "../desk/handoffs.ts";
import { doubting, type Identity } from "../desk/identity.ts";
import { type Adapter, type Adapters, PlatformUnavailable } from "../domain/adapter.ts";
import { type Caller, isStaff } from "../domain/people.ts";
import { say } from "../domain/reply.ts";
import { errorText } from "../domain/text.ts";
import type { Agent } from "../domain/turn.ts";
import type { Log } from "../infra/log.ts";
import { pruneCheckpoints } from "../infra/postgres/checkpoints.ts";
import { type Database, type Sql, transaction } from "../infra/postgres/database.ts";
import { holdFence } from "../infra/postgres/fence.ts";
import type { Wake } from "../infra/queue.ts";
import { backoffMs } from "../infra/time.ts";
import { Lease } from "./lease.ts";
import { queueTurnPosts } from "./turn-posts.ts";
import {
  beginTurn,
  type Conversation,
  carriedFocus,
  carryFocus,
  endTurn,
  recordFailure,
  type Turn,
  takeConversation,
} from "./turns.ts";
import { whileTyping } from "./typing.ts";

/** A turn is set aside after this many errors, or this many starts: a crash leaves no error. */
const MAX_FAILURES = 3;
const MAX_ATTEMPTS = 12;
/** After these, a platform that will not say who someone is no longer holds up the answer. */
const ATTEMPTS_TO_IDENTIFY = 4;

const SET_ASIDE = "Something went wrong on my side, and I couldn't handle your message.";

export interface TurnRunnerParts {
  db: Database;
  adapters: Adapters;
  identity: Identity;
  handoffs: Handoffs;
  agent: Agent;
  wake: Wake;
  log: Log;
  leaseMs: number;
}

/** Answers a conversation's waiting messages in order, as its only writer. */
export class TurnRunner {
  private readonly parts: TurnRunnerParts;
  private stopping = false;

  constructor(parts: TurnRunnerParts) {
    this.parts = parts;
  }

  /** Lets the turns in hand finish, and starts no more. */
  stop(): void {
    this.stopping = true;
  }

  async drain(conversationId: string): Promise<void> {
    const { db, adapters, agent, leaseMs } = this.parts;
    const conversation = await takeConversation(db, conversationId, [...adapters.keys()], leaseMs);
    const adapter = conversation && adapters.get(conversation.platform);
    if (!conversation || !adapter) return;

    const lease = new Lease(db, "conversations", conversation, leaseMs);
    let pauseMs = 0;
    try {
      while (!this.stopping && pauseMs === 0) {
        const turn = await beginTurn(db, conversation, (content) => agent.isLeadIn(content));
        if (!turn) break;
        pauseMs = await this.attempt(adapter, conversation, turn);
      }
    } finally {
      await lease.release(pauseMs);
    }
  }

  /** Returns how long to pause before the next attempt; 0 when the turn is over. */
  private async attempt(adapter: Adapter, conversation: Conversation, turn: Turn): Promise<number> {
    const { db, identity, log } = this.parts;
    const givingUp = turn.failures >= MAX_FAILURES || turn.attempts > MAX_ATTEMPTS;
    try {
      const patient = turn.attempts <= ATTEMPTS_TO_IDENTIFY && !givingUp;
      const identifying = identity.identify(patient ? adapter : doubting(adapter), turn.sender, turn.place);
      if (givingUp) await this.setAside(turn, await identifying.catch(() => stranger(turn)));
      else await this.answer(adapter, conversation, turn, await identifying);
      return 0;
    } catch (error) {
      const ours = await recordFailure(
        db,
        turn.ref,
        errorText(error),
        !(error instanceof PlatformUnavailable),
      );
      log.warn(
        { turn: turn.ref.id, error: errorText(error) },
        ours ? "A turn failed" : "A turn was taken over",
      );
      return backoffMs(turn.attempts);
    }
  }

  private async answer(
    adapter: Adapter,
    conversation: Conversation,
    turn: Turn,
    caller: Caller,
  ): Promise<void> {
    const { db, agent, handoffs, log } = this.parts;
    const { person, audience } = caller;
    if (
      isStaff(person) &&
      !turn.addressedToBot &&
      person.id !== conversation.startedBy &&
      audience.kind !== "staff"
    ) {
      return this.commit(turn, async (sql) => {
        await endTurn(sql, turn.ref, { status: "silent", reason: "staff talking to the asker" });
        return [];
      });
    }

    const focus = audience.kind === "private" ? await carriedFocus(db, person.id) : null;
    const result = await whileTyping(adapter, turn.place, () =>
      agent.run({
        turn: turn.ref,
        isRetry: turn.attempts > 1,
        caller,
        content: turn.content,
        checkpointId: conversation.checkpointId,
        carriedFocus: focus,
      }),
    );
    const { intents, openedTickets: tickets, sources, trace, checkpointId } = result;

    await this.commit(turn, async (sql) => {
      const { postIds, ...posted } = await queueTurnPosts(sql, handoffs, turn, caller, result);
      const report = { intents, tickets, sources, trace, ...posted };
      await endTurn(sql, turn.ref, { status: "answered", report, checkpointId });
      await pruneCheckpoints(sql, conversation.id, checkpointId);
      if (result.focus && result.privateReply.length > 0) await carryFocus(sql, person.id, result.focus);
      return postIds;
    });
    conversation.checkpointId = checkpointId;
    log.info({ turn: turn.ref.id, intents, tickets }, "Answered");
  }

  private async setAside(turn: Turn, caller: Caller): Promise<void> {
    const { agent, handoffs, log } = this.parts;
    const receipts = await agent.receiptsOf(turn.ref);
    const { customerId } = caller.person;
    await this.commit(turn, async (sql) => {
      const { postIds, ...posted } = await queueTurnPosts(sql, handoffs, turn, caller, {
        reply: [say(SET_ASIDE), ...receipts],
        privateReply: [],
        receipts,
        handoff: {
          reason: "failure",
          request: turn.content.text,
          priority: "medium",
          ticketId: null,
          customerId,
        },
      });
      const report = { intents: [], tickets: [], sources: [], trace: [], ...posted };
      await endTurn(sql, turn.ref, { status: "failed", reason: "set aside after repeated failures", report });
      return postIds;
    });
    log.error({ turn: turn.ref.id }, "A message kept failing and was set aside");
  }

  /** `work` returns the ids of the posts that it queued. */
  private async commit(turn: Turn, work: (sql: Sql) => Promise<string[]>): Promise<void> {
    const postIds = await transaction(this.parts.db, async (sql) => {
      await holdFence(sql, turn.ref);
      return work(sql);
    });
    // Only after the commit: a job added inside it could run before its row exists.
    await Promise.all(postIds.map((id) => this.parts.wake("post", id)));
  }
}

function stranger({ sender }: Turn): Caller {
  return {
    person: { id: sender, name: sender, role: "guest", customerId: null },
    audience: { kind: "open" },
  };
}
