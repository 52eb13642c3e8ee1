import type { MemoryItem } from "../../../src/domain/memory.ts";
import { sourceOf } from "../../../src/domain/memory-words.ts";
import { isStaff, mayShowRecords } from "../../../src/domain/people.ts";
import { replyAsText, say } from "../../../src/domain/reply.ts";
import { oneLine } from "../../../src/domain/text.ts";
import { combineFindings, type Findings, type LookUp } from "../findings.ts";
import type { Route, TurnContext } from "../state.ts";
import { mayReferBack } from "./reference.ts";
import { answerToRepeat, dayOf } from "./words.ts";

// Memory beside the records that a turn has fetched. A model gets it as it gets a tool's result.

const MATTERS_SHOWN = 5;
const ACCOUNTS_SHOWN = 2;
const NOTES_SHOWN = 10;
const WORDS_SHOWN = 600;

function asLookUp(tool: string, args: LookUp["args"], data: object[], { tools }: TurnContext): LookUp {
  const result = { success: true as const, data };
  tools.noteRecalled(result);
  return { tool, args, result };
}

async function notesOn(
  customerId: number,
  isForModel: boolean,
  turn: TurnContext,
): Promise<Partial<Findings>> {
  const notes = (await turn.memories.notesFor(turn.input.caller, customerId)).slice(0, NOTES_SHOWN);
  if (notes.length === 0) return {};
  const data = notes.map((note) => ({
    note: note.words,
    source: `${sourceOf(note)}, ${dayOf(note.at, turn)}`,
  }));
  const lookUp = asLookUp("pinned_notes", { customer_id: customerId }, data, turn);
  if (isForModel) return { lookUps: [lookUp] };
  const lines = data.map(({ note, source }) => `• ${note} (${source})`);
  return { records: [say(["Pinned notes, for staff only:", ...lines].join("\n"))] };
}

async function forStaff(
  { isForModel, request }: Route,
  found: Findings,
  turn: TurnContext,
): Promise<Partial<Findings>> {
  if (!mayShowRecords(turn.input.caller)) return {};
  const ofTickets = found.lookUps.flatMap(({ tool, result }) =>
    tool === "get_ticket" && result.success
      ? ((result.data as { customer_id: number | null }).customer_id ?? [])
      : [],
  );
  const inFocus = found.focus?.customerId && !found.focus.ticketId ? [found.focus.customerId] : [];
  const ids = isForModel ? [...inFocus, ...(await turn.memories.accountsIn(request)), ...ofTickets] : inFocus;
  const accounts = [...new Set(ids)].slice(0, ACCOUNTS_SHOWN);
  return combineFindings(await Promise.all(accounts.map((id) => notesOn(id, isForModel, turn))));
}

async function matterAsData(item: MemoryItem, turn: TurnContext): Promise<object> {
  const answer = item.kind === "conversation" ? (await answerToRepeat(item, turn)).answer : [];
  return {
    ...(item.kind === "ticket" && { id: Number(item.id) }),
    kind: item.kind,
    day: dayOf(item.at, turn),
    asked: oneLine(item.words, WORDS_SHOWN),
    status: item.status,
    ...(answer.length > 0 && { answer: oneLine(replyAsText(answer), WORDS_SHOWN) }),
  };
}

/** A model reads words that the examples do not cover, such as another language's. */
async function forAsker(
  { isForModel, isFamiliar, request }: Route,
  turn: TurnContext,
): Promise<Partial<Findings>> {
  if (!isForModel || (isFamiliar !== false && !mayReferBack(request))) return {};
  const items = (await turn.memories.earlierFor(turn.input.caller)).slice(0, MATTERS_SHOWN);
  if (items.length === 0) return {};
  const data = await Promise.all(items.map((item) => matterAsData(item, turn)));
  return { lookUps: [asLookUp("earlier_matters", {}, data, turn)] };
}

/** Staff get the notes of the accounts that they ask about. Anyone else's earlier matters are only for a model. */
export async function withMemory(found: Findings, route: Route, turn: TurnContext): Promise<Findings> {
  const more = isStaff(turn.input.caller.person) ? forStaff(route, found, turn) : forAsker(route, turn);
  return combineFindings([found, await more]);
}
