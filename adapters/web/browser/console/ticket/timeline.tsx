import { ArrowDown } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { TicketDetail, Timeline, TimelineEntry } from "../../../inbox-types.ts";
import { reasonFor } from "../../server.ts";
import { Problem } from "../../ui/blocks.tsx";
import { queryText } from "../address.ts";
import { load, useLive } from "../api.ts";
import { Entry } from "./entry.tsx";
import { useOutgoing } from "./outgoing.ts";
import { UnsentMessage } from "./unsent.tsx";
import "./timeline.css";

const NEAR_END_PX = 48;

/** The latest page, after what is held from before it. Where the two do not meet, the older is dropped. */
function joined(held: Timeline | undefined, latest: Timeline): Timeline {
  const meeting = held?.entries.findIndex(({ id }) => id === latest.entries[0]?.id) ?? -1;
  if (!held || meeting <= 0) return latest;
  return { entries: [...held.entries.slice(0, meeting), ...latest.entries], earlier: held.earlier };
}

interface Loaded {
  entries: TimelineEntry[];
  problem: string | undefined;
  loadEarlier: (() => Promise<void>) | null;
}

function useTimeline({ id, conversationIds }: TicketDetail): Loaded {
  const path = `inbox/tickets/${id}/timeline`;
  const { value: latest, problem } = useLive<Timeline>(path, {
    tickets: [id],
    conversations: conversationIds,
  });
  const held = useRef<Timeline>(undefined);
  const [earlier, setEarlier] = useState<{ problem?: string }>({});
  held.current = latest && joined(held.current, latest);
  const cursor = held.current?.earlier;

  async function loadEarlier(): Promise<void> {
    try {
      const page = await load<Timeline>(path + queryText({ before: cursor }));
      if (held.current && held.current.earlier === cursor)
        held.current = { ...page, entries: [...page.entries, ...held.current.entries] };
      setEarlier({});
    } catch (error) {
      setEarlier({ problem: reasonFor(error) });
    }
  }
  return {
    entries: held.current?.entries ?? [],
    problem: latest ? earlier.problem : problem,
    loadEarlier: cursor ? loadEarlier : null,
  };
}

export function TicketTimeline({ ticket }: { ticket: TicketDetail }): VNode {
  const { entries, problem, loadEarlier } = useTimeline(ticket);
  const unsent = useOutgoing().of(ticket.id);
  const log = useRef<HTMLDivElement>(null);
  // It follows new entries only for a reader who is at the end, and whose pointer is elsewhere or who has just written.
  const reader = useRef({ isAtEnd: true, followsUntilMoved: true });
  const [hasMoreBelow, setMoreBelow] = useState(false);

  function notePlace(): void {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = log.current ?? {};
    reader.current.isAtEnd = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
    if (reader.current.isAtEnd) setMoreBelow(false);
  }
  function toEnd(): void {
    log.current?.scrollTo({ top: log.current.scrollHeight });
    notePlace();
  }
  useLayoutEffect(() => {
    const { isAtEnd, followsUntilMoved } = reader.current;
    if (isAtEnd && (followsUntilMoved || !log.current?.matches(":hover"))) return toEnd();
    setMoreBelow(true);
    notePlace();
  }, [entries.at(-1)?.id]);
  useLayoutEffect(() => {
    if (unsent.length === 0) return;
    reader.current.followsUntilMoved = true;
    toEnd();
  }, [unsent.at(-1)?.key, unsent.at(-1)?.state]);
  // The box below grows as one writes, and must not hide the last message.
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => reader.current.isAtEnd && toEnd());
    if (log.current) observer.observe(log.current);
    return () => observer.disconnect();
  }, []);

  return (
    <div class="timeline-frame">
      <div
        class="timeline"
        role="log"
        aria-label="Conversation"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
        tabIndex={0}
        ref={log}
        onScroll={notePlace}
        onPointerMove={() => {
          reader.current.followsUntilMoved = entries.length === 0;
        }}
      >
        <Problem text={problem} />
        {loadEarlier && (
          <button type="button" class="earlier" onClick={loadEarlier}>
            Show what came earlier
          </button>
        )}
        {entries.map((entry) => (
          <Entry key={entry.id} entry={entry} />
        ))}
        {ticket.brief && !ticket.isResolved && (
          <p class="notice summary">
            <span>
              <b>The model's summary:</b> {ticket.brief.summary}
            </span>
          </p>
        )}
        {unsent.map((message) => (
          <UnsentMessage
            key={message.key}
            message={message}
            maySend={message.mode === "note" || !ticket.isResolved}
          />
        ))}
      </div>
      {hasMoreBelow && (
        <button type="button" class="primary more-below" onClick={toEnd}>
          <ArrowDown />
          New below
        </button>
      )}
    </div>
  );
}
