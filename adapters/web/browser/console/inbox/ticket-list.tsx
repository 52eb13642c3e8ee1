import { ListFilter } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { InboxPage, TicketRow } from "../../../inbox-types.ts";
import { Empty, Problem } from "../../ui/blocks.tsx";
import { go, hrefOf, type Query, queryText } from "../address.ts";
import { useLive } from "../api.ts";
import { Pager } from "../pager.tsx";
import { useShortcuts } from "../shortcuts.ts";
import type { Seen } from "../ticket/actions.tsx";
import { useDrafts } from "../ticket/drafts.ts";
import { BulkBar } from "./bulk-bar.tsx";
import { FILTERS, Filters, Sort } from "./filters.tsx";
import { List } from "./list.tsx";
import { TicketSummary } from "./ticket-row.tsx";
import type { ListPaneProps } from "./views.ts";

function Nothing({ view, query }: Pick<ListPaneProps, "view" | "query">): VNode {
  if (!FILTERS.some((name) => query[name])) return <Empty icon={view.icon} title={view.nothing} />;
  return (
    <Empty icon={ListFilter} title="No ticket matches these filters">
      <a href={`#inbox/${view.name}`}>Clear the filters</a>
    </Empty>
  );
}

export function TicketList({ view, query, open, hrefWith }: ListPaneProps): VNode {
  const path = `inbox${queryText({ ...query, view: view.name })}`;
  const { value: page, problem, reload } = useLive<InboxPage>(path, { tickets: true });
  const drafts = useDrafts();
  // A selection belongs to one page, so that nothing out of sight is acted on.
  const [selection, setSelection] = useState({ path, tickets: [] as Seen[] });
  const rows = page?.rows ?? [];
  const ticked = selection.path === path ? selection.tickets : [];
  const selected = ticked.filter(({ id }) => rows.some((row) => row.id === id));
  const select = (tickets: Seen[]): void =>
    setSelection({ path, tickets: tickets.map(({ id, version }) => ({ id, version })) });
  const isSelected = ({ id }: Seen): boolean => selected.some((one) => one.id === id);
  const areAllSelected = rows.length > 0 && rows.every(isSelected);

  function toggle(ticket: TicketRow | undefined): void {
    if (ticket)
      select(isSelected(ticket) ? selected.filter(({ id }) => id !== ticket.id) : [...selected, ticket]);
  }
  const hrefAfter = (change: Query): string =>
    hrefOf(`inbox/${view.name}`, { ...query, page: null, ...change, open });
  const narrowing = { query, onChange: (change: Query) => go(hrefAfter(change)) };
  useShortcuts({ select: () => toggle(rows.find(({ id }) => String(id) === open)) });

  return (
    <>
      <div class="list-head">
        <label class="tick">
          <input
            type="checkbox"
            aria-label="Select all on this page"
            checked={areAllSelected}
            onChange={() => select(areAllSelected ? [] : rows)}
          />
        </label>
        <h1 class="one-line">{view.label}</h1>
        <span class="quiet grows">{page?.total.toLocaleString()}</span>
        <Sort {...narrowing} />
      </div>
      <Filters {...narrowing} accountName={page?.accountName} hasStatus={view.name === "all"} />
      {page ? (
        <List
          key={path}
          rows={rows}
          keyOf={({ id }) => String(id)}
          openKey={open}
          hrefOf={hrefWith}
          draw={(ticket) => <TicketSummary ticket={ticket} hasDraft={drafts.hasAny(ticket.id)} />}
          beside={(ticket) => (
            <label class="tick">
              <input
                type="checkbox"
                aria-label={`Select ticket ${ticket.id}`}
                checked={isSelected(ticket)}
                onChange={() => toggle(ticket)}
              />
            </label>
          )}
          empty={<Nothing view={view} query={query} />}
        />
      ) : (
        <div class="list padded">
          <Problem text={problem} />
        </div>
      )}
      <BulkBar key={`bulk ${path}`} selected={selected} select={select} afterwards={reload} />
      {page && <Pager of="tickets" list={page} hrefOf={(number) => hrefAfter({ page: number })} />}
    </>
  );
}
