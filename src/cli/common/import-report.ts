import { plural, truncate } from "../../domain/text.ts";
import type { Refusal, Remark, Summary } from "../../transfer/import/report.ts";

const OUTCOMES = ["added", "changed", "unchanged", "skipped", "refused"] as const;

function remarkLine(label: string, { reason, count, lines, values }: Remark): string {
  const where = `${count === 1 ? "line" : "lines"} ${lines.join(", ")}${count > lines.length ? ", …" : ""}`;
  const examples = values.length > 0 ? `: ${values.map((value) => JSON.stringify(value)).join(", ")}` : "";
  return `${label}, ${plural(count, "row")} (${where}): ${reason}${examples}`;
}

/** The counts come last, where a long list of refusals does not push them off the screen. */
export async function* reportAsText(
  summary: Summary,
  refusals: AsyncIterable<Refusal>,
): AsyncGenerator<string> {
  const { kind, columns, unusedColumns, customersAdded, contactsAdded } = summary;
  const used = Object.entries(columns).map(([field, column]) =>
    field === column ? field : `${field}=${column}`,
  );
  yield `Columns: ${used.join(", ")}\n`;
  if (unusedColumns.length > 0) yield `Not used: ${truncate(unusedColumns.join(", "), 600)}\n`;
  for (const assumption of summary.assumptions) yield `${assumption}\n`;
  for (const warning of summary.warnings) yield `${remarkLine("Warning", warning)}\n`;
  for (const skip of summary.skips) yield `${remarkLine("Skipped", skip)}\n`;
  for await (const { line, reason, value } of refusals)
    yield `Refused line ${line}: ${reason}${value ? `: ${JSON.stringify(value)}` : ""}\n`;
  const counts = OUTCOMES.map((outcome) => `${summary[outcome]} ${outcome}`).join(", ");
  const people = [
    ...(customersAdded > 0 ? [plural(customersAdded, "customer")] : []),
    ...(contactsAdded > 0 ? [plural(contactsAdded, "contact")] : []),
  ].join(" and ");
  const owners = kind === "tickets" && people ? ` ${people} added with them.` : "";
  yield `${plural(summary.rows, "row")} of ${kind}: ${counts}.${owners}\n`;
  if (summary.dryRun) yield "This was a dry run: nothing was written.\n";
}

export async function* reportAsJson(
  summary: Summary,
  refusals: AsyncIterable<Refusal>,
): AsyncGenerator<string> {
  yield JSON.stringify(summary, null, 2).replace(/\n}$/, ',\n  "refusals": [');
  let separator = "";
  for await (const refusal of refusals) {
    yield `${separator}\n    ${JSON.stringify(refusal)}`;
    separator = ",";
  }
  yield "\n  ]\n}\n";
}
