import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { QueueRecipient } from "../../page-types.ts";
import { Composer, unsent } from "../composer.tsx";
import type { Act } from "./actions.tsx";
import { Conversation } from "./conversation.tsx";

interface Props {
  recipient: QueueRecipient;
  suggestion: string | undefined;
  opens: boolean;
  takesFocus: boolean;
  act: Act;
}

function boxOf({ id }: QueueRecipient): string {
  return `reply ${id}`;
}

export function hasUnsentReply(recipient: QueueRecipient): boolean {
  return Boolean(unsent.get(boxOf(recipient)));
}

/** One of a ticket's conversations, and the box that replies there. */
export function Recipient({ recipient, suggestion, opens, takesFocus, act }: Props): VNode {
  const { id, name, where, conversationId, problem, hasFailed } = recipient;
  const [isOpen, setOpen] = useState(opens || hasUnsentReply(recipient));
  useEffect(() => setOpen((was) => was || opens), [opens]);
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        Reply to {name}, {where} {problem && <span class={hasFailed ? "tag high" : "tag"}>{problem}</span>}
      </summary>
      {isOpen && (
        <>
          <Conversation id={conversationId} />
          <Composer
            label={`Reply to ${name}, ${where}`}
            action="Reply"
            initial={suggestion}
            keptAs={boxOf(recipient)}
            takesFocus={takesFocus}
            onSend={(text) => act({ id, action: "reply", text })}
          />
        </>
      )}
    </details>
  );
}
