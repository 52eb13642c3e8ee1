import { truncate } from "../../../src/domain/text.ts";
import { claimsIn, type Meanings } from "./claims.ts";
import { type Evidence, fieldsIn } from "./evidence.ts";
import { knownFigures, unknownCodes, unknownFigures } from "./figures.ts";
import { unknownIds } from "./ids.ts";
import { splitLinks, unknownLinks } from "./links.ts";
import { readAnswer, withoutMarkup } from "./text.ts";

export interface Fault {
  /** An `id` is a ticket's or a customer's, or any other code. */
  kind: "link" | "figure" | "id" | "action" | "handoff";
  quote: string;
}

const ADVICE: Record<Fault["kind"], string> = {
  link: "No page or result has this address. Copy one exactly, or give none",
  figure: "No page or result gives this figure. If you worked it out, show from what; if not, leave it out",
  id: "No result shows this id or code. Leave it out",
  action: "Don't say that anything was or will be done or paid back. The system reports actions itself",
  handoff: "Don't say that anyone was told or will be in touch. The system reports that itself",
};
const MOST_QUOTED = 12;
const QUOTE_LENGTH = 160;

/** What a model's answer says that the evidence does not bear out. An answer with any fault is not to be sent. */
export function checkAnswer(markdown: string, evidence: Evidence, meanings: Meanings = new Map()): Fault[] {
  const { blocks, targets } = readAnswer(markdown);
  const { links, rest: text } = splitLinks(blocks.map((block) => block.text).join("\n"));
  const fields = fieldsIn(evidence.results);
  const said = withoutMarkup(evidence.said);
  const asked = withoutMarkup(evidence.asked);
  const ids = [...evidence.tickets, ...evidence.customers].map((id) => `#${id}`);
  const known = knownFigures(fields, [said, asked, ...ids, ...(evidence.figures ?? [])].join("\n"));
  const sources = [said, ...new Set(fields.map(({ value }) => value))].join("\n");

  const faults = (kind: Fault["kind"], quotes: string[]): Fault[] =>
    [...new Set(quotes)].map((quote) => ({ kind, quote }));
  return [
    ...faults("link", unknownLinks([...targets, ...links], `${sources}\n${asked}`)),
    ...faults("id", [...unknownIds(text, evidence, sources), ...unknownCodes(text, known)]),
    ...faults("figure", unknownFigures(text, asked, known)),
    ...claimsIn(blocks, fields, evidence, meanings),
  ];
}

/** Asks the model to write its answer again. */
export function mendingRequest(faults: Fault[]): string {
  const lines = Object.entries(ADVICE).flatMap(([kind, advice]) => {
    const quotes = faults
      .filter((fault) => fault.kind === kind)
      .slice(0, MOST_QUOTED)
      .map(({ quote }) => JSON.stringify(truncate(quote, QUOTE_LENGTH)));
    return quotes.length > 0 ? `- ${quotes.join(", ")}: ${advice}.` : [];
  });
  return [
    "[From the system] Your answer was not sent.",
    ...lines,
    "Write the whole answer again, in the same language. Keep the rest, and don't mention this note.",
  ].join("\n");
}
