import type { StoredFile } from "../../../src/domain/message.ts";
import { type ReplyPart, say } from "../../../src/domain/reply.ts";
import { plural } from "../../../src/domain/text.ts";
import { chartsOfReport } from "../built-in/charts.ts";
import { toChart } from "../charts/spec.ts";
import { checkFigures } from "../figures.ts";
import { csvOf, sqlOf, tableOf } from "../present.ts";
import type { AnalyticsNode, Inquiry, State } from "../state.ts";

async function drawCharts(
  { analysis, results, last }: State,
  titled: (title: string) => string,
  { font }: Inquiry,
): Promise<StoredFile[]> {
  const specs = analysis?.charts ?? [];
  const charts = last?.report
    ? chartsOfReport(specs, results[0])
    : specs.flatMap((spec) => toChart({ ...spec, title: titled(spec.title) }, results[spec.query - 1]) ?? []);
  if (charts.length === 0) return [];
  const { drawPng } = await import("../charts/draw.ts");
  return Promise.all(
    charts.map(async (chart, index) => ({
      name: `chart-${index + 1}.png`,
      mimeType: "image/png",
      bytes: await drawPng(chart, font),
    })),
  );
}

/** Puts the answer together. Code checks every figure that a model wrote, and states the time zone and any cut. */
export const answer: AnalyticsNode = async (state, inquiry) => {
  const { planned, queries, analysis, results, pages, problem, notes, last } = state;
  const isBuiltIn = last?.report !== undefined;
  const sources = pages.filter(({ title }) => analysis?.sources.includes(title));
  const known = [inquiry.question, inquiry.previous?.question ?? "", ...sources.map(({ text }) => text)];
  const finding = checkFigures(analysis?.finding ?? "", results, known);
  // A title may also name what its SQL asks for, as in "the last 30 days".
  const titled = (title: string): string =>
    isBuiltIn
      ? title
      : checkFigures(title, results, [...known, ...results.map(({ sql }) => sql)]).text || "Result";
  const doubt =
    problem &&
    `Take this with care: my review still found a flaw. ${checkFigures(problem, results, known).text}`.trim();
  if (results.length > 0 && !isBuiltIn && !inquiry.previous && !problem)
    await inquiry.memory.remember(inquiry.question, { planned, queries });

  const shown = results.map((result) => ({ ...result, title: titled(result.title) }));
  const prose = (text: string): ReplyPart =>
    isBuiltIn ? say(text) : { type: "text", text, isByModel: true };
  const reply = [
    ...(finding.text ? [prose(finding.text)] : []),
    ...(finding.dropped > 0
      ? [say("I left out part of the analysis, because its figures are not in the rows.")]
      : []),
    ...(doubt ? [prose(doubt)] : []),
    ...notes.map(say),
    ...shown.flatMap((result) => [tableOf(result), sqlOf(result)]),
    ...shown.slice(0, 1).map(({ time_zone }) => say(`Dates and times are in ${time_zone}.`)),
  ];
  const files = [
    ...(await drawCharts(state, titled, inquiry)),
    ...shown.flatMap((result, index) => csvOf(result, index) ?? []),
  ];
  return {
    findings: { reply, files, results, sources, last },
    decision: [
      plural(files.length, "file"),
      finding.dropped > 0 && `dropped ${plural(finding.dropped, "sentence")}`,
    ]
      .filter(Boolean)
      .join(", "),
  };
};
