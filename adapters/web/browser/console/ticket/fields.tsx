import { Bot, ChevronDown, GitMerge, Link, Plus, Siren, Trash2, X } from "lucide-preact";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { TicketDetail } from "../../../inbox-types.ts";
import { Time } from "../../ui/time.tsx";
import { useShortcuts } from "../shortcuts.ts";
import type { Controls } from "./controls.tsx";
import type { EditName } from "./edit-dialog.tsx";
import { Result } from "./result.tsx";
import { PRIORITY_NAMES, WAITED_ON } from "./words.ts";

interface Props {
  ticket: TicketDetail;
  controls: Controls;
}

/** The rarer actions. One that no longer applies stays in its place, so that the next does not slide under the pointer. */
function MoreActions({ ticket, controls: { run, edit } }: Props): VNode {
  const { isResolved, isEscalated, mayHandBack, mayDismiss, guests } = ticket;
  const actions = [
    { icon: GitMerge, label: "Merge into another", applies: true, start: () => edit("merge") },
    {
      icon: Siren,
      label: "Escalate to the leads",
      applies: !isEscalated,
      start: () => run({ name: "escalate" }, "fields"),
    },
    {
      icon: Bot,
      label: "Hand back to the bot",
      applies: mayHandBack,
      start: () => run({ name: "hand_back" }, "fields"),
    },
    { icon: Link, label: "Link to a customer", applies: guests.length > 0, start: () => edit("link") },
    {
      icon: Trash2,
      label: "Not a request",
      applies: mayDismiss,
      start: () => run({ name: "dismiss" }, "fields"),
    },
  ];
  const offered = useRef(new Set<string>()).current;
  for (const { label, applies } of actions) if (applies && !isResolved) offered.add(label);
  const shown = [...offered].flatMap((label) => actions.filter((action) => action.label === label));
  return (
    <div class="more-actions">
      {shown.map(({ icon: Icon, label, applies, start }) => {
        const isPossible = applies && !isResolved;
        return (
          <button
            key={label}
            type="button"
            class="plain"
            aria-disabled={!isPossible}
            onClick={() => isPossible && start()}
          >
            <Icon />
            {label}
          </button>
        );
      })}
    </div>
  );
}

/** A tag that is removed keeps its place, struck out, so that a second click cannot remove the next. */
function Tags({ ticket, controls }: Props): VNode {
  const seen = useRef(new Set<string>()).current;
  for (const tag of ticket.tags) seen.add(tag);
  return (
    <div class="tags">
      <button type="button" class="badge" onClick={() => controls.edit("tag")}>
        <Plus />
        Add a tag
      </button>
      {[...seen].map((tag) => {
        const isRemoved = !ticket.tags.includes(tag);
        return (
          <span key={tag} class={isRemoved ? "badge" : "badge accent"}>
            {isRemoved ? <del class="one-line">{tag}</del> : <span class="one-line">{tag}</span>}
            <button
              type="button"
              class="link"
              aria-label={`Remove the tag ${tag}`}
              aria-disabled={isRemoved}
              onClick={() => isRemoved || controls.run({ name: "untag", tags: tag }, "fields")}
            >
              <X />
            </button>
          </span>
        );
      })}
    </div>
  );
}

export function TicketFields({ ticket, controls }: Props): VNode {
  const { owner, priority, waitingOn, isResolved, openedAt, rating } = ticket;
  const { edit } = controls;
  useShortcuts({
    assign: () => edit("assign"),
    priority: () => edit("priority"),
    waiting: () => edit("waiting"),
    tag: () => edit("tag"),
    merge: () => edit("merge"),
  });
  const field = (name: EditName, label: string, value: string): VNode => (
    <>
      <dt>{label}</dt>
      <dd>
        <button
          type="button"
          class="plain value"
          aria-label={`${label}: ${value}`}
          onClick={() => edit(name)}
        >
          <span class="one-line grows" title={value}>
            {value}
          </span>
          <ChevronDown />
        </button>
      </dd>
    </>
  );
  return (
    <section aria-label="Ticket">
      <dl class="facts">
        {field("assign", "Assignee", owner?.name ?? "Nobody")}
        {field("priority", "Priority", PRIORITY_NAMES[priority])}
        {field("waiting", "Waiting on", isResolved ? "Nobody" : WAITED_ON[waitingOn])}
        <dt>Opened</dt>
        <dd class="fixed">
          <Time at={openedAt} />
        </dd>
      </dl>
      <MoreActions ticket={ticket} controls={controls} />
      <Tags ticket={ticket} controls={controls} />
      <Result controls={controls} spot="fields" />
      {rating && (
        <p class={rating === "good" ? "notice good" : "notice alarm"}>The customer rated this {rating}.</p>
      )}
    </section>
  );
}
