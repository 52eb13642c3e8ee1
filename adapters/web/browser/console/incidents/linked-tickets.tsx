import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { IncidentDetail } from "../../../incident-types.ts";
import { Done, Problem } from "../../ui/blocks.tsx";
import { hrefOf } from "../address.ts";
import { Pager } from "../pager.tsx";
import { useIncidentCommand } from "./changes.ts";
import { TicketLine } from "./rows.tsx";

export function LinkedTickets({
  incident,
  mayChange,
}: {
  incident: IncidentDetail;
  mayChange: boolean;
}): VNode {
  const { id: incidentId, tickets } = incident;
  const { run, isBusy, done, problem } = useIncidentCommand();
  const [typed, setTyped] = useState("");
  async function link(event: Event): Promise<void> {
    event.preventDefault();
    // The server refuses what is no number, so that "41-45" is not taken for two tickets.
    const ticketIds = typed.split(/[\s,#]+/).filter(Boolean);
    if (await run({ action: "incident_link", incidentId, ticketIds })) setTyped("");
  }
  const unlink = (id: number): unknown => run({ action: "incident_unlink", incidentId, ticketIds: [id] });
  return (
    <section class="card" aria-label="Tickets">
      <h2>
        Tickets <span class="badge">{tickets.total.toLocaleString()}</span>
      </h2>
      {tickets.total === 0 && <p class="quiet">No ticket is linked.</p>}
      <ul class="incident-rows">
        {tickets.rows.map((ticket) => (
          <TicketLine key={ticket.id} ticket={ticket}>
            {/* The next row moves up into this one's place, so a double click counts once. */}
            {mayChange && (
              <button
                type="button"
                class="plain"
                aria-label={`Unlink ticket #${ticket.id}`}
                onClick={({ detail }) => detail < 2 && unlink(ticket.id)}
              >
                Unlink
              </button>
            )}
          </TicketLine>
        ))}
      </ul>
      <Pager of="tickets" list={tickets} hrefOf={(page) => hrefOf(`incidents/${incidentId}`, { page })} />
      {mayChange && (
        <form class="line" onSubmit={link}>
          <input
            class="grows"
            aria-label="Tickets to link"
            placeholder="Tickets' numbers, such as 41 42"
            value={typed}
            onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          />
          <button type="submit" aria-disabled={isBusy}>
            Link
          </button>
        </form>
      )}
      <Problem text={problem} />
      <Done text={done} />
    </section>
  );
}
