import { Annotation, UntrackedValueChannel } from "@langchain/langgraph";
import type { ConfirmationAnswer } from "../../src/domain/confirmations.ts";
import type { HelpOutcome, Passage } from "../../src/domain/help.ts";
import type { Intent, IntentClassifier, ScoredIntent } from "../../src/domain/intent.ts";
import type { StoredFile } from "../../src/domain/message.ts";
import type { Reply, ReplyPart } from "../../src/domain/reply.ts";
import type { ToolArguments, ToolResult } from "../../src/domain/tools.ts";
import type { Focus, HandoffReason, TraceStep, TurnInput, TurnResult } from "../../src/domain/turn.ts";
import type { Wording } from "../../src/domain/wording.ts";
import type { ToolSession } from "../../src/tools/session.ts";
import type { Inquiry, LastQuestion } from "../analytics/state.ts";
import type { TurnModel } from "../common/turn-model.ts";
import type { Chosen, Option } from "./choices.ts";
import type { Details } from "./details.ts";
import type { Help } from "./help.ts";
import type { Awaited, Memory } from "./memory.ts";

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
  /** What the help pages hold, for each question. */
  help?: Help[];
  /** A passage, given as the answer. */
  quoted?: Reply;
  sources?: Passage[];
  /** The pages that an analysis rests on. */
  cited?: Passage[];
  /** Charts and long results. */
  files?: StoredFile[];
  lastQuestion?: LastQuestion | null;
  helpOutcome?: HelpOutcome["outcome"];
  /** Buttons to end with. */
  choice?: Option[];
  /** What the model wrote, not yet checked. */
  prose?: string;
  /** Offer to pass the request to a person, with this label on the button. */
  offer?: string;
  /** A person is to be fetched, for this reason. */
  wantsPerson?: HandoffReason;
  /** The request that a hand-off is about, when it is not this message. */
  request?: string;
  /** The `intent.topic` of that request. */
  offeredTopic?: string;
  focus?: Omit<Focus, "setAt">;
  awaiting?: Awaited;
  /** Whose problem staff are reporting, when they gave a name. */
  ticketOwner?: number;
  /** Code could not tell which customer is meant. Unless a model finds out, the bot asks. */
  lacksCustomer?: boolean;
  needsLink?: boolean;
  /** The asker has confirmed a look-up that the model wanted, and the model is to go on from its result. */
  resumesModel?: boolean;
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
  model: TurnModel;
  classifier: IntentClassifier;
  character: Character;
  analytics: Pick<Inquiry, "memory" | "timeZone" | "font">;
  /** Says a template, as the operator has worded it. */
  line(...args: Parameters<Wording>): ReplyPart;
  /** The message's images, when the model takes them. */
  images: StoredFile[];
}

/** A node returns its changes to the state, and its decision in a few words for the trace. */
export type SupportNode = (state: State, turn: TurnContext) => Promise<Partial<State> & { decision: string }>;

export function requestFor(route: Route, ...intents: Intent[]): ScoredIntent | undefined {
  return route.requests.find(({ intent }) => intents.includes(intent));
}

export const TALK_TO_A_PERSON = "Talk to a person";
export const PASS_IT_ON = "Pass it on";
