import type { VNode } from "preact";
import type { TicketDetail } from "../../../inbox-types.ts";
import { useMe } from "../me.ts";
import { EVERYONE, whyNoReply } from "./addressing.ts";

interface Props {
  ticket: TicketDetail;
  to: string | undefined;
  onChoose(id: string): void;
}

/** Says who will read a reply, and asks where there is a choice. */
export function RecipientChoice({ ticket, to, onChoose }: Props): VNode {
  const { recipients } = ticket;
  const [first] = recipients;
  const obstacle = whyNoReply(ticket);
  if (obstacle) return <p class="audience small">{obstacle}</p>;
  if (recipients.length === 1 && to !== undefined)
    return (
      <p class="audience small">
        To {first?.name}, {first?.where}
      </p>
    );
  return (
    <label class="audience small line">
      To
      <select value={to ?? ""} onChange={(event) => onChoose(event.currentTarget.value)}>
        <option value="" disabled>
          Choose whom this is for
        </option>
        {recipients.map(({ id, name, where }) => (
          <option key={id} value={id}>
            {name}, {where}
          </option>
        ))}
        {recipients.length > 1 && <option value={EVERYONE}>All {recipients.length} of them</option>}
      </select>
    </label>
  );
}

/** Says what a reply would do to a colleague's ticket. */
export function OwnerWarning({
  ticket: { owner, isClaimed, isResolved },
}: {
  ticket: TicketDetail;
}): VNode | null {
  const me = useMe();
  if (!owner || owner.id === me.id || isResolved) return null;
  return (
    <p class="audience small warning">
      {isClaimed
        ? `${owner.name} has claimed this, and keeps it.`
        : `This is assigned to ${owner.name}. Replying makes it yours.`}
    </p>
  );
}
