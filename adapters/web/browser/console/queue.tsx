import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Decisions, QueueItem } from "../../page-types.ts";
import { Composer, unsent } from "../composer.tsx";
import { useLoaded } from "../server.ts";
import { type Act, ActionButton, useAction } from "./actions.tsx";
import { Conversation, REFRESH_MS } from "./conversation.tsx";
import { ApprovalCard, DraftCard } from "./decisions.tsx";

const PATH = "/console/api/queue";

function Deadline({ what, at }: QueueItem["due"]): VNode {
  const minutes = Math.round((Date.parse(at) - Date.now()) / 60_000);
  const [count, unit] =
    Math.abs(minutes) < 120 ? [minutes, "minute" as const] : [Math.round(minutes / 60), "hour" as const];
  const when = new Intl.RelativeTimeFormat("en").format(count, unit);
  return (
    <time class={minutes < 0 ? "tag high" : "quiet"} dateTime={at} title={new Date(at).toLocaleString()}>
      {minutes < 0 ? `${what}: overdue, due ${when}` : `${what} ${when}`}
    </time>
  );
}

function Card({ item, act }: { item: QueueItem; act: Act }): VNode {
  const { id, title, asker, standing, isGuest, reason, request, priority, owner, isMine, due, brief } = item;
  const { ticketId, customerId, conversationId, tier, unanswered } = item;
  const [isOpen, setOpen] = useState(isMine);
  // Whoever has claimed it needs to see what the asker writes next.
  useEffect(() => setOpen(isMine), [isMine]);
  const [wasClaimedHere, setClaimedHere] = useState(false);
  const replyBox = `reply ${id}`;
  const claim: Act = (body) => {
    setClaimedHere(true);
    return act(body);
  };
  const close: Act = async (body) =>
    (!unsent.get(replyBox) || confirm("Your reply has not been sent. Go on without it?")) && act(body);

  return (
    <article class="card" aria-label={title}>
      <div class="row">
        <h3>{ticketId === null ? title : <a href={`/console#tickets/${ticketId}`}>{title}</a>}</h3>
        <span class={`tag ${priority}`}>{priority}</span>
        {tier && <span class="tag">{tier}</span>}
        <span class="grows" />
        <Deadline {...due} />
      </div>
      <p class="quiet">
        {reason} · {customerId === null ? asker : <a href={`/console#customers/${customerId}`}>{asker}</a>},{" "}
        {standing}
        {owner ? ` · with ${owner}` : ""}
      </p>
      <blockquote>{request}</blockquote>
      {unanswered && (
        <p class="news" role="status">
          <b>They have written since:</b> {unanswered}
        </p>
      )}
      {brief && (
        <p>
          <b>The model's summary:</b> {brief.summary}
        </p>
      )}
      {conversationId && (
        <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
          <summary>Conversation</summary>
          {isOpen && <Conversation id={conversationId} />}
        </details>
      )}
      {owner && (
        <Composer
          label={`Reply to ${asker}`}
          action="Reply"
          initial={brief?.suggestedReply}
          keptAs={replyBox}
          takesFocus={wasClaimedHere}
          onSend={(text) => act({ id, action: "reply", text })}
        />
      )}
      {isGuest && (
        <details>
          <summary>Link to a customer</summary>
          <Composer
            label="The customer's id or email address"
            action="Link"
            onSend={(text) => act({ id, action: "link_customer", text })}
          />
        </details>
      )}
      <div class="row">
        {/* With keys, Hand back is a new button, and does not inherit Claim's focus. */}
        {owner ? (
          <ActionButton key="back" act={close} id={id} action="hand_back" label="Hand back" />
        ) : (
          <ActionButton key="claim" act={claim} id={id} action="claim" label="Claim" primary />
        )}
        <ActionButton key="resolve" act={close} id={id} action="resolve" label="Resolve" />
      </div>
    </article>
  );
}

export function Queue(): VNode {
  const { value: items, problem, reload } = useLoaded<QueueItem[]>(PATH, REFRESH_MS);
  const decisions = useLoaded<Decisions>("/console/api/decisions", REFRESH_MS);
  const { approvals = [], drafts = [] } = decisions.value ?? {};
  const list = useRef<HTMLDivElement>(null);
  const waiting =
    approvals.length +
    drafts.length +
    (items ?? []).filter(({ owner, unanswered }) => !owner || unanswered).length;
  useEffect(() => {
    document.title = waiting > 0 ? `(${waiting}) Deskhand` : "Deskhand";
    return () => {
      document.title = "Deskhand";
    };
  }, [waiting]);
  const [said, act] = useAction(PATH, () => {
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
        <Card key={item.id} item={item} act={act} />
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
