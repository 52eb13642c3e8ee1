import { useState } from "preact/hooks";

// What outlasts a reload. A browser may deny a page its storage, and it then lasts until the page is left.

const PREFIX = "deskhand:";
const unstored = new Map<string, unknown>();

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
}

export function useKept<Value>(name: string): [Value | undefined, (value: Value | undefined) => void] {
  const [, setWrites] = useState(0);
  function write(value: Value | undefined): void {
    keep(name, value);
    setWrites((count) => count + 1);
  }
  return [readKept<Value>(name), write];
}
