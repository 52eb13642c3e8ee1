import { ChevronsUp, PenLine } from "lucide-preact";
import type { VNode } from "preact";
import type { TicketRow } from "../../../inbox-types.ts";
import { Time } from "../../ui/time.tsx";
import { useAnswering } from "../ticket/answering.ts";
import { StateBadges } from "../ticket/badges.tsx";

export function TicketSummary({ ticket, hasDraft }: { ticket: TicketRow; hasDraft: boolean }): VNode {
  const { id, asker, account, subject, priority, owner, awaitsReply, unanswered, openedAt, tags } = ticket;
  const [colleague] = useAnswering(id);
  const name = asker ?? account?.name ?? "Nobody";
  const company = account?.company ?? account?.name;
  return (
    <>
      <span class="line">
        {awaitsReply && (
          <span class="dot" role="img" aria-label="Waits for a reply" title="Waits for a reply" />
        )}
        <span class="one-line grows">
          <b>{name}</b> {company !== name && <span class="quiet">{company}</span>}
        </span>
        <span class="quiet small">
          <Time at={unanswered?.at ?? openedAt} ago />
        </span>
      </span>
      <span class="line">
        {priority === "high" && <ChevronsUp class="high" role="img" aria-label="High priority" />}
        <span class="one-line grows" title={subject}>
          {unanswered?.text ?? subject}
        </span>
        {hasDraft && <b class="draft-mark small">Draft</b>}
        <span class="quiet small">#{id}</span>
      </span>
      <span class="line">
        <span class="badges grows">
          {colleague && (
            <span class="badge accent">
              <PenLine />
              {colleague} is answering
            </span>
          )}
          <StateBadges ticket={ticket} />
          {tags.map((tag) => (
            <span key={tag} class="badge">
              {tag}
            </span>
          ))}
        </span>
        {owner && (
          <span class="owner one-line quiet small" title={`Assigned to ${owner.name}`}>
            {owner.name.split(" ")[0]}
          </span>
        )}
      </span>
    </>
  );
}
