import type { ComponentChildren, VNode } from "preact";
import type { TicketRow } from "../../../inbox-types.ts";
import type { IncidentRow, SentWords } from "../../../incident-types.ts";
import type { PagePart } from "../../../page-types.ts";
import { Part } from "../../parts.tsx";
import { Time } from "../../ui/time.tsx";
import { StateBadges } from "../ticket/badges.tsx";

// The rows of the pages about incidents.

export function IncidentState({ isResolved }: { isResolved: boolean }): VNode {
  return isResolved ? <span class="badge good">Resolved</span> : <span class="badge alarm">Open</span>;
}

export function IncidentList({ incidents }: { incidents: IncidentRow[] }): VNode {
  return (
    <ul class="incident-rows">
      {incidents.map(({ id, title, openedAt, resolvedAt, ticketCount }) => (
        <li key={id}>
          <div class="grows">
            <a href={`#incidents/${id}`} dir="auto">
              {title}
            </a>
            <p class="quiet small">
              Incident {id} · {ticketCount === 1 ? "1 ticket" : `${ticketCount.toLocaleString()} tickets`} ·{" "}
              {resolvedAt ? "resolved" : "opened"} <Time at={resolvedAt ?? openedAt} ago />
            </p>
          </div>
          <IncidentState isResolved={resolvedAt !== null} />
        </li>
      ))}
    </ul>
  );
}

export function TicketLine({ ticket, children }: { ticket: TicketRow; children?: ComponentChildren }): VNode {
  const { id, subject, asker, account } = ticket;
  return (
    <li>
      <div class="grows">
        <a href={`#tickets/${id}`}>
          #{id} <bdi>{subject}</bdi>
        </a>
        <p class="row quiet small">
          <span>{[asker, account?.company ?? account?.name].filter(Boolean).join(" · ")}</span>
          <StateBadges ticket={ticket} />
        </p>
      </div>
      {children}
    </li>
  );
}

export function Words({ body }: { body: PagePart[] }): VNode {
  return (
    <div class="words broadcast-words" dir="auto">
      {body.map((part, index) => (
        <Part key={index} part={part} onPress={undefined} />
      ))}
    </div>
  );
}

function Progress({ recipients, reached, waiting, failed }: SentWords): VNode {
  if (recipients === 0) return <span class="badge">Sent to nobody</span>;
  // Retention has removed its posts, and with them what became of each.
  if (reached + waiting + failed < recipients)
    return <span class="badge">Sent to {recipients.toLocaleString()}</span>;
  return (
    <>
      <span class={reached === recipients ? "badge good" : "badge"}>
        Reached {reached.toLocaleString()} of {recipients.toLocaleString()}
      </span>
      {waiting > 0 && <span class="badge">{waiting.toLocaleString()} on the way</span>}
      {failed > 0 && (
        <a class="badge alarm" href="#failures">
          {failed.toLocaleString()} not delivered
        </a>
      )}
    </>
  );
}

export function SentList({ sent }: { sent: SentWords[] }): VNode {
  return (
    <ul class="incident-rows">
      {sent.map((one) => (
        <li key={one.id}>
          <div class="grows stack sent-words">
            <p>
              <b>{one.sentBy}</b> {one.kind === "resolution" && "resolved it "}
              {one.audience && `to ${one.audience} `}
              <span class="quiet small">
                <Time at={one.sentAt} />
              </span>
            </p>
            <Words body={one.body} />
            <p class="row">
              <Progress {...one} />
            </p>
          </div>
        </li>
      ))}
    </ul>
  );
}
