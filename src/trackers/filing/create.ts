import { type Database, type Transaction, transaction } from "../../infra/postgres/database.ts";
import { SECOND_MS } from "../../infra/time.ts";
import { TRACKER } from "../../tickets/actor.ts";
import type { EngineeringCommands } from "../../tickets/engineering.ts";
import { lockTicketIfAny } from "../../tickets/store.ts";
import type { Connection } from "../connections.ts";
import { pollSoon } from "../following/store.ts";
import { insertLink } from "../store.ts";
import { type Issue, TrackerError } from "../tracker.ts";
import { endFiling, type Filing, findFiling, markNotSent, markSent, msSinceSent } from "./store.ts";

/** Longer than the calls of one `create` can take. */
const CREATE_LIMIT_MS = 40 * SECOND_MS;
const MOST_ATTEMPTS = 5;

export interface CreateOptions {
  db: Database;
  engineering: EngineeringCommands;
}

/** Null if it has been stopped or finished meanwhile, or moved by a merge. In the last case it comes due again. */
async function lockWaiting(tx: Transaction, { id, ticketId }: Filing): Promise<Filing | null> {
  await lockTicketIfAny(tx, ticketId);
  const filing = await findFiling(tx, id);
  return filing?.status === "waiting" && filing.ticketId === ticketId ? filing : null;
}

function finish(
  { db, engineering }: CreateOptions,
  tracker: string,
  filing: Filing,
  issue: Issue,
): Promise<void> {
  return transaction(db, async (tx) => {
    if (!(await lockWaiting(tx, filing))) return;
    const { ticketId, filedBy } = filing;
    await endFiling(tx, filing.id, "filed");
    // It is stored as new. If it was found only later, the first read then tells all that has happened to it since.
    await insertLink(tx, tracker, { ...issue, state: "open" }, [], { ticketId, linkedBy: filedBy });
    await pollSoon(tx, tracker);
    const change = { type: "issue_filed", key: issue.key, url: issue.url, filer: filedBy } as const;
    await engineering.note(tx, TRACKER, { ticketId, change });
  });
}

/** The ticket is ours again, and whoever filed it is told why. */
export function giveUpFiling(
  { db, engineering }: CreateOptions,
  filing: Filing,
  cause: string,
): Promise<void> {
  return transaction(db, async (tx) => {
    const current = await lockWaiting(tx, filing);
    if (!current) return;
    const reason = current.sentAt
      ? `${cause} A request may have got through. If you file again, I'll look for that issue first.`
      : cause;
    await endFiling(tx, filing.id, "failed", reason);
    const change = { type: "issue_failed", words: reason, filer: filing.filedBy } as const;
    await engineering.release(tx, TRACKER, { ticketId: filing.ticketId, change });
  });
}

/**
 * One step towards an issue that exists once. It always looks first, since a request may have been carried out with its
 * answer lost, or by the database that a restore replaced. It sends again only after a look that was late enough to be believed.
 */
export async function createOnce(
  options: CreateOptions,
  { name, client }: Connection,
  filing: Filing,
): Promise<void> {
  const { db } = options;
  const { id, marker, title, text } = filing;
  const isLateEnough = (await msSinceSent(db, id)) > CREATE_LIMIT_MS + client.lagMs;
  const earlier = await client.findCreated(marker, filing.createdAt);
  if (earlier) return finish(options, name, filing, earlier);
  if (!isLateEnough) return;
  if (filing.attempts >= MOST_ATTEMPTS)
    return giveUpFiling(
      options,
      filing,
      `The tracker failed ${MOST_ATTEMPTS} times, and I can find no issue from those tries.`,
    );
  if (!(await markSent(db, filing))) return;
  const issue = await client.create({ marker, title, text }).catch(async (error) => {
    if (error instanceof TrackerError && error.failure !== "unavailable") await markNotSent(db, id);
    throw error;
  });
  await finish(options, name, filing, issue);
}
