import { Annotation } from "@langchain/langgraph";
import type { QueryMemory, Rows } from "../../src/domain/analytics.ts";
import type { Passage } from "../../src/domain/help.ts";
import type { StoredFile } from "../../src/domain/message.ts";
import type { Reply } from "../../src/domain/reply.ts";
import type { ToolArguments, ToolResult } from "../../src/domain/tools.ts";
import type { TraceStep } from "../../src/domain/turn.ts";
import type { TurnModel } from "../common/turn-model.ts";
import type { ReportRequest } from "./built-in/request.ts";
import type { ChartSpec } from "./charts/spec.ts";

/** How often SQL is repaired, and how often a review sends the work back. */
export const MOST_RETRIES = 3;

export interface Query {
  title: string;
  sql: string;
}

export interface Result extends Query, Rows {}

export interface Plan {
  /** The question in full, with whatever a follow-up leaves out. */
  question: string;
  steps: string[];
  kind: "count" | "question" | "why";
}

/** What a follow-up builds on. It holds no rows. */
export interface LastQuestion {
  question: string;
  sql: string[];
  /** What the bot asked back, if it did. */
  clarifying?: string;
  report?: ReportRequest;
}

export interface Analysis {
  finding: string;
  charts: ChartSpec[];
  /** The titles of the pages that it rests on. */
  sources: string[];
}

export interface Report {
  reply: Reply;
  files: StoredFile[];
  results: Result[];
  sources: Passage[];
  last: LastQuestion | null;
}

export const AnalyticsState = Annotation.Root({
  planned: Annotation<Plan>,
  /** The chosen tables, as text for a prompt. */
  schema: Annotation<string>,
  pages: Annotation<Passage[]>,
  queries: Annotation<Query[]>,
  /** What the next attempt must mend: an error, or the review's flaw. */
  problem: Annotation<string | null>,
  results: Annotation<Result[]>,
  analysis: Annotation<Analysis | null>,
  repairs: Annotation<number>,
  reviews: Annotation<number>,
  /** Said by code, with the answer or in place of one. */
  notes: Annotation<string[]>,
  last: Annotation<LastQuestion | null>,
  findings: Annotation<Report>,
  next: Annotation<NodeName>,
  trace: Annotation<TraceStep[]>,
});

export type State = typeof AnalyticsState.State;
export type NodeName =
  "plan" | "tables" | "write-sql" | "validate" | "run" | "analyse" | "review" | "built-in" | "answer";

export interface Inquiry {
  question: string;
  /** Set when the question follows on from this one. */
  previous: LastQuestion | null;
  tools: {
    call<Fields>(tool: string, args: ToolArguments): Promise<ToolResult<Fields>>;
    takeCalls(): TraceStep["tools"];
  };
  model: TurnModel;
  memory: QueryMemory;
  timeZone: string;
  /** A font file for labels that the bundled one lacks. */
  font: string | undefined;
}

/** A node returns its changes, where to go next, and its decision in a few words for the trace. */
export type AnalyticsNode = (
  state: State,
  inquiry: Inquiry,
) => Promise<Partial<State> & { decision: string }>;
