// What a question in lower case, with its period taken out, asks about incidents.

const INCIDENT = "(?:incidents?|outages?)";
const COUNTED = "(?:tickets?|cases?|customers?|accounts?|clients?)";
const WORDS = new RegExp(`\\b${INCIDENT}\\b`, "g");

/** Only other reports have these. */
const OTHER_MEASURES =
  /\b(?:escalat\w+|hand-?offs?|deadlines?|slas?|breach\w*|overdue|respon\w+|repl(?:y|ies)|ratings?|rated|satisf\w+|csat|feedback|backlog|conversations?|chats?|complaints?|tokens?|models?)\b/;
/** In "tickets about the outage" and "outage tickets", it only says which tickets. */
const QUALIFIES = new RegExp(
  `\\b(?:${COUNTED}|volume)\\b.*\\b${INCIDENT}\\b|\\b${INCIDENT}(?:[ -]related)? +(?:tickets?|cases?)\\b`,
);
const COUNTS_LINKED = new RegExp(
  `(?:^|\\b(?:how many|number of|count of|total|average) ) *${COUNTED} +(?:(?:were|are|was|got|have|been) +)*` +
    `(?:(?:linked|attached) to|(?:affected|hit) by|in|per|by|did|for each) +(?:(?:an?|the|our|each) +)?${INCIDENT}\\b`,
);

const ONE_BY_ONE = new RegExp(
  `\\b(?:list(?:ed)?|one by one|individually|which|top)\\b|\\b(?:per|by|each|every|what|the|last|latest) +(?:incident|outage)\\b(?! +(?:report|stat|count|duration|trend|number))|\\b(?:what|all|all the|all our) +${INCIDENT}\\b`,
);
const FIRST_UPDATE = /\b(?:first )?updat\w+/g;
const DURATION =
  /\b(?:long(?:est)?|durations?|lengths?|mttr|downtime|resolution|(?:time|fast|quickly)(?=.*\b(?:resolv|clos|fix)))\b/;
const RESOLVED = /\b(?:resolved?|closed?|fix(?:ed)?|ended)\b/g;
const STILL_OPEN = /\b(?:unresolved|ongoing|active|(?<!\b(?:did|do)\b.{0,30})open)\b/g;
/** The report gives all of this, whatever is asked. */
const ANSWERED =
  /\b(?:how many (?:customers|accounts|clients)|one by one|individually|listed|long|durations?|lengths?|mttr|downtime|resolution|last(?:s|ed)?|fast|quickly|took|typical(?:ly)?|mean|minutes|linked|attached|affect(?:ed)?|hit|often|happen(?:ed)?|open)\b/g;

export interface IncidentWishes {
  isListed: boolean;
  status: "resolved" | "unresolved" | undefined;
  /** The column to chart, where that is not the count. */
  charted: "median_duration_minutes" | "median_first_update_minutes" | undefined;
  /** The question without the words that were understood. */
  rest: string;
}

/** A follow-up stays with incidents until it names something else. */
export function isAboutIncidents(text: string, followsIncidents: boolean): boolean {
  if (OTHER_MEASURES.test(text)) return false;
  if (text.search(WORDS) < 0) return followsIncidents && !new RegExp(`\\b${COUNTED}\\b`).test(text);
  return !QUALIFIES.test(text) || COUNTS_LINKED.test(text);
}

export function readIncidentWishes(text: string): IncidentWishes {
  const has = (words: RegExp): boolean => text.search(words) >= 0;
  const asksDuration = has(DURATION);
  const [isOpen, isResolved] = [has(STILL_OPEN), has(RESOLVED)];
  // "How long were they open" and "open and resolved" leave none out.
  const isFiltered = !asksDuration && isOpen !== isResolved;
  return {
    isListed: has(ONE_BY_ONE) || has(/\blongest\b/),
    status: isFiltered ? (isOpen ? "unresolved" : "resolved") : undefined,
    charted: has(FIRST_UPDATE)
      ? "median_first_update_minutes"
      : asksDuration
        ? "median_duration_minutes"
        : undefined,
    rest: [WORDS, FIRST_UPDATE, RESOLVED, STILL_OPEN, ANSWERED].reduce(
      (rest, words) => rest.replace(words, " "),
      text,
    ),
  };
}
