import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { useRedraw } from "../redraw.ts";
import { agoInWords, momentInWords } from "./times.ts";

const TICK_MS = 30_000;

/** The time, for words that must keep up with it. */
export function useNow(): Date {
  const redraw = useRedraw();
  useEffect(() => {
    const timer = setInterval(redraw, TICK_MS);
    return () => clearInterval(timer);
  }, []);
  return new Date();
}

/** With `ago`, it says how long ago that was. The full date is in its tooltip. */
export function Time({ at, ago }: { at: string; ago?: boolean }): VNode {
  const time = new Date(at);
  const inWords = ago ? agoInWords : momentInWords;
  return (
    <time dateTime={at} title={time.toLocaleString([], { dateStyle: "full", timeStyle: "short" })}>
      {inWords(time, useNow())}
    </time>
  );
}
