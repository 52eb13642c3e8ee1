import { isNegated, toWords } from "../classifier/words.ts";

const NEGATION_REACH = 3;

/** Cues as word lists, found by their first word. */
type CueIndex = Map<string, string[][]>;

/** A message is urgent when it holds an urgent cue that is not negated, and no calm cue. */
export function createUrgencyCheck(
  urgentCues: string[],
  calmCues: string[],
): (clauses: string[][]) => boolean {
  const urgent = indexCues(urgentCues);
  const calm = indexCues(calmCues);
  return (clauses) =>
    clauses.some((words) => holdsCue(words, urgent)) && !clauses.some((words) => holdsCue(words, calm));
}

function indexCues(cues: string[]): CueIndex {
  const index: CueIndex = new Map();
  for (const cue of cues.map(toWords)) {
    const first = cue[0] ?? "";
    index.set(first, [...(index.get(first) ?? []), cue]);
  }
  return index;
}

function holdsCue(words: string[], cues: CueIndex): boolean {
  return words.some(
    (word, start) =>
      cues.get(word)?.some((cue) => cue.every((cueWord, at) => words[start + at] === cueWord)) &&
      !isNegated(words, start, NEGATION_REACH),
  );
}
