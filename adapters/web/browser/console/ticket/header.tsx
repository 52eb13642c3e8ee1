import { ArrowLeft, Check, Moon, PanelRight, UserCheck } from "lucide-preact";
import type { VNode } from "preact";
import type { TicketDetail } from "../../../inbox-types.ts";
import { useMe } from "../me.ts";
import { keyInWords, useShortcuts } from "../shortcuts.ts";
import { StateBadges } from "./badges.tsx";
import type { Controls } from "./controls.tsx";
import { Result } from "./result.tsx";

interface Props {
  ticket: TicketDetail;
  controls: Controls;
  backHref: string;
  onDetails(): void;
}

/** Its buttons keep their place and their meaning, so that a second click does nothing new. */
export function TicketHeader({ ticket, controls, backHref, onDetails }: Props): VNode {
  const { id, subject, asker, account, owner, isClaimed, isResolved } = ticket;
  const me = useMe();
  const isMine = isClaimed && owner?.id === me.id;
  const claim = (): unknown => !isResolved && !isMine && controls.run({ name: "claim" }, "header");
  const snooze = (): unknown => !isResolved && controls.edit("snooze");
  const resolve = (): unknown => !isResolved && controls.run({ name: "resolve" }, "header");
  useShortcuts({ claim, snooze, resolve });

  return (
    <header class="ticket-head">
      <div class="line who">
        <a class="button plain icon back" href={backHref} aria-label="Back to the list">
          <ArrowLeft />
        </a>
        <h2 class="one-line">{asker ?? account?.name ?? "No asker"}</h2>
        <span class="quiet">#{id}</span>
      </div>
      <div class="buttons">
        <button
          type="button"
          class="claim"
          title={`Make it yours, and keep the bot out of this chat (${keyInWords("claim")})`}
          aria-disabled={isResolved || isMine}
          onClick={claim}
        >
          <UserCheck />
          {isMine ? "Yours" : "Claim"}
        </button>
        <button
          type="button"
          title={`Snooze (${keyInWords("snooze")})`}
          aria-disabled={isResolved}
          onClick={snooze}
        >
          <Moon />
          Snooze
        </button>
        <button
          type="button"
          class="primary"
          title={`Resolve, and tell the customer (${keyInWords("resolve")})`}
          aria-disabled={isResolved}
          onClick={resolve}
        >
          <Check />
          Resolve
        </button>
      </div>
      <div class="line state">
        <span class="quiet one-line grows" title={subject}>
          {subject}
        </span>
        <StateBadges ticket={ticket} />
      </div>
      <button type="button" class="plain details-switch" onClick={onDetails}>
        <PanelRight />
        Details
      </button>
      <Result controls={controls} spot="header" />
    </header>
  );
}
