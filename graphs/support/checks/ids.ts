import type { RecordIds } from "./evidence.ts";

/** "Ticket no. 99" and "tickets 41 and 42" name records, while "Open tickets: 3" counts them. */
const LABEL = String.raw`(?:s[ #]{1,2}|(?:[ :(#-]|\b(?:number|no|id|is|was)\b\.?){0,8})`;
const LIST = String.raw`(\d+(?:(?:, ?(?:and )?| and | or )#?\d+(?! [a-z]+ (?:of|are)\b| of\b))*)(?![\d.,]*\s*(?:%|(?:minute|hour|day|week|month|year)s?\b))`;
const NAMED = {
  tickets: new RegExp(String.raw`\b(?:ticket|(?<!(?:that|this|which|in) )case)${LABEL}${LIST}`, "gi"),
  customers: new RegExp(String.raw`\bcustomer${LABEL}${LIST}`, "gi"),
};

function named(kind: keyof RecordIds, text: string): { quote: string; ids: number[] }[] {
  return Array.from(text.matchAll(NAMED[kind]), ([quote, list = ""]) => ({
    quote,
    ids: (list.match(/\d+/g) ?? []).map(Number),
  }));
}

/** Mentions of tickets and customers that no tool has shown, and that `sources` does not name either. */
export function unknownIds(text: string, shown: RecordIds, sources: string): string[] {
  return (["tickets", "customers"] as const).flatMap((kind) => {
    const known = new Set([...shown[kind], ...named(kind, sources).flatMap(({ ids }) => ids)]);
    return named(kind, text).flatMap(({ quote, ids }) => (ids.every((id) => known.has(id)) ? [] : quote));
  });
}
