import type { MemoryItem } from "./memory.ts";

// An item in words for staff.

function whereSaid({ kind, audience, place }: MemoryItem): string | null {
  if (kind === "note" || !place) return null;
  if (audience === "private") return "in private";
  if (audience === "staff") return "among staff";
  return audience === "open" ? "in an open channel" : "in their company's channel";
}

/** What it is, who said it where, and what came of it. */
export function sourceOf(item: MemoryItem): string {
  const { kind, id, personName, status } = item;
  const what = { note: "Pinned", conversation: "Asked", ticket: `Ticket #${id}, raised`, finding: "Asked" }[
    kind
  ];
  const source = [what, personName && `by ${personName}`, whereSaid(item)].filter(Boolean).join(" ");
  const outcome = kind === "finding" ? null : status?.replace("_", " ");
  return [source.replace(/, raised$/, ""), outcome].filter(Boolean).join(", ");
}
