import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Decisions, QueueItem } from "../../page-types.ts";
import { useLoaded } from "../server.ts";
import { QUEUE_PATH, useAction } from "./actions.tsx";
import { REFRESH_MS } from "./conversation.tsx";
import { ApprovalCard, DraftCard } from "./decisions.tsx";
import { TicketCard } from "./ticket-card.tsx";

function needsSomeone({ isClaimed, waitingOn, unanswered, recipients }: QueueItem): boolean {
  return (
    (!isClaimed && waitingOn === "us") || unanswered !== null || recipients.some(({ hasFailed }) => hasFailed)
  );
}

export function Queue(): VNode {
  const { value: items, problem, reload } = useLoaded<QueueItem[]>(QUEUE_PATH, REFRESH_MS);
  const decisions = useLoaded<Decisions>("/console/api/decisions", REFRESH_MS);
  const { approvals = [], drafts = [] } = decisions.value ?? {};
  const list = useRef<HTMLDivElement>(null);
  const waiting = approvals.length + drafts.length + (items ?? []).filter(needsSomeone).length;
  useEffect(() => {
    document.title = waiting > 0 ? `(${waiting}) Deskhand` : "Deskhand";
    return () => {
      document.title = "Deskhand";
    };
  }, [waiting]);
  const [said, act] = useAction(QUEUE_PATH, () => {
    // The button may be about to go with its card, and the keyboard would lose its place.
    if (document.activeElement?.matches("button")) list.current?.focus({ preventScroll: true });
    reload();
    decisions.reload();
  });
  return (
    <div class="queue" tabIndex={-1} ref={list}>
      <p class={problem ? "problem" : "quiet"} role="status">
        {problem ?? said}
      </p>
      {items?.length === 0 && approvals.length + drafts.length === 0 && (
        <p class="empty">Nobody is waiting for a person.</p>
      )}
      {items?.map((item) => (
        <TicketCard key={item.ticketId} item={item} act={act} />
      ))}
      {approvals.map((approval) => (
        <ApprovalCard key={`approval ${approval.id}`} {...approval} act={act} />
      ))}
      {drafts.map((draft) => (
        <DraftCard key={`draft ${draft.id}`} {...draft} act={act} />
      ))}
    </div>
  );
}
