import type { Meaning } from "../ranking/vector-index.ts";
import { type Concept, conceptsOf, type Library, telling } from "./concepts.ts";
import { BROKEN, faultOf, isNegated, meaningsOf, opensQuestion } from "./thesaurus.ts";
import type { Thread } from "./thread.ts";

/** People often leave out the comma of "if it is too small, can I swap it?". */
const CLAUSE_END = /(?<=[.,!?;:])\s+|\n|\s[-–—]\s|\s(?=(?:can|could|do|will) (?:I|we)\b)(?<=^if .{1,80})/i;

/** "…, like a logo?" is part of the clause before it. */
const BEFORE_EXAMPLE = /,(?= (?:like|such as|say|for example|for instance)\b)/gi;

interface Setting {
  thread: Thread;
  isProblem: boolean;
  /** Null with no embeddings. */
  meaning: Meaning | null;
}

export interface Question extends Setting {
  text: string;
  concepts: Concept[];
  /** Without the vague ones, unless there are no others. */
  said: Concept[];
  /** Those of the clauses that ask something, without the story around them. */
  asked: Concept[];
  /** What the thread was about. */
  subject: Concept[];
}

export function readQuestion(text: string, setting: Setting, { words }: Library): Question {
  const { thread, isProblem } = setting;
  // "It is not syncing" names no fault, but says that something is broken.
  const impliesFault = isProblem && isNegated(text) && !meaningsOf(text).some(faultOf);
  const concepts = conceptsOf(impliesFault ? `${BROKEN} ${text}` : text, words);
  const said = telling(concepts).length > 0 ? telling(concepts) : concepts;
  const asking = text
    .replace(BEFORE_EXAMPLE, "")
    .split(CLAUSE_END)
    .filter((clause) => clause.endsWith("?") || opensQuestion(clause));
  const asked = isProblem ? [] : telling(conceptsOf(asking.join("\n"), words));
  const subject = telling(conceptsOf(thread.subject, words));
  return { ...setting, text, concepts, said, asked: asked.length > 0 ? asked : said, subject };
}
