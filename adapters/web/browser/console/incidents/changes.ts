import { useEffect } from "preact/hooks";
import type { IncidentCounts, IncidentReceipt, SentWords } from "../../../incident-types.ts";
import { type Command, useCommand, useLive } from "../api.ts";
import { announce } from "../events.ts";

const PROGRESS_MS = 3000;

/** The server's own notice may be slow, or its stream down. */
function refresh(): void {
  announce({ type: "changed", topic: "incidents", ids: null });
}

export function useIncidentCommand(): Command<IncidentReceipt> {
  return useCommand<IncidentReceipt>("incidents", refresh);
}

/** They are 0 until they are known. A proposal also ends when its tickets are resolved. */
export function useIncidentCounts(): IncidentCounts {
  const { value } = useLive<IncidentCounts>("incidents/counts", (counts) => ({
    incidents: true,
    tickets: counts?.proposed ? true : [],
  }));
  return value ?? { open: 0, proposed: 0 };
}

/** An announcement's arrival changes no ticket, so no event tells of it. */
export function useReloadWhileSending(sent: SentWords[] | undefined, reload: () => void): void {
  const isSending = sent?.some(({ waiting }) => waiting > 0);
  useEffect(() => {
    if (!isSending) return;
    const timer = setInterval(() => document.hidden || reload(), PROGRESS_MS);
    return () => clearInterval(timer);
  }, [isSending]);
}
