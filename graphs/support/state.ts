import { Annotation, UntrackedValueChannel } from "@langchain/langgraph";
import type { Act, TicketStep } from "../../src/domain/acts.ts";
import type { ConfirmationAnswer } from "../../src/domain/confirmations.ts";
import type { Guidance } from "../../src/domain/guidance.ts";
import type { HelpOutcome, Passage } from "../../src/domain/help.ts";
import type { IntentClassifier } from "../../src/domain/intent.ts";
import type { Memories } from "../../src/domain/memory.ts";
import type { StoredFile } from "../../src/domain/message.ts";
import type { Address, Person } from "../../src/domain/people.ts";
import type { Reply, ReplyPart } from "../../src/domain/reply.ts";
import type { RecentTranscript, TranscriptEntry } from "../../src/domain/transcript.ts";
import type { HandoffReason, TraceStep, TurnInput, TurnResult } from "../../src/domain/turn.ts";
import type { Template, Wording } from "../../src/domain/wording.ts";
import type { ReadMeaning } from "../../src/models/classifier/by-meaning.ts";
import type { ToolSession } from "../../src/tools/session.ts";
import type { Inquiry, Report } from "../analytics/state.ts";
import type { TurnModel } from "../common/turn-model.ts";
import type { Chosen, Option } from "./choices.ts";
import { combineFindings, type Findings, type NewFocus } from "./findings.ts";
import type { HelpSearch } from "./help/find.ts";
import type { Memory } from "./memory.ts";
import type { Move, ProcedureAccess, ProcedureTurn, Run } from "./procedures/types.ts";
import type { Recollection } from "./recall/recollection.ts";
import type { Reading } from "./understand/read.ts";

/** What the router made of the message. */
export interface Route extends Reading {
  /** Answers to confirmations, by button or in words. */
  answers: ConfirmationAnswer[];
  /** The model decides what is done. The acts are then only what to fall back on. */
  isForModel: boolean;
  /** The asker picked the act by button. */
  isChosen: boolean;
  hasSavedAnswer?: boolean;
  /** The whole reply, when the message needs no other node. */
  lines: Reply;
  /** The asker's procedures that wait, and what the message does about one. A model may choose otherwise. */
  runs: Run[];
  move: Move | null;
  /** Set when the message refers to something in memory. */
  recalled?: Recollection;
}

/** The part of a route that one way of reading settles, and why, for the trace. */
export type Routing = Partial<Route> & { decision: string };

/** What the asker said yes to in this message, where the rest of the turn depends on it. */
export type Confirmed =
  /** An offer to fetch a person for an earlier request, whose `intent.topic` this is. */
  | { kind: "offer"; request: string; topic: string }
  /** A look-up that the model wanted. The model goes on from its result. */
  | { kind: "look-up" }
  /** The words of a ticket or an escalation. A card quotes these, and not the "yes". */
  | { kind: "words"; request: string };

/** What the support node has done, and has to say. */
export interface SupportResponse {
  /** What the message was taken for in the end. */
  acts: Act[];
  /** The model's checked answer, or quoted pages. */
  explanation: Reply;
  sources: Passage[];
  /** Sentences that code wrote. */
  lines: Reply;
  /** How to word the receipts of these tickets, where the tool's own would not fit. */
  receipts: { ticketId: number; template: Template }[];
  /** Buttons to end with. */
  choice: Option[];
  /** Set to offer a person: the label of the button. */
  offerLabel: Template | null;
  /** Set to fetch a person now. */
  handoff: { reason: HandoffReason; request: string; ticketId: number | null } | null;
  steps: TicketStep[];
  helpOutcome: HelpOutcome | null;
  focus: NewFocus | null;
  /** A model has answered or acted. */
  isModels: boolean;
}

/** Lists are joined. Of a single value, the first act's stands. */
export function combineResponses(parts: Partial<SupportResponse>[]): SupportResponse {
  const first = <Key extends keyof SupportResponse>(key: Key): SupportResponse[Key] | null =>
    parts.find((part) => part[key])?.[key] ?? null;
  return {
    acts: parts.flatMap((part) => part.acts ?? []),
    explanation: parts.flatMap((part) => part.explanation ?? []),
    sources: parts.flatMap((part) => part.sources ?? []),
    lines: parts.flatMap((part) => part.lines ?? []),
    receipts: parts.flatMap((part) => part.receipts ?? []),
    steps: parts.flatMap((part) => part.steps ?? []),
    choice: parts.find((part) => part.choice?.length)?.choice ?? [],
    offerLabel: first("offerLabel"),
    handoff: first("handoff"),
    helpOutcome: first("helpOutcome"),
    focus: first("focus"),
    isModels: first("isModels") ?? false,
  };
}

/** A channel that is never checkpointed. It holds `initial` until its node writes it, and if that node is skipped. */
function forOneTurn<Value>(initial: Value): UntrackedValueChannel<Value> {
  return new UntrackedValueChannel({ initialValueFactory: () => initial });
}

/** Only `memory` is checkpointed, so no fetched record outlives its turn. Most channels have one writer. */
export const SupportState = Annotation.Root({
  // The router drops what this turn may not use, and synthesize adds what the next one needs.
  // Until the router has run, it may be missing or a `LegacyMemory`.
  memory: Annotation<Memory>,
  // router
  history: forOneTurn<TranscriptEntry[]>([]),
  route: new UntrackedValueChannel<Route>(),
  // customer-data
  confirmed: forOneTurn<Confirmed | null>(null),
  findings: forOneTurn<Findings>(combineFindings([])),
  help: forOneTurn(new Map<Act, HelpSearch>()),
  // support
  response: forOneTurn<SupportResponse>(combineResponses([])),
  procedure: forOneTurn<ProcedureTurn | null>(null),
  // analytics
  report: forOneTurn<Report | null>(null),
  // synthesize
  result: new UntrackedValueChannel<Omit<TurnResult, "trace" | "checkpointId">>(),
  // Every node adds its step.
  trace: forOneTurn<TraceStep[]>([]),
});

export type State = typeof SupportState.State;

/** What the message was taken for in the end. */
export function actsOf({ route, response }: State): Act[] {
  return response.acts.length > 0 ? response.acts : route.acts;
}

/** How the operator has set the bot up. None of it grants a permission. */
export interface Character {
  name: string;
  company?: string | undefined;
  tone?: string | undefined;
  instructions?: string | undefined;
  guidance: Guidance[];
  wording: Wording;
  /** Guests can link themselves with a code by mail. */
  canVerify: boolean;
  /** When the desk is open, and whether it is now, for a model to read. */
  describeHours(): string;
  /** In the desk's time zone. */
  formatTime(time: Date): string;
}

/** What a node has beside the state. None of it is stored. */
export interface TurnContext {
  /** After a choice, its content is the message that the choice was about. */
  input: TurnInput;
  chosen: Chosen | null;
  tools: ToolSession;
  transcript: RecentTranscript;
  memories: Memories;
  /** Null for anyone but staff. It names those in the history whom the bot has not answered. */
  staffMember(person: Address): Promise<Person | null>;
  model: TurnModel;
  classifier: IntentClassifier;
  /** The encoder's opinion of what a sentence claims. */
  readClaim: ReadMeaning;
  /** The saved answer to a message, and whether the message holds nothing but its question. */
  findSaved?: ((text: string) => Promise<{ answer: Passage | null; isWhole: boolean }>) | undefined;
  character: Character;
  procedures: ProcedureAccess;
  analytics: Pick<Inquiry, "memory" | "timeZone" | "font">;
  /** Says a template, as the operator has worded it. */
  line(...args: Parameters<Wording>): ReplyPart;
  /** Those of the message's files that the model can read. */
  attached: { images: StoredFile[]; texts: { name: string; text: string }[] };
}

/** A node returns the channels that it writes, and its decision in a few words for the trace. */
export type SupportNode<Writes extends keyof State> = (
  state: State,
  turn: TurnContext,
) => Promise<Pick<State, Writes> & { decision: string }>;
