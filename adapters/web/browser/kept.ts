import { useLayoutEffect } from "preact/hooks";
import { useRedraw } from "./redraw.ts";
import { readStoredJson, store } from "./storage.ts";

// What outlasts a reload.

const PREFIX = "deskhand:";
/** The browser raises `storage` only in other tabs. */
const thisTab = new EventTarget();

export function readKept<Value>(name: string): Value | undefined {
  return readStoredJson(PREFIX + name) as Value | undefined;
}

/** Undefined removes it. */
export function keep(name: string, value: unknown): void {
  store(PREFIX + name, JSON.stringify(value));
  thisTab.dispatchEvent(new Event(name));
}

/** It follows changes from this tab and from others. */
export function useKept<Value>(name: string): [Value | undefined, (value: Value | undefined) => void] {
  const redraw = useRedraw();
  useLayoutEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    thisTab.addEventListener(name, redraw, { signal });
    addEventListener("storage", ({ key }) => key === PREFIX + name && redraw(), { signal });
    return () => leaving.abort();
  }, [name]);
  return [readKept<Value>(name), (value) => keep(name, value)];
}
