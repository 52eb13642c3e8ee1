import { useLayoutEffect, useRef } from "preact/hooks";

/** By what they do. `key` is the character that is typed, on any keyboard's layout. */
export const SHORTCUTS = {
  next: { key: "j", does: "Open the next in the list" },
  previous: { key: "k", does: "Open the one before" },
  select: { key: "x", does: "Select the open ticket, to act on several" },
  reply: { key: "r", does: "Write a reply" },
  note: { key: "n", does: "Write a note" },
  claim: { key: "c", does: "Claim" },
  assign: { key: "a", does: "Assign" },
  priority: { key: "p", does: "Set the priority" },
  tag: { key: "t", does: "Add tags" },
  waiting: { key: "w", does: "Set who it is waiting on" },
  snooze: { key: "s", does: "Snooze" },
  merge: { key: "m", does: "Merge" },
  // With Shift, since the customer is told and a stray key must not do that.
  resolve: { key: "E", does: "Resolve" },
  search: { key: "/", does: "Search" },
  help: { key: "?", does: "Show these keys" },
};

export type Shortcut = keyof typeof SHORTCUTS;

const TAKES_TYPING = "textarea, select, input:not([type=checkbox])";

/** Hears plain keys, unless they are typed into a box or a dialog is open. Return true for one that was used. */
export function useKeys(onKey: (key: string) => boolean): void {
  const latest = useRef(onKey);
  latest.current = onKey;
  useLayoutEffect(() => {
    function hear(event: KeyboardEvent): void {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (document.activeElement?.matches(TAKES_TYPING) || document.querySelector("dialog[open]")) return;
      // Caps Lock is not Shift.
      if (latest.current(event.shiftKey ? event.key : event.key.toLowerCase())) event.preventDefault();
    }
    addEventListener("keydown", hear);
    return () => removeEventListener("keydown", hear);
  }, []);
}

export function useShortcuts(handlers: Partial<Record<Shortcut, () => unknown>>): void {
  useKeys((key) => {
    const found = Object.entries(handlers).find(([name]) => SHORTCUTS[name as Shortcut].key === key);
    found?.[1]();
    return found !== undefined;
  });
}

export function keyInWords(name: Shortcut): string {
  const { key } = SHORTCUTS[name];
  return key === key.toLowerCase() ? key.toUpperCase() : `Shift ${key}`;
}
