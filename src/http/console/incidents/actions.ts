import { z } from "zod";
import type { IncidentReceipt } from "../../../../adapters/web/incident-types.ts";
import { audited } from "../../../desk/commands/audited.ts";
import { type Outcome, refuse } from "../../../domain/outcome.ts";
import type { Person } from "../../../domain/people.ts";
import { numbersOf } from "../../../incidents/proposals/card.ts";
import { findProposal } from "../../../incidents/proposals/store.ts";
import type { Transaction } from "../../../infra/postgres/database.ts";
import type { Actor } from "../../../tickets/actor.ts";
import { answerFor, onceForRequest, refuseUnlessLead } from "../commands.ts";
import { recordId, requestKey, typedWords } from "../input.ts";
import type { ConsoleOptions } from "../options.ts";

type Options = Pick<ConsoleOptions, "db" | "incidents">;
type Result = Outcome & IncidentReceipt;

const common = z.object({ key: requestKey });

/** The actions have the names of chat's commands and buttons, so that the audit log has one name for each. */
export const incidentRequest = z.discriminatedUnion(
  "action",
  [
    common.extend({ action: z.enum(["open_incident", "dismiss_incident"]), id: recordId }),
    common.extend({ action: z.enum(["send_broadcast", "discard_broadcast"]), id: z.uuid() }),
    common.extend({ action: z.literal("incident_open"), title: typedWords }),
    common.extend({ action: z.literal("incident_rename"), incidentId: recordId, title: typedWords }),
    common.extend({
      action: z.enum(["incident_link", "incident_unlink"]),
      incidentId: recordId,
      ticketIds: z.array(recordId).min(1, "Give a ticket's number."),
    }),
  ],
  "That is not an action that Deskhand knows.",
);

type IncidentRequest = z.infer<typeof incidentRequest>;
type PressRequest = Extract<IncidentRequest, { id: unknown }>;

async function press(
  { incidents }: Options,
  tx: Transaction,
  actor: Actor,
  { action, id }: PressRequest,
): Promise<Result> {
  const outcome = await incidents.commands.press(tx, actor, { action, id: String(id) });
  if (action !== "open_incident" || outcome.refused) return outcome;
  // In a chat, the answer goes on to say what to type next.
  const incidentId = (await findProposal(tx, Number(id)))?.incidentId;
  return incidentId ? { text: `These tickets are in incident ${incidentId}.`, incidentId } : outcome;
}

async function change(
  { incidents: { incidents } }: Options,
  tx: Transaction,
  actor: Actor,
  request: Exclude<IncidentRequest, PressRequest>,
): Promise<Result> {
  switch (request.action) {
    case "incident_open": {
      const { id } = await incidents.open(tx, actor, { title: request.title });
      return { text: `Incident ${id} is open.`, incidentId: id };
    }
    case "incident_rename":
      await incidents.rename(tx, actor, request);
      return { text: `Incident ${request.incidentId} is renamed.` };
    case "incident_link": {
      const linked = await incidents.link(tx, actor, request);
      if (linked.length === 0) return refuse(`Already in incident ${request.incidentId}.`);
      return { text: `You linked ${numbersOf(linked)}. Earlier updates are not sent again.` };
    }
    case "incident_unlink":
      await incidents.unlink(tx, actor, request);
      return { text: `You unlinked ${numbersOf(request.ticketIds.map((id) => ({ id })))}. Nobody is told.` };
  }
}

/** Does what the same button or command does in a chat. A refusal is thrown. */
export async function actOnIncident(
  options: Options,
  person: Person,
  request: IncidentRequest,
): Promise<IncidentReceipt> {
  const { action } = request;
  const actor: Actor = { person, origin: "console" };
  await refuseUnlessLead(options.db, person, action);
  const result: Result = await onceForRequest(options.db, person, request, async (tx) => {
    // A press logs itself.
    if ("id" in request) return { ...(await press(options, tx, actor, request)) };
    const args = "incidentId" in request ? { incident_id: request.incidentId } : {};
    return { ...(await audited(tx, actor, { action, args }, () => change(options, tx, actor, request))) };
  });
  return { ...result, ...answerFor(result) };
}
