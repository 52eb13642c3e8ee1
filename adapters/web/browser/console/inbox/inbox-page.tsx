import { MessagesSquare } from "lucide-preact";
import type { VNode } from "preact";
import { Empty } from "../../ui/blocks.tsx";
import type { PageAddress } from "../address.ts";
import { hrefOf } from "../address.ts";
import { DecisionList } from "../decisions/decision-list.tsx";
import { DecisionPane } from "../decisions/decision-pane.tsx";
import { TicketPane } from "../ticket/ticket-pane.tsx";
import { TicketList } from "./ticket-list.tsx";
import { viewNamed } from "./views.ts";
import "./inbox.css";

/** A view's list, and beside it what the address has `open`. */
export function InboxPage({ name, query: { open, details: _details, ...query } }: PageAddress): VNode {
  const view = viewNamed(name);
  const hrefWith = (key: string | number | null): string =>
    hrefOf(`inbox/${view.name}`, { ...query, open: key });
  const [Items, Pane] = view.name === "decisions" ? [DecisionList, DecisionPane] : [TicketList, TicketPane];
  return (
    <div class={open ? "inbox has-open" : "inbox"}>
      <section class="list-pane" aria-label={view.label}>
        <Items key={view.name} view={view} query={query} open={open} hrefWith={hrefWith} />
      </section>
      {open ? (
        <Pane key={open} id={open} hrefWith={hrefWith} />
      ) : (
        <div class="nothing-open">
          <Empty icon={MessagesSquare} title="Nothing is open">
            Press <kbd>?</kbd> for the keyboard's shortcuts.
          </Empty>
        </div>
      )}
    </div>
  );
}

/** A ticket by itself, for a link from elsewhere. */
export function TicketPage({ name }: PageAddress): VNode {
  return (
    <div class="inbox has-open">
      <TicketPane key={name} id={name} hrefWith={(id) => (id ? `#tickets/${id}` : "#inbox")} />
    </div>
  );
}
