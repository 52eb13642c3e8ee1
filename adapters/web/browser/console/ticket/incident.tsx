import { Link } from "lucide-preact";
import type { VNode } from "preact";
import type { TicketDetail } from "../../../inbox-types.ts";
import { Problem } from "../../ui/blocks.tsx";
import { useIncidentCommand } from "../incidents/changes.ts";
import { IncidentState } from "../incidents/rows.tsx";
import { useMe } from "../me.ts";

/** The ticket's incident, and for a lead the open ones that it could join. */
export function TicketIncident({ ticket }: { ticket: TicketDetail }): VNode | null {
  const { id, incident, openIncidents, isResolved } = ticket;
  const isLead = useMe().role === "lead";
  const { run, problem } = useIncidentCommand();
  const isInOpenOne = incident !== null && !incident.isResolved;
  const offered = isLead && !isResolved && !isInOpenOne ? openIncidents : [];
  if (!incident && offered.length === 0 && !problem) return null;

  // Link and Unlink take each other's place, so a double click counts once.
  const change = (action: string, incidentId: number) => (event: MouseEvent) =>
    event.detail < 2 && run({ action, incidentId, ticketIds: [id] });
  return (
    <section aria-label="Incident">
      <h3>Incident</h3>
      {incident && (
        <div class="linked-work">
          <a href={`#incidents/${incident.id}`} dir="auto">
            {incident.title}
          </a>
          <div class="row small">
            <span class="quiet">Incident {incident.id}</span>
            <IncidentState isResolved={incident.isResolved} />
            {isLead && isInOpenOne && (
              <button
                type="button"
                class="link"
                aria-label={`Unlink from incident ${incident.id}`}
                onClick={change("incident_unlink", incident.id)}
              >
                Unlink
              </button>
            )}
          </div>
        </div>
      )}
      {offered.length > 0 && (
        <div class="more-actions">
          {offered.map((one) => (
            <button
              key={one.id}
              type="button"
              class="plain"
              title={one.title}
              onClick={change("incident_link", one.id)}
            >
              <Link />
              <span class="one-line">Link to “{one.title}”</span>
            </button>
          ))}
        </div>
      )}
      <Problem text={problem} />
    </section>
  );
}
