import { createHash } from "node:crypto";
import type { IncomingMessage } from "./message.ts";
import type { Address } from "./people.ts";

/**
 * A form's one identity, in the inbox and on its ticket: its workflow's address, a dot, and a name for its thread.
 * Different people send a workflow's forms, so their tickets must not be merged, linked or erased together.
 */
export function senderOfForm({ sender, place, key }: IncomingMessage): Address {
  const digest = createHash("sha256")
    .update(place.thread ?? key)
    .digest("hex");
  return `${sender}.form-${digest.slice(0, 12)}`;
}

const FORM_SUFFIX = /\.form-[\da-f]{12}$/;

export function isSenderOfForm(sender: Address): boolean {
  return FORM_SUFFIX.test(sender);
}

/** A form's workflow. Any other sender is returned as it is. */
export function sourceOf(sender: Address): Address {
  return sender.replace(FORM_SUFFIX, "") as Address;
}
