import { capitalised } from "../../../src/domain/capitalised.ts";
import { platformName } from "../../../src/domain/platform-names.ts";
import type { HandoffReason } from "../../../src/domain/turn.ts";

// A built-in report's columns and values, as people say them. The tool's own fields keep their names.

const COLUMNS = new Map([
  ["missed_response", "First responses missed"],
  ["missed_resolution", "Resolutions missed"],
]);

const REASONS: Record<HandoffReason, string> = {
  asked: "Asked for a person",
  billing: "Billing dispute",
  security: "Security report",
  privacy: "Privacy request",
  leaving: "Thinking of leaving",
  urgent: "Urgent problem",
  repeated: "Several unresolved tickets",
  request: "Needed a person",
  judgement: "For a lead to look at",
  failure: "The bot failed",
  unanswered: "Had no answer",
};

/** Their values are our own codes. Those of the other columns were written by people, and stay as they are. */
const CODED = ["priority", "status", "tier", "rating", "outcome", "reason"];

function codeInWords(code: string): string {
  return capitalised(code.replaceAll("_", " "));
}

export function columnInWords(column: string): string {
  return COLUMNS.get(column) ?? codeInWords(column);
}

export function valueInWords(column: string, value: string): string {
  if (column === "platform") return platformName(value);
  if (column === "reason" && Object.hasOwn(REASONS, value)) return REASONS[value as HandoffReason];
  if (column === "assignee" && value === "none") return "Unassigned";
  if (column === "tier" && value === "none") return "No account";
  return CODED.includes(column) || value === `no ${column}` ? codeInWords(value) : value;
}
