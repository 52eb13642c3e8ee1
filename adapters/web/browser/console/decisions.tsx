import type { VNode } from "preact";
import type { Decisions } from "../../page-types.ts";
import { Composer } from "../composer.tsx";
import { type Act, ActionButton } from "./actions.tsx";

export function ApprovalCard({ text, begun, ...on }: Decisions["approvals"][number] & { act: Act }): VNode {
  return (
    <article class="card" aria-label={`Approval ${on.id}`}>
      <h3>A change needs a lead's approval</h3>
      <blockquote>{text}</blockquote>
      <div class="row">
        {begun ? (
          <ActionButton {...on} action={begun} label={`Finish: you chose to ${begun} this`} primary />
        ) : (
          <>
            <ActionButton {...on} action="approve" label="Approve" primary />
            <ActionButton {...on} action="decline" label="Decline" />
          </>
        )}
      </div>
    </article>
  );
}

export function DraftCard({
  asker,
  request,
  answer,
  ...on
}: Decisions["drafts"][number] & { act: Act }): VNode {
  return (
    <article class="card" aria-label={`Draft ${on.id}`}>
      <h3>A draft for {asker}</h3>
      <p class="quiet">They wrote: {request}</p>
      <blockquote>{answer}</blockquote>
      <details>
        <summary>Edit</summary>
        <Composer
          label="This is sent instead"
          action="Send this"
          initial={answer}
          keptAs={`draft ${on.id}`}
          onSend={(text) => on.act({ id: on.id, action: "edit_draft", text })}
        />
      </details>
      <div class="row">
        <ActionButton {...on} action="send_draft" label="Send" primary />
        <ActionButton {...on} action="discard_draft" label="Discard" />
      </div>
    </article>
  );
}
