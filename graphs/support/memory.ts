import { type Address, audienceKey, clearanceKey } from "../../src/domain/people.ts";
import { truncate } from "../../src/domain/text.ts";
import type { Focus, TurnInput } from "../../src/domain/turn.ts";
import type { ContactField } from "./details.ts";

const HISTORY_WINDOW = 20;
const SAID_LENGTH = 1200;
const PEOPLE_KEPT = 20;
const IDS_KEPT = 200;

export interface Said {
  /** Null for the bot. */
  by: string | null;
  text: string;
}

export interface AboutPerson {
  focus: Focus | null;
  /** Set when the bot's last reply to them asked for a value. */
  awaiting: { field: ContactField; customerId: number } | null;
  /** Set when the bot's last reply to them offered a person; only then does "yes" accept the offer. */
  offerId: string | null;
}

export interface RecordIds {
  tickets: number[];
  customers: number[];
}

/** What a conversation's checkpoint holds. */
export interface Memory {
  /** Who could read the place when the history was written. */
  readers: string;
  /** Only what was said in this place. */
  history: Said[];
  /** The ids that tools returned for replies in the history. */
  shown: RecordIds;
  people: Record<Address, AboutPerson>;
}

/** The memory as this turn may use it: without the history if its readers, or their link, have changed. */
export function recall(stored: Memory | undefined, { caller }: TurnInput): Memory {
  const readers = caller.audience.kind === "private" ? clearanceKey(caller) : audienceKey(caller.audience);
  if (stored?.readers === readers) return stored;
  return { readers, history: [], shown: { tickets: [], customers: [] }, people: stored?.people ?? {} };
}

export function aboutAsker(memory: Memory, { caller, carriedFocus }: TurnInput): AboutPerson {
  const about = memory.people[caller.person.id] ?? { focus: null, awaiting: null, offerId: null };
  const carriedIsNewer = carriedFocus && carriedFocus.setAt > (about.focus?.setAt ?? "");
  return carriedIsNewer ? { ...about, focus: carriedFocus } : about;
}

export function remember(
  memory: Memory,
  asker: Address,
  about: AboutPerson,
  said: Said[],
  shown: RecordIds,
): Memory {
  const others = Object.entries(memory.people).filter(([person]) => person !== asker);
  const latest = (kind: keyof RecordIds): number[] =>
    [...new Set([...shown[kind], ...memory.shown[kind]])].slice(0, IDS_KEPT);
  return {
    readers: memory.readers,
    history: [
      ...memory.history,
      ...said.map(({ by, text }) => ({ by, text: truncate(text, SAID_LENGTH) })),
    ].slice(-HISTORY_WINDOW),
    shown: { tickets: latest("tickets"), customers: latest("customers") },
    people: Object.fromEntries([...others.slice(1 - PEOPLE_KEPT), [asker, about]]),
  };
}
