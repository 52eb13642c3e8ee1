import { z } from "zod";
import { refusingLater } from "../../../desk/commands/audited.ts";
import { Refused } from "../../../domain/errors.ts";
import type { Outcome } from "../../../domain/outcome.ts";
import type { Person } from "../../../domain/people.ts";
import { cleanText } from "../../../domain/text.ts";
import type { Transaction, TransactionStep } from "../../../infra/postgres/database.ts";
import type { Actor } from "../../../tickets/actor.ts";
import { lockTicket } from "../../../tickets/store.ts";
import { warningAbout } from "../../../trackers/filing/filings.ts";
import { waitingFiling } from "../../../trackers/filing/store.ts";
import { asOneText } from "../../../trackers/filing/text.ts";
import { runCommand } from "../commands.ts";
import { requestKey, typedWords } from "../input.ts";
import type { ConsoleOptions } from "../options.ts";

type Options = Pick<ConsoleOptions, "db" | "trackers">;

const common = z.object({ key: requestKey });
const line = z.string().max(1000).overwrite(cleanText).trim();

export const issueRequest = z.discriminatedUnion(
  "action",
  [
    common.extend({
      action: z.literal("file_issue"),
      tracker: line,
      title: typedWords
        .transform((title) => title.replace(/\s+/g, " "))
        .pipe(z.string().min(1, "An issue needs a title.")),
      text: typedWords,
    }),
    common.extend({
      action: z.literal("link_issue"),
      reference: line.min(1, "Give the issue's key or address."),
    }),
    // With null it stops the issue that is being filed.
    common.extend({ action: z.literal("unlink_issue"), reference: line.nullable() }),
  ],
  "That is not an action that Deskhand knows.",
);

type IssueRequest = z.infer<typeof issueRequest>;

/** The dialog was the preview, so a chat's three steps are one here. */
async function file(
  { trackers: { filings } }: Options,
  tx: Transaction,
  actor: Actor,
  { ticketId, tracker, ...words }: { ticketId: number; tracker: string; title: string; text: string },
): Promise<Outcome> {
  const suggested = await filings.preview(tx, actor, { ticketId, tracker, words: "" });
  const edited = await filings.edit(tx, actor, suggested.id, asOneText(words));
  await filings.confirm(tx, actor, edited.id, tracker);
  return { text: `You sent the ticket to engineering.${await warningAbout(tx, tracker)}` };
}

async function unlink(
  { trackers: { linking } }: Options,
  tx: Transaction,
  actor: Actor,
  input: { ticketId: number; key: string | null },
): Promise<Outcome> {
  await lockTicket(tx, input.ticketId);
  // A press that comes too late must not unlink the issue that has just been made.
  if (input.key === null && !(await waitingFiling(tx, input.ticketId)))
    throw new Refused("No issue is being filed any more, so nothing was stopped.");
  return linking.unlink(tx, actor, input);
}

async function stepFor(
  options: Options,
  actor: Actor,
  ticketId: number,
  request: IssueRequest,
): Promise<TransactionStep<Outcome>> {
  switch (request.action) {
    case "file_issue":
      return (tx) => file(options, tx, actor, { ...request, ticketId });
    case "link_issue":
      return options.trackers.linking.prepare(actor, {
        ticketId,
        reference: request.reference,
        tracker: null,
      });
    case "unlink_issue":
      return (tx) => unlink(options, tx, actor, { ticketId, key: request.reference });
  }
}

/** Does what the same button or command does in a chat. */
export async function actOnIssues(
  options: Options,
  person: Person,
  ticketId: number,
  request: IssueRequest,
): Promise<Outcome> {
  const { action, key } = request;
  const step = await refusingLater(stepFor(options, { person, origin: "console" }, ticketId, request));
  return runCommand(options.db, person, { action, args: { ticket_id: ticketId }, key }, step);
}
