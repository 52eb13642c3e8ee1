import type { VNode } from "preact";
import type { QueueItem } from "../../page-types.ts";
import { useLoaded } from "../server.ts";
import { QUEUE_PATH, useAction } from "./actions.tsx";
import { REFRESH_MS } from "./conversation.tsx";
import { Listings } from "./listings.tsx";
import { TicketCard } from "./ticket-card.tsx";

export function TicketPage({ id }: { id: string }): VNode {
  const name = encodeURIComponent(id);
  const { value: item, reload } = useLoaded<QueueItem>(`${QUEUE_PATH}/${name}`, REFRESH_MS);
  const [said, act] = useAction(QUEUE_PATH, reload);
  return (
    <>
      <div class="queue">
        <p class="quiet" role="status">
          {said}
        </p>
        {item && <TicketCard item={item} act={act} />}
      </div>
      <Listings path={`tickets/${name}`} everyMs={REFRESH_MS} />
    </>
  );
}
