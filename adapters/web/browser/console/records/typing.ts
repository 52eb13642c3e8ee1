import { useEffect, useRef } from "preact/hooks";

const PAUSE_MS = 180;

export const LONGEST_SEARCH = 200;

/** Calls `settle` once `typed` has stayed the same for a moment. */
export function useAfterTyping(typed: string, settle: (typed: string) => void): void {
  const latest = useRef(settle);
  latest.current = settle;
  useEffect(() => {
    const timer = setTimeout(() => latest.current(typed), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
}
