import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { IncidentDetail } from "../../../incident-types.ts";
import { Time } from "../../ui/time.tsx";
import { type PageAddress, queryText } from "../address.ts";
import { useLive } from "../api.ts";
import { Frame } from "../frame.tsx";
import { useLastLoaded } from "../last-loaded.ts";
import { LoadState } from "../load-state.tsx";
import { useMe } from "../me.ts";
import { BroadcastDialog } from "./broadcast-dialog.tsx";
import { useReloadWhileSending } from "./changes.ts";
import { LinkedTickets } from "./linked-tickets.tsx";
import { IncidentState, SentList } from "./rows.tsx";
import { TitleDialog } from "./title-dialog.tsx";

const BROADCASTS = ["update", "resolution"] as const;

type DialogName = "rename" | (typeof BROADCASTS)[number];

function History({ id, openedBy, openedAt, resolvedAt }: IncidentDetail): VNode {
  return (
    <>
      <a href="#incidents">All incidents</a> · Incident {id} · opened by {openedBy}, <Time at={openedAt} />
      {resolvedAt && (
        <>
          {" "}
          · resolved <Time at={resolvedAt} />
        </>
      )}
    </>
  );
}

export function IncidentPage({ name, query }: PageAddress): VNode {
  const path = `incidents/${encodeURIComponent(name)}${queryText({ page: query.page })}`;
  const live = useLive<IncidentDetail>(path, (loaded) => ({
    incidents: true,
    failures: true,
    tickets: loaded?.tickets.rows.map(({ id }) => id) ?? [],
  }));
  const incident = useLastLoaded(live.value);
  useReloadWhileSending(incident?.updates, live.reload);
  const isLead = useMe().role === "lead";
  const [dialog, setDialog] = useState<DialogName | null>(null);
  const [receipt, setReceipt] = useState<string>();
  if (!incident)
    return (
      <Frame title="Incident" about={<a href="#incidents">All incidents</a>}>
        <LoadState {...live} />
      </Frame>
    );

  const { id: incidentId, title, resolvedAt, updates } = incident;
  const mayChange = isLead && !resolvedAt;
  const close = (): void => setDialog(null);
  const opener = (opens: DialogName, label: string, style = ""): VNode => (
    <button
      type="button"
      class={style}
      onClick={() => {
        setReceipt(undefined);
        setDialog(opens);
      }}
    >
      {label}
    </button>
  );
  const controls = (
    <>
      {opener("rename", "Rename")}
      {mayChange && opener("resolution", "Resolve")}
      {mayChange && opener("update", "Write an update", "primary")}
    </>
  );
  return (
    <Frame
      title={title}
      badges={<IncidentState isResolved={resolvedAt !== null} />}
      controls={isLead && controls}
      about={<History {...incident} />}
      topOn={receipt}
    >
      {live.problem && <LoadState {...live} />}
      {receipt && (
        <p class="notice accent" role="status">
          {receipt}
        </p>
      )}
      <div class="incident-columns">
        <section class="card" aria-label="Updates">
          <h2>Updates</h2>
          {updates.length > 0 ? <SentList sent={updates} /> : <p class="quiet">No update has been sent.</p>}
        </section>
        <LinkedTickets incident={incident} mayChange={mayChange} />
      </div>
      {dialog === "rename" && <TitleDialog incident={incident} onClose={close} />}
      {BROADCASTS.map((kind) => (
        <BroadcastDialog
          key={kind}
          target={{ kind, incidentId }}
          isOpen={dialog === kind}
          onClose={close}
          onDecided={setReceipt}
        />
      ))}
    </Frame>
  );
}
