import { Megaphone } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { IncidentOverview, IncidentProposal } from "../../../incident-types.ts";
import { Problem } from "../../ui/blocks.tsx";
import { Time } from "../../ui/time.tsx";
import { go, hrefOf, type PageAddress, queryText } from "../address.ts";
import { useLive } from "../api.ts";
import { Frame } from "../frame.tsx";
import { LoadState } from "../load-state.tsx";
import { useMe } from "../me.ts";
import { Pager } from "../pager.tsx";
import { BroadcastDialog } from "./broadcast-dialog.tsx";
import { useIncidentCommand, useReloadWhileSending } from "./changes.ts";
import { IncidentList, SentList, TicketLine } from "./rows.tsx";
import { TitleDialog } from "./title-dialog.tsx";

interface ProposalProps {
  proposal: IncidentProposal;
  /** Null for staff, who cannot decide. */
  decide: ((action: "open_incident" | "dismiss_incident") => void) | null;
}

function Proposal({ proposal: { text, at, tickets, ticketCount }, decide }: ProposalProps): VNode {
  return (
    <section class="card proposal" aria-label="Proposed incident">
      <div class="row">
        <h2 class="grows">{text}</h2>
        <span class="quiet small">
          <Time at={at} ago />
        </span>
      </div>
      <ul class="incident-rows">
        {tickets.map((ticket) => (
          <TicketLine key={ticket.id} ticket={ticket} />
        ))}
      </ul>
      {ticketCount > tickets.length && <p class="quiet">And {ticketCount - tickets.length} more.</p>}
      <div class="row">
        <p class="grows quiet small">
          {decide
            ? "Opening an incident links these tickets. It sends them nothing."
            : "A lead decides whether this is an incident."}
        </p>
        {/* The next proposal moves up into this one's place, so a double click counts once. */}
        {decide && (
          <>
            <button type="button" onClick={({ detail }) => detail < 2 && decide("dismiss_incident")}>
              Not an incident
            </button>
            <button
              type="button"
              class="primary"
              onClick={({ detail }) => detail < 2 && decide("open_incident")}
            >
              Open incident
            </button>
          </>
        )}
      </div>
    </section>
  );
}

function Lists({ overview, query }: { overview: IncidentOverview; query: PageAddress["query"] }): VNode {
  const { open, past, announcements } = overview;
  const hrefWith = (list: string) => (page: number) => hrefOf("incidents", { ...query, [list]: page });
  return (
    <div class="incident-columns">
      <div class="stack">
        <section class="card" aria-label="Open incidents">
          <h2>Open incidents</h2>
          {open.length > 0 ? <IncidentList incidents={open} /> : <p class="quiet">No incident is open.</p>}
        </section>
        {past.total > 0 && (
          <section class="card" aria-label="Past incidents">
            <h2>Past incidents</h2>
            <IncidentList incidents={past.rows} />
            <Pager of="past incidents" list={past} hrefOf={hrefWith("past")} />
          </section>
        )}
      </div>
      <section class="card" aria-label="Announcements">
        <h2>Announcements</h2>
        {announcements.total > 0 ? (
          <SentList sent={announcements.rows} />
        ) : (
          <p class="quiet">Nothing has been announced.</p>
        )}
        <Pager of="announcements" list={announcements} hrefOf={hrefWith("announcements")} />
      </section>
    </div>
  );
}

export function Overview({ query }: PageAddress): VNode {
  const path = `incidents${queryText({ past: query.past, announcements: query.announcements })}`;
  const live = useLive<IncidentOverview>(path, (loaded) => ({
    incidents: true,
    failures: true,
    tickets: loaded?.proposals.flatMap(({ tickets }) => tickets.map(({ id }) => id)) ?? [],
  }));
  const { value: overview, reload } = live;
  useReloadWhileSending(overview?.announcements.rows, reload);
  const isLead = useMe().role === "lead";
  const [dialog, setDialog] = useState<"open" | "announce" | null>(null);
  const [receipt, setReceipt] = useState<string>();
  // It is the page's, so that a refusal is still shown when a colleague's decision has removed the proposal.
  const decision = useIncidentCommand();
  async function decide(action: string, id: number): Promise<void> {
    const answer = await decision.ask({ action, id });
    setReceipt(answer?.text);
    if (answer?.incidentId) go(`#incidents/${answer.incidentId}`);
  }
  const close = (): void => setDialog(null);
  const controls = (
    <>
      <button type="button" onClick={() => setDialog("announce")}>
        <Megaphone />
        Announce
      </button>
      <button type="button" onClick={() => setDialog("open")}>
        Open an incident
      </button>
    </>
  );
  return (
    <Frame
      title="Incidents"
      about="Problems that several customers have at once. Customers are sent only what a lead has confirmed."
      controls={isLead && controls}
      topOn={receipt}
    >
      <LoadState {...live} />
      <Problem text={decision.problem} />
      {receipt && (
        <p class="notice accent" role="status">
          {receipt}
        </p>
      )}
      {overview?.proposals.map((proposal) => (
        <Proposal
          key={proposal.id}
          proposal={proposal}
          decide={isLead ? (action) => decide(action, proposal.id) : null}
        />
      ))}
      {overview && <Lists overview={overview} query={query} />}
      {dialog === "open" && <TitleDialog onClose={close} />}
      <BroadcastDialog
        target={{ kind: "announcement" }}
        isOpen={dialog === "announce"}
        onClose={close}
        onDecided={setReceipt}
      />
    </Frame>
  );
}
