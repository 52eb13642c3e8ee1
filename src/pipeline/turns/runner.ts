import { type Adapter, PlatformUnavailable } from "../../domain/adapter.ts";
import type { Caller } from "../../domain/people.ts";
import { errorText } from "../../domain/text.ts";
import { metrics } from "../../infra/metrics.ts";
import { backoffMs } from "../../infra/time.ts";
import { inSpan } from "../../infra/tracing.ts";
import { Lease } from "../lease.ts";
import { type HandlerParts, TurnHandler } from "./handler.ts";
import { beginTurn, type Conversation, recordFailure, type Turn, takeConversation } from "./store.ts";

/** A turn is set aside after this many errors, or this many starts: a crash leaves no error. */
const MAX_FAILURES = 3;
const MAX_ATTEMPTS = 12;
/** After these, a platform that will not say who someone is no longer holds up the answer. */
const ATTEMPTS_TO_IDENTIFY = 4;

function stranger({ sender }: Turn): Caller {
  return {
    person: { id: sender, name: sender, role: "guest", customerId: null },
    audience: { kind: "open" },
  };
}

/** Takes a conversation's waiting messages in order, as its only writer, and tries each until it ends. */
export class TurnRunner {
  private readonly parts: HandlerParts;
  private readonly leaseMs: number;
  private stopping = false;

  constructor(parts: HandlerParts, leaseMs: number) {
    this.parts = parts;
    this.leaseMs = leaseMs;
  }

  /** Lets the turns in hand finish, and starts no more. */
  stop(): void {
    this.stopping = true;
  }

  async drain(conversationId: string): Promise<void> {
    const { db, adapters } = this.parts.desk;
    const conversation = await takeConversation(db, conversationId, [...adapters.keys()], this.leaseMs);
    const adapter = conversation && adapters.get(conversation.platform);
    if (!conversation || !adapter) return;

    const lease = new Lease(db, "conversations", conversation, this.leaseMs);
    let pauseMs = 0;
    try {
      while (!this.stopping && pauseMs === 0 && !conversation.isReleased) {
        const turn = await beginTurn(db, conversation);
        if (!turn) break;
        const endTiming = metrics.turnSeconds.startTimer();
        pauseMs = await inSpan("turn", turn.trace, () => this.attempt(adapter, conversation, turn));
        endTiming();
      }
    } finally {
      await (conversation.isReleased ? lease.stopRenewing() : lease.release(pauseMs));
    }
  }

  /** Returns how long to pause before the next attempt; 0 when the turn is over. */
  private async attempt(adapter: Adapter, conversation: Conversation, turn: Turn): Promise<number> {
    const { db, identity, log } = this.parts.desk;
    const givingUp = turn.failures >= MAX_FAILURES || turn.attempts > MAX_ATTEMPTS;
    try {
      const patient = turn.attempts <= ATTEMPTS_TO_IDENTIFY && !givingUp;
      const identifying = patient
        ? identity.identify(adapter, turn.sender, turn.place)
        : identity.identifyInOutage(adapter, turn.sender, turn.place);
      const caller = await (givingUp ? identifying.catch(() => stranger(turn)) : identifying);
      const handler = new TurnHandler(this.parts, adapter, conversation, turn, caller);
      await (givingUp ? handler.setAside() : handler.handle());
      return 0;
    } catch (error) {
      metrics.turns.inc({ outcome: "error" });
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
}
