import { UNSENT } from "../chat/site.ts";
import { randomHex } from "../server.ts";
import { readStored, readStoredJson, store, storedKeys } from "../storage.ts";

const REPLY_EXPECTED_MS = 7 * 86_400_000;
const GUEST_SECRET = "deskhandGuest";
const CHATTED_AT = "chattedAt";

/** Whose draft is whose. A token is new on each page, but names the same customer. */
export function personOf(token: string | undefined): string {
  if (!token) return "guest";
  try {
    const payload = token.split(".")[1] ?? "";
    const { sub, external_id } = JSON.parse(atob(payload.replaceAll("-", "+").replaceAll("_", "/")));
    if (external_id) return `external ${external_id}`;
    if (sub) return `customer ${sub}`;
  } catch {
    // The chat will say what is wrong with it.
  }
  return `token ${token.slice(-16)}`;
}

export function guestCredential(): string {
  const secret = readStored(GUEST_SECRET) ?? randomHex();
  store(GUEST_SECRET, secret);
  return `guest.${secret}`;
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

  noteChat(): void {
    this.keep(CHATTED_AT, Date.now());
  }

  /** A message waits to be sent, or they have chatted so lately that a reply may come. */
  isChatting(): boolean {
    const kept = this.read();
    // The first release kept the time of the last reply that was seen.
    const chattedAt = Number(kept[CHATTED_AT] ?? Date.parse(readStored("deskhandSeen") ?? ""));
    const hasUnsent = Object.keys(kept).some((name) => name.startsWith(UNSENT));
    return hasUnsent || Date.now() - chattedAt < REPLY_EXPECTED_MS;
  }
}
