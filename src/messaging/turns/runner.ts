import type { Adapters } from "../../domain/adapter.ts";
import { type Adapter, PlatformUnavailable } from "../../domain/adapter.ts";
import { errorText } from "../../domain/text.ts";
import { SituationChanged } from "../../domain/turn.ts";
import type { Log } from "../../infra/log.ts";
import { metrics } from "../../infra/metrics.ts";
import { pruneCheckpoints } from "../../infra/postgres/checkpoints.ts";
import type { Database, Transaction } from "../../infra/postgres/database.ts";
import { transaction } from "../../infra/postgres/database.ts";
import { holdFence } from "../../infra/postgres/fence.ts";
import type { Wake } from "../../infra/queue.ts";
import { faultPoint } from "../../infra/steps.ts";
import { backoffMs } from "../../infra/time.ts";
import { inSpan } from "../../infra/tracing.ts";
import { Lease } from "../lease.ts";
import { beginTurn, jobNeeded, takeConversation } from "./begin.ts";
import { waitForEarlierReply } from "./earlier-reply.ts";
import { mayUseModel } from "./model-use.ts";
import { type Conversation, endTurn, recordFailure, type Turn, type TurnEnding } from "./store.ts";
import { TurnStream } from "./stream.ts";

/** A turn is set aside after this many errors, or this many starts: a crash leaves no error. */
const MAX_FAILURES = 3;
const MAX_ATTEMPTS = 12;

/** One attempt at one turn. */
export interface TurnAttempt {
  turn: Turn;
  conversation: Conversation;
  adapter: Adapter;
  /** False when this message, or one behind it, must not wait for a model. */
  mayUseModel: boolean;
  stream: TurnStream;
  /** Ends the turn, in one transaction with all that `run` does. It fails if the lease has been lost. */
  commit(run: (tx: Transaction) => Promise<TurnEnding>): Promise<void>;
}

/** What is done with a message. Each of these ends by committing the attempt. */
export interface TurnHandler {
  handle(attempt: TurnAttempt): Promise<void>;
  /** For a turn that has failed too often. */
  setAside(attempt: TurnAttempt): Promise<void>;
}

export interface RunnerOptions {
  db: Database;
  adapters: Adapters;
  handler: TurnHandler;
  wake: Wake;
  log: Log;
  /** How many turns may use the model at once before a press has to do without it. */
  modelTurnsAtOnce: number;
  leaseMs: number;
}

/** Takes a conversation's waiting messages in order, as its only writer, and tries each until it ends. */
export class TurnRunner {
  private readonly options: RunnerOptions;
  private stopping = false;
  private modelTurns = 0;

  constructor(options: RunnerOptions) {
    this.options = options;
  }

  /** Lets the running turns finish, and starts no more. */
  stop(): void {
    this.stopping = true;
  }

  /** Handles all that waits in a conversation. */
  drain(conversationId: string): Promise<void> {
    return this.run(conversationId, false);
  }

  /** For the quick workers: it goes only as far as the last quick message, and leaves the rest to the others. */
  drainQuick(conversationId: string): Promise<void> {
    return this.run(conversationId, true);
  }

  private async run(conversationId: string, isQuickWorker: boolean): Promise<void> {
    const { db, adapters, wake, leaseMs, modelTurnsAtOnce } = this.options;
    if (this.stopping) return;
    const conversation = await takeConversation(db, conversationId, [...adapters.keys()], leaseMs);
    const adapter = conversation && adapters.get(conversation.platform);
    if (!conversation || !adapter) return;

    const lease = new Lease(db, "conversations", conversation, leaseMs);
    let pauseMs = 0;
    try {
      while (!this.stopping && pauseMs === 0 && !conversation.isReleased) {
        const turn = await beginTurn(db, conversation, isQuickWorker);
        if (!turn) break;
        const withModel = mayUseModel(turn, !isQuickWorker || this.modelTurns < modelTurnsAtOnce);
        pauseMs = await inSpan("turn", turn.trace, () =>
          this.attempt(adapter, conversation, turn, withModel),
        );
      }
    } finally {
      await (conversation.isReleased ? lease.stopRenewing() : lease.release(pauseMs));
    }
    // A job from the other queue may have come while we held the lease, and gone away with nothing.
    const job = await jobNeeded(db, conversationId);
    if (job) await wake(job, conversationId);
  }

  /** Returns how long to pause before the next attempt; 0 when the turn is over. */
  private async attempt(
    adapter: Adapter,
    conversation: Conversation,
    turn: Turn,
    withModel: boolean,
  ): Promise<number> {
    const { db, handler, log } = this.options;
    const attempt: TurnAttempt = {
      turn,
      conversation,
      adapter,
      mayUseModel: withModel,
      stream: new TurnStream(db, adapter.streaming, turn, log),
      commit: (run) => this.commit(conversation, turn, run),
    };
    const isGivenUp = turn.failures >= MAX_FAILURES || turn.attempts > MAX_ATTEMPTS;
    const endTiming = metrics.turnSeconds.startTimer();
    if (withModel) this.modelTurns++;
    try {
      if (withModel) await waitForEarlierReply(db, conversation.id);
      await (isGivenUp ? handler.setAside(attempt) : handler.handle(attempt));
      return 0;
    } catch (error) {
      metrics.turns.inc({ outcome: "error" });
      const ours = await recordFailure(
        db,
        turn.ref,
        errorText(error),
        !(error instanceof PlatformUnavailable || error instanceof SituationChanged),
      );
      log.warn(
        { turn: turn.ref.id, error: errorText(error) },
        ours ? "A turn failed" : "A turn was taken over",
      );
      return backoffMs(turn.attempts);
    } finally {
      if (withModel) this.modelTurns--;
      endTiming();
    }
  }

  private async commit(
    conversation: Conversation,
    { ref }: Turn,
    run: (tx: Transaction) => Promise<TurnEnding>,
  ): Promise<void> {
    const { db, log } = this.options;
    const { status, reason, report, checkpointId, isReleased } = await transaction(db, async (tx) => {
      await holdFence(tx, ref);
      const ending = await run(tx);
      if (ending.checkpointId) await pruneCheckpoints(tx, conversation.id, ending.checkpointId);
      return { ...ending, ...(await endTurn(tx, ref, ending)) };
    });
    conversation.isReleased = isReleased;
    conversation.checkpointId = checkpointId ?? conversation.checkpointId;
    faultPoint("committed");
    metrics.turns.inc({ outcome: status });
    log.info(
      { turn: ref.id, status, reason, intents: report?.intents, tickets: report?.tickets },
      "Turn ended",
    );
  }
}
