import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const NEAR_END_PX = 40;

export interface Scrolling {
  /** For the element that scrolls, which must have one child. */
  ref: RefObject<HTMLDivElement | null>;
  isAtEnd: boolean;
  toEnd(): void;
}

/** Keeps a log at its end as it grows, unless the reader has scrolled back. */
export function useScrolling(): Scrolling {
  const ref = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const [isAtEnd, setAtEnd] = useState(true);

  function toEnd(): void {
    follows.current = true;
    setAtEnd(true);
    ref.current?.scrollTo({ top: ref.current.scrollHeight });
  }

  useLayoutEffect(() => {
    const log = ref.current;
    if (!log?.firstElementChild) return;
    let lastTop = log.scrollTop;
    function track(): void {
      if (!log) return;
      // Growth also leaves the end, and is no wish to read back.
      if (log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_END_PX) follows.current = true;
      else if (log.scrollTop < lastTop) follows.current = false;
      lastTop = log.scrollTop;
      setAtEnd(follows.current);
    }
    const observer = new ResizeObserver(() => {
      track();
      if (follows.current) toEnd();
      lastTop = log.scrollTop;
    });
    observer.observe(log);
    observer.observe(log.firstElementChild);
    log.addEventListener("scroll", track);
    return () => observer.disconnect();
  }, []);
  return { ref, isAtEnd, toEnd };
}
