import { Annotation, UntrackedValueChannel } from "@langchain/langgraph";
import type { Intent, IntentClassifier, ScoredIntent } from "../../src/domain/intent.ts";
import type { Press } from "../../src/domain/message.ts";
import type { Reply } from "../../src/domain/reply.ts";
import type { ToolArguments, ToolResult } from "../../src/domain/tools.ts";
import type { Focus, HandoffReason, TraceStep, TurnInput, TurnResult } from "../../src/domain/turn.ts";
import type { ToolSession } from "../../src/tools/session.ts";
import type { ContactField, Details } from "./details.ts";
import type { Memory } from "./memory.ts";
import type { TurnModel } from "./turn-model.ts";

/** What the router made of the message. */
export interface Route {
  requests: ScoredIntent[];
  details: Details;
  urgent: boolean;
  /** Answers to confirmations, by button or in words. */
  presses: Press[];
  /** The support node should give the model the last word. */
  needsModel: boolean;
}

export interface LookUp {
  tool: string;
  args: ToolArguments;
  result: ToolResult;
}

/** The answer as the nodes build it up. */
export interface Draft {
  /** Sentences and buttons that code wrote. */
  lines: Reply;
  /** Records to show. */
  records: Reply;
  /** What was fetched, for the model to work from. */
  lookUps: LookUp[];
  /** What the model wrote, not yet checked. */
  prose?: string;
  /** Offer to pass the request to a person, with this label on the button. */
  offer?: string;
  /** A person is to be fetched, for this reason. */
  wantsPerson?: HandoffReason;
  /** The request that a hand-off is about, when it is not this message. */
  request?: string;
  focus?: Omit<Focus, "setAt">;
  /** The bot has asked for this value, so the next message may be only that. */
  awaiting?: { field: ContactField; customerId: number };
  /** The answer is settled, and a model has nothing to add. */
  final?: boolean;
}

export function mergeDrafts(...drafts: Partial<Draft>[]): Draft {
  return {
    ...Object.assign({}, ...drafts),
    lines: drafts.flatMap((draft) => draft.lines ?? []),
    records: drafts.flatMap((draft) => draft.records ?? []),
    lookUps: drafts.flatMap((draft) => draft.lookUps ?? []),
  };
}

export type Answer = Omit<TurnResult, "trace" | "checkpointId">;

/** Only `memory` is checkpointed. The rest starts empty in each turn, so no fetched record outlives it. */
export const SupportState = Annotation.Root({
  memory: Annotation<Memory>,
  route: new UntrackedValueChannel<Route>(),
  draft: new UntrackedValueChannel<Draft>(),
  answer: new UntrackedValueChannel<Answer>(),
  trace: new UntrackedValueChannel<TraceStep[]>(),
});

export type State = typeof SupportState.State;

/** What a node has beside the state. None of it is stored. */
export interface TurnContext {
  input: TurnInput;
  tools: ToolSession;
  model: TurnModel;
  classifier: IntentClassifier;
}

/** A node returns its changes to the state, and its decision in a few words for the trace. */
export type SupportNode = (state: State, turn: TurnContext) => Promise<Partial<State> & { decision: string }>;

export function requestFor(route: Route, ...intents: Intent[]): ScoredIntent | undefined {
  return route.requests.find(({ intent }) => intents.includes(intent));
}
