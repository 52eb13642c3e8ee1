import { FileQuestion, X } from "lucide-preact";
import type { VNode } from "preact";
import type { TicketDetail } from "../../../inbox-types.ts";
import { Empty } from "../../ui/blocks.tsx";
import { go, hrefOf, useAddress } from "../address.ts";
import { type Concerns, useLive } from "../api.ts";
import { MemoryBesideTicket } from "../records/memory.tsx";
import { Account, OtherTickets } from "./account.tsx";
import { Composer } from "./composer.tsx";
import { type Controls, useControls } from "./controls.tsx";
import { TicketFields } from "./fields.tsx";
import { TicketHeader } from "./header.tsx";
import { TicketIncident } from "./incident.tsx";
import { TicketIssues } from "./issues.tsx";
import { Result } from "./result.tsx";
import { TicketTimeline } from "./timeline.tsx";
import "./ticket.css";

export interface PaneProps {
  id: string;
  /** The address of this page with that one open, or with none. */
  hrefWith(id: string | number | null): string;
}

interface OpenProps extends Pick<PaneProps, "hrefWith"> {
  ticket: TicketDetail;
}

function Ending({ ticket, hrefWith, controls }: OpenProps & { controls: Controls }): VNode | null {
  const { isResolved, mergedInto } = ticket;
  if (!isResolved) return null;
  if (mergedInto !== null)
    return (
      <p class="notice">
        <span>
          This was merged into <a href={hrefWith(mergedInto)}>ticket #{mergedInto}</a>.
        </span>
      </p>
    );
  return (
    <div class="notice">
      <span class="grows">This ticket is resolved. Reopen it to reply.</span>
      <button type="button" onClick={() => controls.run({ name: "reopen" }, "foot")}>
        Reopen
      </button>
    </div>
  );
}

function OpenTicket({ ticket, hrefWith, reload }: OpenProps & { reload(): void }): VNode {
  const controls = useControls(ticket, reload);
  // It is in the address, so that Back closes it.
  const { page, name, query } = useAddress();
  const showsDetails = Boolean(query.details);
  const setShowsDetails = (isShown: boolean): void =>
    go(hrefOf(`${page}/${name}`, { ...query, details: isShown ? "shown" : null }), { replace: !isShown });
  return (
    <div class="ticket">
      <section class="conversation" aria-label={`Ticket ${ticket.id}`}>
        <TicketHeader
          ticket={ticket}
          controls={controls}
          backHref={hrefWith(null)}
          onDetails={() => setShowsDetails(true)}
        />
        <TicketTimeline ticket={ticket} />
        <div class="ticket-foot">
          <Result controls={controls} spot="foot" />
          <Ending ticket={ticket} hrefWith={hrefWith} controls={controls} />
          <Composer ticket={ticket} />
        </div>
      </section>
      <aside class={showsDetails ? "details open" : "details"} aria-label="Details">
        <div class="line details-head">
          <h3 class="grows">Ticket #{ticket.id}</h3>
          <button
            type="button"
            class="plain icon"
            aria-label="Close the details"
            onClick={() => setShowsDetails(false)}
          >
            <X />
          </button>
        </div>
        <TicketFields ticket={ticket} controls={controls} />
        <TicketIncident ticket={ticket} />
        <TicketIssues ticket={ticket} reload={reload} />
        <Account ticket={ticket} />
        {ticket.customer && <MemoryBesideTicket accountId={ticket.customer.id} />}
        <OtherTickets ticket={ticket} hrefWith={hrefWith} />
      </aside>
      {controls.dialogs}
    </div>
  );
}

function concernsOf(id: string, ticket: TicketDetail | undefined): Concerns {
  const others = ticket?.others.rows.map((other) => other.id) ?? [];
  return {
    tickets: [id, ...others],
    accounts: ticket?.customer ? [ticket.customer.id] : [],
    incidents: true,
  };
}

export function TicketPane({ id, hrefWith }: PaneProps): VNode {
  const path = `inbox/tickets/${encodeURIComponent(id)}`;
  const { value: ticket, problem, reload } = useLive<TicketDetail>(path, (loaded) => concernsOf(id, loaded));
  if (ticket) return <OpenTicket ticket={ticket} hrefWith={hrefWith} reload={reload} />;
  return (
    <div class="ticket">
      {problem && (
        <Empty icon={FileQuestion} title={problem}>
          <a href={hrefWith(null)}>Back to the list</a>
        </Empty>
      )}
    </div>
  );
}
