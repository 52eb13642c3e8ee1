import type { NamedCustomer } from "../../chat-types.ts";
import { UNSENT } from "../chat/site.ts";
import { randomHex } from "../server.ts";
import { readStored, readStoredJson, store, storedKeys } from "../storage.ts";

const REPLY_EXPECTED_MS = 7 * 86_400_000;
export const GUEST_SECRET = "deskhandGuest";
const CHATTED_AT = "chattedAt";
/** The first release kept the time of the last reply that was seen. */
const SEEN_AT = "deskhandSeen";
/** Starts the name under which a guest's shelf notes a customer who has been signed in. */
export const SIGNED_IN = "signedIn:";

export function customerIn(token: string | undefined): NamedCustomer | undefined {
  try {
    const payload = atob(token?.split(".")[1]?.replaceAll("-", "+").replaceAll("_", "/") ?? "");
    const bytes = Uint8Array.from(payload, (letter) => letter.charCodeAt(0));
    const { sub, external_id } = JSON.parse(new TextDecoder().decode(bytes));
    if (external_id) return { external_id: String(external_id) };
    if (sub) return { id: String(sub) };
  } catch {
    // The chat will say what is wrong with it.
  }
  return undefined;
}

/** Undefined until someone has opened the chat here as a guest. Each new guest is another person. */
export function currentGuest(): string | undefined {
  const secret = readStored(GUEST_SECRET);
  return secret && `guest ${secret.slice(0, 12)}`;
}

/** Whose draft is whose. A token is new on each page, but names the same customer. */
export function personOf(token: string | undefined): string {
  if (!token) return currentGuest() ?? "guest";
  const customer = customerIn(token);
  if (!customer) return `token ${token.slice(-16)}`;
  return "id" in customer ? `customer ${customer.id}` : `external ${customer.external_id}`;
}

export function forgetGuest(): void {
  for (const key of [GUEST_SECRET, SEEN_AT]) store(key, undefined);
}

export function guestCredential(): string {
  // Never written back, which could undo another tab's forgetting it.
  if (!readStored(GUEST_SECRET)) store(GUEST_SECRET, randomHex());
  return `guest.${readStored(GUEST_SECRET)}`;
}

/** What the site's storage holds for one person, since browsers often deny a frame its own. */
export class SiteShelf {
  private readonly prefix: string;

  constructor(origin: string, person: string) {
    this.prefix = `deskhand:${encodeURIComponent(`${origin} ${person}`)}:`;
  }

  /** Undefined for a key of the storage that is not on this shelf. */
  nameOf(key: string): string | undefined {
    return key.startsWith(this.prefix) ? key.slice(this.prefix.length) : undefined;
  }

  read(): Record<string, unknown> {
    const kept: Record<string, unknown> = {};
    for (const key of storedKeys()) {
      const name = this.nameOf(key);
      const value = name === undefined ? undefined : readStoredJson(key);
      if (name !== undefined && value !== undefined) kept[name] = value;
    }
    return kept;
  }

  keep(name: string, value: unknown): void {
    store(this.prefix + name, JSON.stringify(value));
    if (name.startsWith(UNSENT)) this.noteChat();
  }

  clear(): void {
    for (const name of Object.keys(this.read())) store(this.prefix + name, undefined);
  }

  noteSignIn(customer: NamedCustomer): void {
    this.keep(SIGNED_IN + JSON.stringify(customer), customer);
  }

  forgetSignIn(customer: NamedCustomer): void {
    this.keep(SIGNED_IN + JSON.stringify(customer), undefined);
  }

  signIns(): NamedCustomer[] {
    return Object.entries(this.read()).flatMap(([name, value]) =>
      name.startsWith(SIGNED_IN) ? [value as NamedCustomer] : [],
    );
  }

  noteChat(): void {
    this.keep(CHATTED_AT, Date.now());
  }

  /** A message waits to be sent, or they have chatted so lately that a reply may come. */
  isChatting(): boolean {
    const kept = this.read();
    const chattedAt = Number(kept[CHATTED_AT] ?? Date.parse(readStored(SEEN_AT) ?? ""));
    const hasUnsent = Object.keys(kept).some((name) => name.startsWith(UNSENT));
    return hasUnsent || Date.now() - chattedAt < REPLY_EXPECTED_MS;
  }
}
