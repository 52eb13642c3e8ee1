import type { Address } from "../domain/people.ts";

// An account's owner is stored as "Name <address>" by a command, and as any text by an import.

export function ownerText({ name, id }: { name: string; id: Address }): string {
  return `${name} <${id}>`;
}

/** With no address, `id` is null and `name` is the whole text. */
export function readOwner(text: string): { name: string; id: string | null } {
  const [, name = "", id] = /^(.*)<([^<>]+)>/s.exec(text) ?? [];
  return id ? { name: name.trim() || id, id } : { name: text, id: null };
}
