import { DateTime } from "luxon";
import { type Act, actOf, type DeskContext, findAct, type Understanding } from "../../../src/domain/acts.ts";
import { asksToBeForgotten, readReference } from "./reference.ts";

/** Words about a ticket that is open in this conversation are for that ticket, whatever they recall. */
export function isAboutOpenTicket(acts: Act[], { tickets }: DeskContext): boolean {
  return acts.some(({ ticketId }) => tickets.some(({ id }) => id === ticketId));
}

/**
 * For the decision to speak. A message that refers back is a request, and one that names a day may not mean the ticket
 * that was resolved last, so it reopens none by itself. Asking the bot to forget is a privacy request.
 */
export function asReferringBack<Reading extends Understanding>(reading: Reading, desk: DeskContext): Reading {
  const { acts, kind, request } = reading;
  if (desk.fromStaff) return reading;
  if (!findAct(acts, "sensitive", "want_person") && asksToBeForgotten(request)) {
    const privacy = actOf({ intent: "account_info", topic: "privacy", words: request });
    return { ...reading, acts: [privacy], kind: "problem", isSure: true, mayMean: null };
  }
  if (isAboutOpenTicket(acts, desk) || findAct(acts, "solved", "rate")) return reading;
  const reopens = acts.some(({ type, ticketId }) => type === "not_solved" && ticketId !== null);
  const isRequest = ["request", "problem", "person"].includes(kind);
  if ((isRequest && !reopens) || kind === "answer") return reading;
  const reference = readReference(request, DateTime.now());
  if (!reference || (!reference.days && reference.wants !== "answer")) return reading;
  return {
    ...reading,
    kind: isRequest ? kind : "request",
    acts: acts.map((act) => (act.type === "not_solved" ? { ...act, ticketId: null } : act)),
  };
}
