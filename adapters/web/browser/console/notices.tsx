import { CloudOff, X } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Time } from "../ui/time.tsx";
import type { PageAddress } from "./address.ts";
import { useEvents } from "./events.ts";
import { useOutgoing, useResending } from "./ticket/outgoing.ts";

const OUTAGES = {
  offline: "The server cannot be reached. Check your network, and that Deskhand is running.",
  interrupted: "Deskhand has lost its database.",
};

/** Says so while the page cannot hear of changes. */
export function ConnectionBanner(): VNode | null {
  const [outage, setOutage] = useState<keyof typeof OUTAGES | null>(null);
  useEvents(({ type }) => {
    if (type === "offline" || type === "interrupted") setOutage(type);
    if (type === "ready") setOutage(null);
  });
  if (!outage) return null;
  return (
    <p class="notice alarm connection" role="alert">
      <CloudOff />
      <span>
        <b>{OUTAGES[outage]}</b> What you see may be out of date. This page keeps trying, and keeps what you
        write.
      </span>
    </p>
  );
}

/** What colleagues have done to the reader's tickets, and what the reader wrote elsewhere that has not gone. */
export function Notices({ address: { page, name, query } }: { address: PageAddress }): VNode {
  const [told, setTold] = useState<{ ticketId: number; text: string; at: string }[]>([]);
  const dismiss = (id: number): void => setTold((all) => all.filter(({ ticketId }) => ticketId !== id));
  useEvents((event) => {
    if (event.type !== "told") return;
    dismiss(event.ticketId);
    setTold((all) => [...all, { ...event, at: new Date().toISOString() }]);
  });
  useResending();
  const openId = Number(page === "tickets" ? name : query.open);
  const stuck = useOutgoing().all.filter(({ state, ticketId }) => state !== "sending" && ticketId !== openId);
  return (
    <div class="notices" role="status">
      {told.map(({ ticketId, text, at }) => (
        <p key={ticketId} class="notice caution">
          <span class="grows">
            <Time at={at} />: {text} {ticketId !== openId && <a href={`#tickets/${ticketId}`}>Open it</a>}
          </span>
          <button type="button" class="link" aria-label="Dismiss" onClick={() => dismiss(ticketId)}>
            <X />
          </button>
        </p>
      ))}
      {stuck.map(({ key, mode, ticketId }) => (
        <p key={key} class="notice alarm">
          <span>
            Your {mode} on ticket #{ticketId} has not been sent. <a href={`#tickets/${ticketId}`}>Open it</a>
          </span>
        </p>
      ))}
    </div>
  );
}
