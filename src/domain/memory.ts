import type { Place } from "./message.ts";
import type { Address, Caller } from "./people.ts";
import type { TicketStatus } from "./records.ts";
import type { Reply } from "./reply.ts";

/** A `finding` is a report that a member of staff was given. */
export const MEMORY_KINDS = ["note", "conversation", "ticket", "finding"] as const;

export type MemoryKind = (typeof MEMORY_KINDS)[number];

/** Something that is remembered from one conversation to another, with its source and its audience. */
export interface MemoryItem {
  kind: MemoryKind;
  /** Among its kind. A ticket's is its number. */
  id: string;
  /** The account that it is about, or that its writer acted for then. */
  customerId: number | null;
  person: Address | null;
  personName: string | null;
  /** Null when it was not said in a chat. */
  place: Place | null;
  /** The `audienceKey` of those who could read it. */
  audience: string;
  /** Everyone in its account can read it already. That holds for any ticket which is not private, wherever it was raised. */
  accountMayRead: boolean;
  at: Date;
  /** What was asked, reported or pinned. */
  words: string;
  /** Its `intent.topic`. */
  topic: string | null;
  /** What came of it. Null for a note. */
  status: TicketStatus | "answered" | "unanswered" | null;
  report: RememberedReport | null;
}

/** What it takes to run a report again. */
export interface RememberedReport {
  question: string;
  /** What it showed, in full, also where the question only followed on from another. */
  title: string;
  /** That other question, as the analytics graph keeps it. */
  previous: object | null;
  /** How many parts of its post are the report. */
  parts: number;
}

/** What a turn leaves to be remembered. */
export type Memorable =
  | { kind: "conversation"; topic: string; isAnswered: boolean }
  | { kind: "finding"; report: RememberedReport };

/** Memory, as a turn reads it. */
export interface Memories {
  /** The caller's earlier matters that may be recalled where they ask, newest first. For staff, their own findings. */
  earlierFor(caller: Caller): Promise<MemoryItem[]>;
  /** The parts of its post that answered it, as they were delivered. Null if it never was. */
  answerTo(item: MemoryItem): Promise<Reply | null>;
  /** The pages and saved answers that its answer was from. */
  sourcesOf(item: MemoryItem): Promise<string[]>;
  /** Empty for all but staff among staff. */
  notesFor(caller: Caller, customerId: number): Promise<MemoryItem[]>;
  /** The ids of the accounts that a text names. */
  accountsIn(text: string): Promise<number[]>;
}

export type ItemName = Pick<MemoryItem, "kind" | "id">;

/** Names an item on a button or in a request, as in `note-12`. */
export function keyOf({ kind, id }: ItemName): string {
  return `${kind}-${id}`;
}

export function readKey(key: string): ItemName | null {
  const [, name, id] = /^([a-z]+)-(\d{1,18})$/.exec(key) ?? [];
  const kind = MEMORY_KINDS.find((one) => one === name);
  return kind && id ? { kind, id } : null;
}

/** The topic of a button that asks which item is meant is one of these, and then the item's key. A yes picks an only one. */
export const CANDIDATE = "recall ";
export const ONLY_CANDIDATE = `${CANDIDATE}only `;

/** Whether a question that waits asks which item is meant. */
export function asksWhichItem({ kind, args }: { kind: string; args: object }): boolean {
  const { options = [] } = args as { options?: { topic: string }[] };
  return kind === "choice" && options.some(({ topic }) => topic.startsWith(CANDIDATE));
}

/** "remember: …" and "remember for Acme: …", with the account and the note's words. */
export const NOTE_FORM = /^remember(?: (?:for|about) (?!(?:this|them|later)\b)([^:\n]{1,80}?))? ?:(.*)$/is;
