import type { Rows } from "../../../src/domain/analytics.ts";
import { costRemarks } from "./cost.ts";
import type { ReportRequest } from "./request.ts";

/** What a reader must know so as not to misread a report's rows. */
export function remarksOn({ report, by }: ReportRequest, rows: Rows["data"]): string[] {
  return [
    ...(by?.includes("tag") ? ["A ticket with several tags counts under each."] : []),
    ...(report === "model_use" ? costRemarks(rows) : []),
    ...(report === "incidents"
      ? [
          by?.includes("incident")
            ? "Those with the most tickets come first. The duration of an open incident runs until now."
            : "An incident counts under the day on which it was opened. Durations are of the resolved ones alone.",
        ]
      : []),
    ...(report === "outcomes"
      ? ["“No feedback” means that the asker fell silent. It is not counted as resolved."]
      : []),
    ...(report === "resolved" && rows.some((row) => row.closed_with_no_answer)
      ? [
          "Those closed with no answer are among the resolved. The customer fell silent, and confirmed nothing.",
        ]
      : []),
  ];
}
