import { inPlace } from "../../domain/adapter.ts";
import type { Address } from "../../domain/people.ts";
import type { Reply } from "../../domain/reply.ts";
import type { Sql, Transaction } from "../../infra/postgres/database.ts";
import { lockKey, one } from "../../infra/postgres/database.ts";
import { languageIn } from "../conversations.ts";
import type { Outbox } from "../outbox/outbox.ts";
import type { Admitted } from "./admission.ts";

export interface PacingLimits {
  messagesAMinute: number;
  /** Past that limit, one message is let through in each such stretch. */
  thenOneEveryMs: number;
  /** How long a greeting waits for the request behind it. */
  leadInWaitMs: number;
}

type SlowDown = (sql: Sql, language: string | null) => Promise<Reply>;

interface RecentMessages {
  count: number;
  /** They have been told to slow down. */
  wasTold: boolean;
  /** When the last of their slowed messages is let through. */
  queueEnds: Date | null;
}

function recentMessages(sql: Sql, sender: Address): Promise<RecentMessages> {
  return one<RecentMessages>(
    sql,
    `select count(*)::int, coalesce(bool_or(is_slowed), false) as "wasTold",
            (select max(not_before) from inbox where sender = $1 and status = 'pending' and is_slowed) as "queueEnds"
     from inbox where sender = $1 and received_at > now() - interval '1 minute' and conversation_id is not null`,
    [sender],
  );
}

/**
 * Decides when a stored message may be answered. A "hi" waits a moment for the request behind it, and that request
 * ends the wait. Someone who floods the bot has their messages spaced out; none is dropped, and nobody else waits.
 */
export class Pacer {
  readonly limits: PacingLimits;
  private readonly outbox: Outbox;
  private readonly slowDown: SlowDown;

  /** `slowDown` is said once to someone whose messages begin to be spaced out. */
  constructor(limits: PacingLimits, outbox: Outbox, slowDown: SlowDown) {
    this.limits = limits;
    this.outbox = outbox;
    this.slowDown = slowDown;
  }

  async pace(tx: Transaction, messageId: string, sender: Address, admitted: Admitted): Promise<void> {
    const { messagesAMinute, thenOneEveryMs, leadInWaitMs } = this.limits;
    const { conversationId, place, isLeadIn } = admitted;
    await lockKey(tx, `pace of ${sender}`);
    const { count, wasTold, queueEnds } = await recentMessages(tx, sender);
    const isSlowed = count > messagesAMinute || queueEnds !== null;
    let waitMs = isLeadIn ? leadInWaitMs : 0;
    if (isSlowed) waitMs = thenOneEveryMs;
    await tx.query(
      `update inbox set not_before = greatest(now(), $4) + $5 * interval '1 ms',
         is_slowed = is_slowed or (id = $1 and $6), is_lead_in = is_lead_in or (id = $1 and $7)
       where conversation_id = $2 and sender = $3 and status = 'pending' and turn_id is null
         and (id = $1 or is_lead_in and not is_slowed)`,
      [messageId, conversationId, sender, queueEnds, waitMs, isSlowed, isLeadIn],
    );
    if (isSlowed && !wasTold && queueEnds === null && admitted.addressee === "bot") {
      const body = await this.slowDown(tx, await languageIn(tx, conversationId));
      await this.outbox.post(tx, { kind: "reply", conversationId, to: inPlace(place), body });
    }
  }
}
