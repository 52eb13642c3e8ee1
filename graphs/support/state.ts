import { Annotation, UntrackedValueChannel } from "@langchain/langgraph";
import type { ConfirmationAnswer } from "../../src/domain/confirmations.ts";
import type { HelpOutcome, Passage } from "../../src/domain/help.ts";
import type { Intent, IntentClassifier, ScoredIntent } from "../../src/domain/intent.ts";
import type { StoredFile } from "../../src/domain/message.ts";
import type { Address, Person } from "../../src/domain/people.ts";
import type { Reply, ReplyPart } from "../../src/domain/reply.ts";
import type { TranscriptEntry, TurnTranscript } from "../../src/domain/transcript.ts";
import type { HandoffReason, TraceStep, TurnInput, TurnResult } from "../../src/domain/turn.ts";
import type { Wording } from "../../src/domain/wording.ts";
import type { ToolSession } from "../../src/tools/session.ts";
import type { Inquiry, Report } from "../analytics/state.ts";
import type { TurnModel } from "../common/turn-model.ts";
import type { Chosen, Option } from "./choices.ts";
import { combineFindings, type Findings, type HelpSearch, type NewFocus } from "./findings.ts";
import type { Memory } from "./memory.ts";
import type { Details } from "./understand/details.ts";

/** What the router made of the message. */
export interface Route {
  requests: ScoredIntent[];
  details: Details;
  urgent: boolean;
  /** Answers to confirmations, by button or in words. */
  answers: ConfirmationAnswer[];
  /** The support node should give the model the last word. */
  needsModel: boolean;
  /** The asker picked the request by button. */
  isChosen: boolean;
  /** When the router is unsure: what to offer, if nothing else answers. */
  mayMean: Option[];
  /** The whole reply, when the message needs no other node. */
  lines: Reply;
}

/** What the asker said yes to in this message, where the rest of the turn depends on it. */
export type Confirmed =
  /** An offer to fetch a person for an earlier request, whose `intent.topic` this is. */
  | { kind: "offer"; request: string; topic: string }
  /** A look-up that the model wanted. The model goes on from its result. */
  | { kind: "look-up" }
  /** The words of a ticket or an escalation. A card quotes these, and not the "yes". */
  | { kind: "words"; request: string };

/** The main text of a reply. */
export type Explanation =
  /** `prose` is not yet checked. `records` are those that the model fetched, and replace any fetched for it. */
  | { from: "model"; prose: string; sources: Passage[]; records: Reply | null }
  | { from: "help page"; quotation: Reply; sources: Passage[] };

/** What the support node decided to say and do. */
export interface SupportResponse {
  explanation: Explanation | null;
  /** Sentences that code wrote. */
  lines: Reply;
  /** Buttons to end with. */
  choice: Option[];
  /** Set to offer a person: the label of the button. */
  offerLabel: string | null;
  /** Set to fetch a person now. */
  handoffReason: HandoffReason | null;
  helpOutcome: HelpOutcome["outcome"] | null;
  /** The customer whom the model looked up. */
  focus: NewFocus | null;
}

export const NO_RESPONSE: SupportResponse = {
  explanation: null,
  lines: [],
  choice: [],
  offerLabel: null,
  handoffReason: null,
  helpOutcome: null,
  focus: null,
};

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
  helpSearches: forOneTurn<HelpSearch[]>([]),
  // support
  response: forOneTurn<SupportResponse>(NO_RESPONSE),
  // analytics
  report: forOneTurn<Report | null>(null),
  // synthesize
  result: new UntrackedValueChannel<Omit<TurnResult, "trace" | "checkpointId">>(),
  // Every node adds its step.
  trace: forOneTurn<TraceStep[]>([]),
});

export type State = typeof SupportState.State;

/** How the operator has set the bot up. None of it grants a permission. */
export interface Character {
  name: string;
  company?: string | undefined;
  tone?: string | undefined;
  instructions?: string | undefined;
  wording: Wording;
  /** Guests can link themselves with a code by mail. */
  canVerify: boolean;
}

/** What a node has beside the state. None of it is stored. */
export interface TurnContext {
  /** After a choice, its content is the message that the choice was about. */
  input: TurnInput;
  chosen: Chosen | null;
  tools: ToolSession;
  transcript: TurnTranscript;
  /** Null for anyone but staff. It names those in the history whom the bot has not answered. */
  staffMember(person: Address): Promise<Person | null>;
  model: TurnModel;
  classifier: IntentClassifier;
  character: Character;
  analytics: Pick<Inquiry, "memory" | "timeZone" | "font">;
  /** Says a template, as the operator has worded it. */
  line(...args: Parameters<Wording>): ReplyPart;
  /** The message's images, when the model takes them. */
  images: StoredFile[];
}

/** A node returns the channels that it writes, and its decision in a few words for the trace. */
export type SupportNode<Writes extends keyof State> = (
  state: State,
  turn: TurnContext,
) => Promise<Pick<State, Writes> & { decision: string }>;

export function requestFor(route: Route, ...intents: Intent[]): ScoredIntent | undefined {
  return route.requests.find(({ intent }) => intents.includes(intent));
}

export const TALK_TO_A_PERSON = "Talk to a person";
export const PASS_IT_ON = "Pass it on";
