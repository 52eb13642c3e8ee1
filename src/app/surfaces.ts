import type { DispatcherOptions } from "../desk/commands/dispatcher.ts";
import type { TicketActions } from "../desk/commands/ticket-actions.ts";
import { formText } from "../desk/form-text.ts";
import { Marks } from "../desk/marks/marks.ts";
import { Raising } from "../desk/marks/raising.ts";
import { openTicketsOf } from "../desk/marks/tickets.ts";
import type { DeskQueries } from "../domain/surfaces.ts";
import type { Agent } from "../domain/turn.ts";
import type { Desk } from "./desk.ts";

/** Wires what the dispatcher needs for home pages and for marks on messages. */
export function surfaceSteps(
  { db, adapters, outbox, board, tickets, homes, wake }: Desk,
  actions: TicketActions,
  skim: Agent["skim"],
): Pick<DispatcherOptions, "homes" | "marks" | "raising"> {
  const raising = new Raising({ outbox, requests: tickets.requests, board, skim, wake });
  return { homes, raising, marks: new Marks({ db, adapters, outbox, actions, raising }) };
}

/** `desk` gives the desk of the policy in force. */
export function deskQueries(desk: () => Desk): DeskQueries {
  return {
    openHome: (person, chat) => desk().homes.show(person, chat),
    formText: (person, press, onButton) => formText(desk(), person, press, onButton),
    standsForOpenTicket: async (message) => (await openTicketsOf(desk().db, message)).length > 0,
  };
}
