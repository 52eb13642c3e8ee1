import { randomInt } from "node:crypto";
import { findAddressee } from "../customers/addressees.ts";
import type { Content } from "../domain/message.ts";
import type { Outcome } from "../domain/outcome.ts";
import type { Address } from "../domain/people.ts";
import { ownWords } from "../domain/quotes.ts";
import { wordCount } from "../domain/text.ts";
import type { TurnMessage } from "../domain/turn.ts";
import { sha256 } from "../infra/hashing.ts";
import type { Database, Transaction, TransactionStep } from "../infra/postgres/database.ts";
import { maybeOne, one, type Sql } from "../infra/postgres/database.ts";
import { resubmit } from "../messaging/inbox/store.ts";
import { mail } from "../messaging/mail.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import { actorOf } from "../tickets/actor.ts";
import { audit } from "../tools/audit.ts";
import { type GuestCommands, link } from "./links.ts";

const MINUTES_VALID = 10;
const TRIES_A_CODE = 5;
const CODES_AN_HOUR = 3;
/** For one address on an account, whoever asks. It bounds both guessing and unwanted mail. */
const MAILS_A_DAY = 6;

const EMAIL = /[\p{L}\p{N}.%+'-][\p{L}\p{N}._%+'-]{0,63}@(?:[\p{L}\p{N}-]{1,63}\.){1,8}\p{L}{2,}/u;
const CODE = /^(?:\D{0,20}\bcode\D{0,6}|it'?s |it is )?\W{0,2}(\d{3}) ?(\d{3})\W{0,3}$/i;
const ASKS_TO_VERIFY =
  /^(?:\w+,? ){0,4}(?:verify|link) (?:me|myself|my (?:account|identity|e-?mail))\b(?:\W+\S+){0,4}\W*$|^verify(?: \S+@\S+)?\W*$/i;
const MOST_WORDS_AROUND_ADDRESS = 8;

export interface VerificationOptions {
  db: Database;
  outbox: Outbox;
  tickets: GuestCommands;
  canMail: boolean;
}

function hashOf(person: Address, code: string): string {
  return sha256(`${person}:${code}`).toString("hex");
}

/** Keeps what a guest asked for, to go on with once they are linked. */
export async function deferRequest(sql: Sql, { caller, content }: TurnMessage): Promise<void> {
  await sql.query(
    "insert into deferred_requests values ($1, $2) on conflict (person) do update set content = excluded.content, created_at = now()",
    [caller.person.id, { text: content.text }],
  );
}

/** The same is stored and said whether or not the address is on an account. */
async function sendCode(
  { outbox }: VerificationOptions,
  sql: Transaction,
  { caller: { person }, voice: { wording } }: TurnMessage,
  email: string,
): Promise<Outcome> {
  const found = await findAddressee(sql, email);
  const { own, mailed } = await one<{ own: number; mailed: number }>(
    sql,
    `select count(*) filter (where person = $1 and created_at > now() - interval '1 hour')::int as own,
            count(*) filter (where customer_id = $2 and contact_id is not distinct from $3)::int as mailed
     from verifications where created_at > now() - interval '1 day' and (person = $1 or customer_id = $2)`,
    [person.id, found?.customerId, found?.contactId],
  );
  if (own >= CODES_AN_HOUR) return { text: wording("verify_limit"), refused: true };

  const addressee = mailed < MAILS_A_DAY ? found : null;
  const code = String(randomInt(1_000_000)).padStart(6, "0");
  await sql.query(
    `insert into verifications (person, customer_id, contact_id, code_hash, expires_at)
     values ($1, $2, $3, $4, now() + $5 * interval '1 minute')`,
    [person.id, addressee?.customerId, addressee?.contactId, hashOf(person.id, code), MINUTES_VALID],
  );
  if (addressee)
    await outbox.post(
      sql,
      mail(
        addressee.email,
        wording("code_mail_subject"),
        wording("code_mail", { code, minutes: MINUTES_VALID }),
      ),
    );
  await audit(sql, { actor: person, action: "ask_code" });
  return { text: wording("verify_sent", { minutes: MINUTES_VALID }) };
}

async function checkCode(
  { tickets }: VerificationOptions,
  sql: Transaction,
  message: TurnMessage,
  code: string,
): Promise<Outcome> {
  const { caller, place, conversationId, turnId } = message;
  const { person } = caller;
  const { wording } = message.voice;
  // Only the latest code counts, and each try is counted before it is compared.
  const latest = await one<{
    customer_id: number | null;
    contact_id: number | null;
    tries: number;
    is_right: boolean;
  }>(
    sql,
    `update verifications set tries = tries + 1 where id = (select max(id) from verifications where person = $1)
     returning customer_id, contact_id, tries, code_hash = $2 and expires_at > now() as is_right`,
    [person.id, hashOf(person.id, code)],
  );
  if (latest.tries > TRIES_A_CODE || !latest.is_right || latest.customer_id === null) {
    await audit(sql, { actor: person, action: "enter_code", outcome: "refused" });
    return { text: wording(latest.tries > TRIES_A_CODE ? "verify_limit" : "verify_wrong"), refused: true };
  }

  await cancelCodes(sql, person.id);
  await link(sql, tickets, actorOf(message), {
    who: person.id,
    customerId: latest.customer_id,
    contactId: latest.contact_id,
  });
  const deferred = await maybeOne<{ content: Content; is_recent: boolean }>(
    sql,
    "delete from deferred_requests where person = $1 returning content, created_at > now() - interval '1 hour' as is_recent",
    [person.id],
  );
  if (deferred?.is_recent)
    await resubmit(sql, conversationId, {
      key: `deferred:${turnId}`,
      sender: person.id,
      place,
      content: deferred.content,
    });
  return { text: wording("verified") };
}

async function cancelCodes(sql: Sql, person: Address): Promise<void> {
  await sql.query("update verifications set expires_at = now() where person = $1 and expires_at > now()", [
    person,
  ]);
}

/** The step of linking by a mailed code that a guest's message is, if any. Codes never reach the graph or a model. */
export async function verificationStep(
  options: VerificationOptions,
  message: TurnMessage,
): Promise<TransactionStep<Outcome> | null> {
  const { person, audience } = message.caller;
  const text = ownWords(message.content.text);
  const email = EMAIL.exec(text)?.[0];
  const code = CODE.exec(text)?.slice(1).join("");
  const asks = text.length < 200 && ASKS_TO_VERIFY.test(text);
  if (person.role !== "guest" || !options.canMail || !(email || code || asks)) return null;

  const { has_code, was_asked } = await one<{ has_code: boolean; was_asked: boolean }>(
    options.db,
    `select exists (select from verifications where person = $1 and created_at > now() - interval '1 hour') as has_code,
            exists (select from deferred_requests where person = $1 and created_at > now() - interval '1 hour') as was_asked`,
    [person.id],
  );
  const isPrivate = audience.kind === "private";
  if (code && has_code) {
    if (isPrivate) return (tx) => checkCode(options, tx, message, code);
    return async (tx) =>
      cancelCodes(tx, person.id).then(() => ({ text: message.voice.wording("verify_public") }));
  }
  const isShort = wordCount(text) <= MOST_WORDS_AROUND_ADDRESS && !/\b(?:change|update)\b/i.test(text);
  const givesAddress =
    email !== undefined && (asks || text === email || (isShort && (was_asked || has_code)));
  if (email && givesAddress && isPrivate) return (tx) => sendCode(options, tx, message, email);
  return asks || givesAddress ? async () => ({ text: message.voice.wording("verify_ask") }) : null;
}
