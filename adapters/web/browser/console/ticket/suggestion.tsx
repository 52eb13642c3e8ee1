import { Bug, Sparkles } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { TicketDetail } from "../../../inbox-types.ts";
import { recipientOf, whyNoReply } from "./addressing.ts";
import { useDrafts } from "./drafts.ts";
import { useOutgoing } from "./outgoing.ts";

/** The draft after an issue has ended, or else the model's suggested reply. Nothing of it is sent until someone says so. */
export function Suggestion({ ticket, onEdit }: { ticket: TicketDetail; onEdit(): void }): VNode | null {
  const {
    id: ticketId,
    version,
    brief,
    issues: { draft },
  } = ticket;
  const drafts = useDrafts();
  const outgoing = useOutgoing();
  const [putAway, setPutAway] = useState<string>();
  const text = draft?.text ?? brief?.suggestedReply;
  const to = recipientOf(ticket, undefined);
  if (!text || text === putAway || whyNoReply(ticket) || outgoing.of(ticketId).length > 0) return null;

  const reply = { text, to, version, files: [] };
  function send(): void {
    setPutAway(text);
    outgoing.add({ ...reply, ticketId, mode: "reply" });
  }
  function edit(): void {
    drafts.change(ticketId, "reply", reply);
    onEdit();
  }
  return (
    <section class="suggestion" aria-label="Suggested reply">
      <div class="line">
        {draft ? <Bug /> : <Sparkles />}
        <b class="grows small">
          {draft ? `Suggested, since ${draft.key} has ended` : "Suggested by the model"}
        </b>
        <button type="button" class="plain" onClick={() => setPutAway(text)}>
          Hide
        </button>
        <button type="button" onClick={edit}>
          Edit
        </button>
        {/* With several askers, whom it is for is chosen in the box. */}
        {to && (
          <button type="button" onClick={send}>
            Send
          </button>
        )}
      </div>
      <p>{text}</p>
    </section>
  );
}
