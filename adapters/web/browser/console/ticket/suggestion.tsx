import { Sparkles } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { TicketDetail } from "../../../inbox-types.ts";
import { recipientOf, whyNoReply } from "./addressing.ts";
import { useDrafts } from "./drafts.ts";
import { useOutgoing } from "./outgoing.ts";

/** The model's suggested reply. Nothing of it is sent until someone says so. */
export function Suggestion({ ticket, onEdit }: { ticket: TicketDetail; onEdit(): void }): VNode | null {
  const { id: ticketId, version, brief } = ticket;
  const drafts = useDrafts();
  const outgoing = useOutgoing();
  const [isOver, setOver] = useState(false);
  const text = brief?.suggestedReply;
  const to = recipientOf(ticket, undefined);
  if (!text || !to || isOver || whyNoReply(ticket) || outgoing.of(ticketId).length > 0) return null;

  const reply = { text, to, version, files: [] };
  function send(): void {
    setOver(true);
    outgoing.add({ ...reply, ticketId, mode: "reply" });
  }
  function edit(): void {
    drafts.change(ticketId, "reply", reply);
    onEdit();
  }
  return (
    <section class="suggestion" aria-label="Suggested reply">
      <div class="line">
        <Sparkles />
        <b class="grows small">Suggested by the model</b>
        <button type="button" class="plain" onClick={() => setOver(true)}>
          Hide
        </button>
        <button type="button" onClick={edit}>
          Edit
        </button>
        <button type="button" onClick={send}>
          Send
        </button>
      </div>
      <p>{text}</p>
    </section>
  );
}
