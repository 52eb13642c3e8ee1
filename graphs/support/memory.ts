import type { Address } from "../../src/domain/people.ts";
import type { ToolArguments, ToolResult } from "../../src/domain/tools.ts";
import {
  LEAD_ALONE,
  type RecentTranscript,
  readersKey,
  suitsReaders,
  type TranscriptEntry,
} from "../../src/domain/transcript.ts";
import type { Focus, TurnInput } from "../../src/domain/turn.ts";
import { DAY_MS } from "../../src/infra/time.ts";
import type { LastQuestion } from "../analytics/state.ts";
import { idsIn, type RecordIds } from "./checks/evidence.ts";
import { figuresToKeep } from "./checks/figures.ts";
import type { WaitingProcedures } from "./procedures/types.ts";
import type { ContactField } from "./understand/details.ts";

const PEOPLE_KEPT = 20;
const IDS_KEPT = 200;
const MATTER_LASTS_MS = DAY_MS;

/** A value that the next message may give with no other words. */
export interface AwaitedValue {
  field: ContactField;
  customerId: number;
  /** The bot has not asked for it, but has proposed or shown one, which the asker may correct. */
  isCorrection?: boolean;
}

/** A question or a problem that the bot has dealt with by itself, and that is on no ticket. */
export interface Matter {
  /** Where it begins in the transcript. */
  since: number;
  /** Its `intent.topic`. */
  topic: string;
  /** It tells of a problem, and does not only ask. */
  isProblem: boolean;
  /** The path of the page that was last quoted for it. */
  page: string | null;
  /** When it was last spoken of. */
  at: string;
}

export interface AboutPerson {
  /** What to call them in the history. */
  name?: string;
  focus: Focus | null;
  awaiting: AwaitedValue | null;
  /** Their last message opened a ticket or added to one, so the next may be more about it. */
  justReported: boolean;
  /** They have asked after their tickets, or the one in `focus`, and spoken of nothing else since. */
  justChased?: boolean;
  /** The arguments of the list of tickets that staff were last shown, which "those" narrows. */
  lastList?: ToolArguments;
  /** Set when their last message was a question of the data. */
  lastQuestion?: LastQuestion | null;
  matter?: Matter | undefined;
  /** The page that was quoted for a matter that has since gone on a ticket. Questions on that ticket may be about it. */
  pageOfTicket?: { ticketId: number; path: string };
}

export const STRANGER: AboutPerson = { focus: null, awaiting: null, justReported: false };

/** What a conversation's checkpoint holds: the graph's working state. What was said is in the transcript. */
export interface Memory {
  /** The `readersKey` of the last turn. */
  readers: string;
  historyEpoch: number;
  /** The position in the transcript before which nothing is used. */
  historyStart: number;
  /** The ids that tools returned for replies in the history. */
  shown: RecordIds;
  /** The amounts and codes in what tools returned to a model, which it may repeat in a later answer. */
  figures?: string[];
  people: Record<Address, AboutPerson>;
  /** These outlast a resolve, since a lead may take days. */
  procedures?: WaitingProcedures;
}

/** As release 0.1.0 stored it, with a copy of the words. It stays so until its conversation's next turn. */
export interface LegacyMemory extends Pick<Memory, "readers" | "shown" | "people"> {
  isForLead?: boolean;
  chapter: number;
  /** A message and an answer for each turn. `by` is a person's name, or null for the bot. */
  history: { by: string | null; text: string }[];
}

export interface Usable {
  memory: Memory;
  history: TranscriptEntry[];
}

function fromLegacy(legacy: LegacyMemory, { entries, turnPosition }: RecentTranscript): Memory {
  const graphTurns = entries.filter(({ kind, wasGraphTurn }) => kind === "message" && wasGraphTurn);
  const rememberedTurns = Math.floor(legacy.history.length / 2);
  const firstRemembered = graphTurns[Math.max(graphTurns.length - rememberedTurns, 0)];
  return {
    readers: legacy.isForLead ? LEAD_ALONE : legacy.readers,
    historyEpoch: legacy.chapter,
    historyStart: firstRemembered?.position ?? turnPosition,
    shown: legacy.shown,
    people: legacy.people,
  };
}

/** The entries from the start on, and since the place last had other readers. `assumed` stands for an unknown audience. */
function usableEntries(
  { entries }: RecentTranscript,
  { historyStart, readers }: Memory,
  assumed: string | null,
): TranscriptEntry[] {
  const sinceStart = entries.filter(({ position }) => position >= historyStart);
  const lastForOthers = sinceStart.findLastIndex(
    ({ audience }) => !suitsReaders(audience ?? assumed, readers),
  );
  return sinceStart.slice(lastForOthers + 1);
}

/** What this turn may use: nothing from before a resolve, and no history that was written for other readers. */
export function usableIn(
  checkpointed: Memory | LegacyMemory | undefined,
  transcript: RecentTranscript,
  { caller, historyEpoch }: Pick<TurnInput, "caller" | "historyEpoch">,
): Usable {
  const readers = readersKey(caller);
  const stored =
    checkpointed && "chapter" in checkpointed ? fromLegacy(checkpointed, transcript) : checkpointed;
  const current = stored?.historyEpoch === historyEpoch ? stored : undefined;
  if (current && suitsReaders(current.readers, readers)) {
    const memory = { ...current, readers };
    return { memory, history: usableEntries(transcript, memory, current.readers) };
  }

  // A person may have had the conversation before the graph ever ran. But if it has run and its checkpoint is gone,
  // retention or an erasure meant the conversation to be forgotten.
  const isFirstRun = !stored && historyEpoch === 0 && !transcript.entries.some((entry) => entry.wasGraphTurn);
  const memory = {
    readers,
    historyEpoch,
    historyStart: isFirstRun ? 0 : transcript.turnPosition,
    shown: { tickets: [], customers: [] },
    people: current?.people ?? {},
    ...(stored?.procedures && { procedures: stored.procedures }),
  };
  return { memory, history: isFirstRun ? usableEntries(transcript, memory, null) : [] };
}

export function aboutAsker(memory: Memory, { caller, carriedFocus }: TurnInput): AboutPerson {
  const { matter, ...stored } = memory.people[caller.person.id] ?? STRANGER;
  const isCurrent =
    matter && matter.since >= memory.historyStart && Date.now() - Date.parse(matter.at) < MATTER_LASTS_MS;
  const about = { ...stored, ...(isCurrent && { matter }) };
  const carriedIsNewer = carriedFocus && carriedFocus.setAt > (about.focus?.setAt ?? "");
  return carriedIsNewer ? { ...about, focus: carriedFocus } : about;
}

export function lastAnswerIn({ entries }: RecentTranscript): string {
  return entries.findLast(({ kind }) => kind === "answer")?.text ?? "";
}

/** `results` are those that this place may see. `wereModels` when a model has read them, and may quote them later. */
export function remember(
  memory: Memory,
  asker: Address,
  about: AboutPerson,
  results: ToolResult[],
  wereModels: boolean,
): Memory {
  const shown = idsIn(results);
  const others = Object.entries(memory.people).filter(([person]) => person !== asker);
  const latest = (kind: keyof RecordIds): number[] =>
    [...new Set([...shown[kind], ...memory.shown[kind]])].slice(0, IDS_KEPT);
  return {
    ...memory,
    shown: { tickets: latest("tickets"), customers: latest("customers") },
    ...(wereModels && { figures: figuresToKeep(results, memory.figures ?? []) }),
    people: Object.fromEntries([...others.slice(1 - PEOPLE_KEPT), [asker, about]]),
  };
}
