import { useLayoutEffect, useRef } from "preact/hooks";
import type { ConsoleEvent } from "../../console-events.ts";

/** The server's events, and `offline` when the server cannot be reached. */
export type PageEvent = ConsoleEvent | { type: "offline" };

type Listener = (event: PageEvent) => void;

const listeners = new Set<Listener>();

/** Tells every part of this page. */
export function announce(event: PageEvent): void {
  for (const listener of [...listeners]) listener(event);
}

export function useEvents(listener: Listener): void {
  const latest = useRef(listener);
  latest.current = listener;
  useLayoutEffect(() => {
    const hear: Listener = (event) => latest.current(event);
    listeners.add(hear);
    return () => void listeners.delete(hear);
  }, []);
}
