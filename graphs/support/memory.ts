import { type Address, audienceKey, clearanceKey } from "../../src/domain/people.ts";
import { truncate } from "../../src/domain/text.ts";
import type { Focus, TurnInput } from "../../src/domain/turn.ts";
import type { LastQuestion } from "../analytics/state.ts";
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

/** A value that the next message may give with no other words. */
export interface AwaitedValue {
  field: ContactField;
  customerId: number;
  /** The bot has not asked for it, but has proposed one, which the asker may correct. */
  isCorrection?: boolean;
}

export interface AboutPerson {
  focus: Focus | null;
  awaiting: AwaitedValue | null;
  /** Their last message opened a ticket or added to one, so the next may be more about it. */
  justReported: boolean;
  /** Set when their last message was a question of the data. */
  lastQuestion?: LastQuestion | null;
}

export interface RecordIds {
  tickets: number[];
  customers: number[];
}

/** What a conversation's checkpoint holds. */
export interface Memory {
  /** Who could read the place when the history was written. */
  readers: string;
  /** It was written in a lead's private chat, and so may hold what only leads may see. */
  isForLead?: boolean;
  chapter: number;
  /** Only what was said in this place. */
  history: Said[];
  /** The ids that tools returned for replies in the history. */
  shown: RecordIds;
  people: Record<Address, AboutPerson>;
}

export function emptyMemory(readers: string, chapter: number): Memory {
  return { readers, chapter, history: [], shown: { tickets: [], customers: [] }, people: {} };
}

/** The memory as this turn may use it: empty in a new chapter, and without the history if its readers have changed. */
export function recall(stored: Memory | undefined, { caller, historyEpoch: chapter }: TurnInput): Memory {
  const readers = caller.audience.kind === "private" ? clearanceKey(caller) : audienceKey(caller.audience);
  const current = stored?.chapter === chapter ? stored : undefined;
  const isForLead = caller.audience.kind === "private" && caller.person.role === "lead";
  if (current?.readers === readers && (isForLead || !current.isForLead)) return { ...current, isForLead };
  return { ...emptyMemory(readers, chapter), isForLead, people: current?.people ?? {} };
}

export function aboutAsker(memory: Memory, { caller, carriedFocus }: TurnInput): AboutPerson {
  const about = memory.people[caller.person.id] ?? { focus: null, awaiting: null, justReported: false };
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
    ...memory,
    history: [
      ...memory.history,
      ...said.map(({ by, text }) => ({ by, text: truncate(text, SAID_LENGTH) })),
    ].slice(-HISTORY_WINDOW),
    shown: { tickets: latest("tickets"), customers: latest("customers") },
    people: Object.fromEntries([...others.slice(1 - PEOPLE_KEPT), [asker, about]]),
  };
}
