import { useLayoutEffect, useState } from "preact/hooks";

// What outlasts a reload. A browser may deny a page its storage, and it then lasts until the page is left.

const PREFIX = "deskhand:";
const unstored = new Map<string, unknown>();
/** The browser raises `storage` only in other tabs. */
const thisTab = new EventTarget();

export function readKept<Value>(name: string): Value | undefined {
  if (unstored.has(name)) return unstored.get(name) as Value | undefined;
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Undefined removes it. */
export function keep(name: string, value: unknown): void {
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + name);
    else localStorage.setItem(PREFIX + name, JSON.stringify(value));
    unstored.delete(name);
  } catch {
    unstored.set(name, value);
  }
  thisTab.dispatchEvent(new Event(name));
}

/** It follows changes from this tab and from others. */
export function useKept<Value>(name: string): [Value | undefined, (value: Value | undefined) => void] {
  const [, setChanges] = useState(0);
  useLayoutEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    const redraw = (): void => setChanges((count) => count + 1);
    thisTab.addEventListener(name, redraw, { signal });
    addEventListener("storage", ({ key }) => key === PREFIX + name && redraw(), { signal });
    return () => leaving.abort();
  }, [name]);
  return [readKept<Value>(name), (value) => keep(name, value)];
}
