import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { QueueItem } from "../../page-types.ts";
import { Composer } from "../composer.tsx";
import { type Act, ActionButton } from "./actions.tsx";
import { hasUnsentReply, Recipient } from "./recipient.tsx";
import { Deadline, Turn } from "./turn.tsx";

interface Props {
  item: QueueItem;
  act: Act;
}

function Summary({ item }: { item: QueueItem }): VNode {
  const { ticketId, title, priority, tier, due, isEscalated, isResolved, isClaimed, owner } = item;
  const { reason, asker, standing, customerId, request, unanswered, brief } = item;
  return (
    <>
      <div class="row">
        <h3>
          <a href={`/console#tickets/${ticketId}`}>{title}</a>
        </h3>
        {isEscalated && <span class="tag escalated">escalated</span>}
        <span class={`tag ${priority}`}>{priority}</span>
        {tier && <span class="tag">{tier}</span>}
        <span class="grows" />
        {due ? (
          <Deadline {...due} />
        ) : (
          <span class="quiet">{isResolved ? "Resolved" : "Not in the queue"}</span>
        )}
      </div>
      <p class="quiet">
        {isEscalated && `${reason} · `}
        {customerId === null ? asker : <a href={`/console#customers/${customerId}`}>{asker}</a>}, {standing}
        {owner && ` · ${isClaimed ? "with" : "assigned to"} ${owner}`}
      </p>
      <blockquote>{request}</blockquote>
      {unanswered && !isResolved && (
        <p class="news" role="status">
          <b>They have written since:</b> {unanswered}
        </p>
      )}
      {brief && (
        <p>
          <b>The model's summary:</b> {brief.summary}
        </p>
      )}
    </>
  );
}

function Controls({ item, act }: Props): VNode {
  const { id, isGuest, isMine, isClaimed, mayHandBack, recipients, brief } = item;
  const [wasClaimedHere, setClaimedHere] = useState(false);
  const claim: Act = (body) => {
    setClaimedHere(true);
    return act(body);
  };
  const close: Act = async (body) =>
    (!recipients.some(hasUnsentReply) || confirm("Your reply has not been sent. Go on without it?")) &&
    act(body);
  // Whoever has claimed it needs to see what the askers write next.
  const isInHand = isMine && isClaimed;

  return (
    <>
      {recipients.length === 0 && (
        <p class="quiet">There is nobody to reply to, since it was not raised in a chat.</p>
      )}
      {recipients.map((recipient, index) => (
        <Recipient
          key={recipient.id}
          recipient={recipient}
          suggestion={brief?.suggestedReply}
          opens={isInHand}
          takesFocus={isInHand && wasClaimedHere && index === 0}
          act={act}
        />
      ))}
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
        {!isClaimed && <ActionButton act={claim} id={id} action="claim" label="Claim" primary />}
        {mayHandBack && <ActionButton act={close} id={id} action="hand_back" label="Hand back" />}
        <ActionButton act={close} id={id} action="resolve" label="Resolve" />
        <span class="grows" />
        <Turn item={item} act={act} />
      </div>
    </>
  );
}

export function TicketCard({ item, act }: Props): VNode {
  return (
    <article class={item.isEscalated ? "card escalated" : "card"} aria-label={item.title}>
      <Summary item={item} />
      {item.isResolved ? (
        <div class="row">
          <ActionButton act={act} id={item.id} action="reopen" label="Reopen" />
        </div>
      ) : (
        <Controls item={item} act={act} />
      )}
    </article>
  );
}
