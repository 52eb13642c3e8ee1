import { randomInt } from "node:crypto";
import type { Desk, DeskStep, Outcome, Visit, Work } from "../desk/desk.ts";
import type { Content } from "../domain/message.ts";
import type { Address } from "../domain/people.ts";
import { sha256 } from "../infra/hashing.ts";
import { maybeOne, one, type Sql } from "../infra/postgres/database.ts";
import { canMail, mail } from "../messaging/mail.ts";
import { audit } from "../tools/audit.ts";
import { link } from "./links.ts";

const MINUTES_VALID = 10;
const TRIES_A_CODE = 5;
const CODES_AN_HOUR = 3;
/** For one customer, whoever asks. It bounds both guessing and unwanted mail. */
const MAILS_A_DAY = 6;

const EMAIL = /[\p{L}\p{N}.%+'-][\p{L}\p{N}._%+'-]{0,63}@(?:[\p{L}\p{N}-]{1,63}\.){1,8}\p{L}{2,}/u;
const CODE = /^(?:\D{0,20}\bcode\D{0,6}|it'?s |it is )?\W{0,2}(\d{3}) ?(\d{3})\W{0,3}$/i;
const ASKS_TO_VERIFY =
  /^(?:\w+,? ){0,4}(?:verify|link) (?:me|myself|my (?:account|identity|e-?mail))\b(?:\W+\S+){0,4}\W*$|^verify(?: \S+@\S+)?\W*$/i;
const MOST_WORDS_AROUND_ADDRESS = 8;

function hashOf(person: Address, code: string): string {
  return sha256(`${person}:${code}`).toString("hex");
}

/** Keeps what a guest asked for, to go on with once they are linked. */
export async function deferRequest(sql: Sql, { caller, content }: Visit): Promise<void> {
  await sql.query(
    "insert into deferred_requests values ($1, $2) on conflict (person) do update set content = excluded.content, created_at = now()",
    [caller.person.id, { text: content.text }],
  );
}

/** The same is stored and said whether or not the address is on an account. */
async function sendCode(
  { records, wording }: Desk,
  work: Work,
  { caller: { person } }: Visit,
  email: string,
): Promise<Outcome> {
  const { sql } = work;
  const found = await records.customerByEmail(sql, email);
  const { own, mailed } = await one<{ own: number; mailed: number }>(
    sql,
    `select count(*) filter (where person = $1 and created_at > now() - interval '1 hour')::int as own,
            count(*) filter (where customer_id = $2)::int as mailed
     from verifications where created_at > now() - interval '1 day' and (person = $1 or customer_id = $2)`,
    [person.id, found?.id],
  );
  if (own >= CODES_AN_HOUR) return { text: wording("verify_limit"), refused: true };

  const customer = mailed < MAILS_A_DAY ? found : null;
  const code = String(randomInt(1_000_000)).padStart(6, "0");
  await sql.query(
    "insert into verifications (person, customer_id, code_hash, expires_at) values ($1, $2, $3, now() + $4 * interval '1 minute')",
    [person.id, customer?.id, hashOf(person.id, code), MINUTES_VALID],
  );
  if (customer?.email)
    await work.post(
      mail(
        customer.email,
        wording("code_mail_subject"),
        wording("code_mail", { code, minutes: MINUTES_VALID }),
      ),
    );
  await audit(sql, { actor: person, action: "ask_code" });
  return { text: wording("verify_sent", { minutes: MINUTES_VALID }) };
}

async function checkCode(
  { records, wording }: Desk,
  work: Work,
  visit: Visit,
  code: string,
): Promise<Outcome> {
  const { sql } = work;
  const { caller, place, conversationId, turnId } = visit;
  const { person } = caller;
  // Only the latest code counts, and each try is counted before it is compared.
  const latest = await one<{ customer_id: number | null; tries: number; is_right: boolean }>(
    sql,
    `update verifications set tries = tries + 1 where id = (select max(id) from verifications where person = $1)
     returning customer_id, tries, code_hash = $2 and expires_at > now() as is_right`,
    [person.id, hashOf(person.id, code)],
  );
  if (latest.tries > TRIES_A_CODE || !latest.is_right || latest.customer_id === null) {
    await audit(sql, { actor: person, action: "enter_code", outcome: "refused" });
    return { text: wording(latest.tries > TRIES_A_CODE ? "verify_limit" : "verify_wrong"), refused: true };
  }

  await cancelCodes(sql, person.id);
  await link(records, sql, person.id, latest.customer_id, person);
  const deferred = await maybeOne<{ content: Content; is_recent: boolean }>(
    sql,
    "delete from deferred_requests where person = $1 returning content, created_at > now() - interval '1 hour' as is_recent",
    [person.id],
  );
  if (deferred?.is_recent)
    await work.resubmit(conversationId, {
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
export async function verificationStep(desk: Desk, visit: Visit): Promise<DeskStep | null> {
  const { person, audience } = visit.caller;
  const { text } = visit.content;
  const email = EMAIL.exec(text)?.[0];
  const code = CODE.exec(text)?.slice(1).join("");
  const asks = text.length < 200 && ASKS_TO_VERIFY.test(text);
  if (person.role !== "guest" || !canMail(desk) || !(email || code || asks)) return null;

  const { has_code, was_asked } = await one<{ has_code: boolean; was_asked: boolean }>(
    desk.db,
    `select exists (select from verifications where person = $1 and created_at > now() - interval '1 hour') as has_code,
            exists (select from deferred_requests where person = $1 and created_at > now() - interval '1 hour') as was_asked`,
    [person.id],
  );
  const isPrivate = audience.kind === "private";
  if (code && has_code) {
    if (isPrivate) return (work) => checkCode(desk, work, visit, code);
    return async ({ sql }) =>
      cancelCodes(sql, person.id).then(() => ({ text: desk.wording("verify_public") }));
  }
  const isShort =
    text.split(/\s+/).length <= MOST_WORDS_AROUND_ADDRESS && !/\b(?:change|update)\b/i.test(text);
  const givesAddress =
    email !== undefined && (asks || text === email || (isShort && (was_asked || has_code)));
  if (email && givesAddress && isPrivate) return (work) => sendCode(desk, work, visit, email);
  return asks || givesAddress ? async () => ({ text: desk.wording("verify_ask") }) : null;
}
