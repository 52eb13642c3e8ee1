import { sourceOf } from "../../domain/forms.ts";
import type { IncomingMessage, SendingApp } from "../../domain/message.ts";
import type { Address } from "../../domain/people.ts";
import type { Log } from "../../infra/log.ts";
import { lockKey, type Sql, type Transaction } from "../../infra/postgres/database.ts";
import { MINUTE_MS } from "../../infra/time.ts";
import { countSentByApp, wasMetWithSilence } from "../../messaging/inbox/senders.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import type { TurnEnding } from "../../messaging/turns/store.ts";
import type { Roster } from "../../people/roster.ts";
import { tellStaff } from "../tell-staff.ts";

// When an app's message gets no answer, and how staff hear of that.

/** More messages than this from one app, or through one, may be two programs that answer each other. */
const MOST_IN_A_STRETCH = 20;
const STRETCH_MINUTES = 10;
const STRETCH_MS = STRETCH_MINUTES * MINUTE_MS;
const IN_A_FLOOD = "a possible loop between programs";

export interface SilenceOptions {
  outbox: Outbox;
  roster: Roster;
  log: Log;
}

interface Silence {
  sender: Address;
  /** As it is recorded in the inbox, later in the same transaction. */
  reason: string;
  text: string;
  quietMs: number;
}

/** Staff are told unless the sender has met with the same silence within `quietMs`. */
export async function tellOfSilence(
  tx: Transaction,
  options: SilenceOptions,
  { sender, reason, text, quietMs }: Silence,
): Promise<void> {
  await lockKey(tx, `silence to ${sender}`);
  if (await wasMetWithSilence(tx, sender, reason, quietMs)) return;
  options.log.warn({ sender, reason }, "An app's message got no answer");
  await tellStaff(tx, options, text);
}

export async function isInFlood(sql: Sql, { sender, key }: IncomingMessage): Promise<boolean> {
  return (await countSentByApp(sql, sender, key, STRETCH_MS)) >= MOST_IN_A_STRETCH;
}

/** Ends the turn of a message that is on a ticket. Nothing is said where it was written, which ends a loop. */
export async function endInFlood(
  tx: Transaction,
  options: SilenceOptions,
  from: Address,
  app: SendingApp,
): Promise<TurnEnding> {
  const sender = sourceOf(from);
  const text = `${sender} has sent me over ${MOST_IN_A_STRETCH} messages through “${app.name}” in ${STRETCH_MINUTES} minutes. That may be a loop, so for now I put further ones on tickets and don't answer them.`;
  await tellOfSilence(tx, options, { sender, reason: IN_A_FLOOD, text, quietMs: STRETCH_MS });
  return { status: "silent", reason: IN_A_FLOOD };
}
