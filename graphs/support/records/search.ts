import { DateTime } from "luxon";
import type { ReportRequest } from "../../../src/domain/analytics.ts";
import { head } from "../../../src/domain/text.ts";
import { type FilterValues, isFiller, takeFilters } from "../../../src/models/vocabulary.ts";
import { takePeriod } from "../../analytics/built-in/period.ts";
import { type Details, wordsIn } from "../understand/details.ts";

/** What a look-up is narrowed by. */
export interface Search {
  filters: FilterValues;
  period: ReportRequest["period"];
  assignee: string | undefined;
  about: string | undefined;
  tag: string | undefined;
  /** As many rows as were asked for. */
  limit: number | undefined;
  /** Each run of words that is none of these: a customer, a colleague or a subject, or nothing that can be used. */
  phrases: string[];
}

/** Some patterns below look back over the whole message from each of its words. */
const READ_LENGTH = 500;

const UP_TO_NEXT_CLAUSE = String.raw`(?= (?:that|which|who|for|from|with|by|in|and|are|is|still|about|assigned|opened|please)\b|[,;?!]|\.? *$|  )`;
const ASSIGNEE = new RegExp(
  String.raw`\b(?:assigned to|(?:owned|claimed|handled) by) (?!(?:me|it|that|this)\b|myself|nobody|no one|any)@?(.+?)${UP_TO_NEXT_CLAUSE}|\b(?:is|'s) @?(\p{L}+) (?:working on|handling)`,
  "iu",
);
const SUBJECT = new RegExp(
  String.raw`(?<=\b(?:tickets?|cases?|issues?|requests?|ones|anything)\b.*)\b(?:about|regarding|concerning|mention(?:s|ing)?|(?:related|relating) to|containing) (.+?)${UP_TO_NEXT_CLAUSE}`,
  "iu",
);
const TAG =
  /\b(?:(?:tagged|labell?ed)(?: as| with)?|with (?:the )?(?:tag|label)) ["“#]?([\p{L}\p{N}_-]+)["”]?/iu;
const COUNT =
  /\b(?:top|first|last|oldest|newest|latest) ([1-9]\d?)\b|\b([1-9]\d?)(?= (?:\p{L}+ ){0,3}(?:tickets|cases|ones)\b)/iu;

/** A run ends at filler, and where capitals begin or end. */
function phrasesIn(text: string): string[] {
  const hasCapital = (word: string): boolean => /^\p{Lu}/u.test(word);
  const runs: string[][] = [[]];
  for (const word of text.split(/[,.;?!&]| {2}/).flatMap((clause) => [...wordsIn(clause), ""])) {
    const last = runs.at(-1)?.at(-1);
    const isPassedOver = isFiller(word) || /^\d+$/.test(word);
    if (isPassedOver || (last && hasCapital(last) !== hasCapital(word))) runs.push([]);
    if (!isPassedOver) runs.at(-1)?.push(word);
  }
  return runs.map((run) => run.join(" ")).filter(Boolean);
}

export function readSearch({ wording }: Details, timeZone: string): Search {
  const { period, rest: undated } = takePeriod(head(wording, READ_LENGTH), DateTime.now().setZone(timeZone));
  let rest = undated;
  // These come out before the filters, since "tickets about closed captions" need not be closed.
  const take = (pattern: RegExp): string | undefined => {
    const value = pattern.exec(rest)?.slice(1).find(Boolean)?.trim();
    if (value) rest = rest.replace(pattern, " ");
    return value;
  };
  const assignee = take(ASSIGNEE);
  const tag = take(TAG);
  const about = take(SUBJECT)?.replace(/^["'“]|["'”]$/g, "");
  const count = COUNT.exec(rest)?.slice(1).find(Boolean);
  const { values: filters, rest: left } = takeFilters(rest);
  return {
    filters,
    period,
    assignee,
    about,
    tag,
    limit: Number(count) || undefined,
    phrases: phrasesIn(left),
  };
}
