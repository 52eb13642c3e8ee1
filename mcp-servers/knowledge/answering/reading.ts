import { LRUCache } from "lru-cache";
import { wordsOf } from "../../../src/domain/words.ts";
import { type HelpPage, type PagePassage, withoutAddresses } from "../page.ts";
import { termOf } from "../terms.ts";
import { blocksOf, isHeading, isList, sentencesOf } from "./parts.ts";
import { BROKEN, faultOf, isNegated, isVague, meaningsOf } from "./thesaurus.ts";

const COUNT = String.raw`\b(?:\d+|an?|one|two|three|four|five|six|seven|ten|few)`;
/** A page answers "how long?" with a figure, not with those words. So a shape stands for the word that asks for it. */
const SHAPES = {
  duration: new RegExp(String.raw`${COUNT}[ -](?:\w+ )?(?:second|minute|hour|day|week|month|year)s?\b`, "i"),
  frequency: /\b(?:every|each|once an?|twice an?) (?:\d+ )?(?:minute|hour|night|day|week|month|year)s?\b/i,
  cost: /[$€£¥] ?\d|\d% (?:off|discount)|\d ?(?:[$€£]|USD|EUR|GBP)|\b(?:is|are|for) free\b/,
  limit: /\b(?:up to|at most|maximum of|more than|between|includes|allows) \**[$€£]?\d/i,
  hours: /\b\d{1,2}(?::\d\d| ?[ap]m)\b/i,
  timezone: /\b(?:UTC|GMT|[CEP][ESD]?T)\b/,
  reason: /\b(?:because|due to|caused by)\b/i,
  actor: /\b(?:admins?|owners?|team|contact|recipient)\b/i,
  howto: /→|^\d+\. /m,
};

/** A sentence that opens in bold says what that thing is: "**Gold** includes…". */
const DEFINED = /^\*\*[^*→]+\*\*(?=:? )/;

/** A passage is about a term that so many of its sentences have. */
const DWELT_ON = 4;

export interface Sentence {
  text: string;
  /** Which block of its passage it is in. */
  block: number;
  terms: Set<string>;
}

/** A title, a heading or an author's keywords: what a page says that it is about. */
export interface Label {
  terms: Set<string>;
  /** Without the vague words, and those for faults. */
  telling: string[];
  namesFault: boolean;
}

export interface ReadPassage {
  heading: Label;
  /** The terms that it defines or dwells on. */
  defined: Set<string>;
  blocks: string[];
  sentences: Sentence[];
  terms: Set<string>;
}

const readPassages = new LRUCache<PagePassage, ReadPassage>({ max: 2000 });

function termsIn(markdown: string): Set<string> {
  const text = withoutAddresses(markdown);
  // "Sync stopped" does not tell how to stop it, though the stems are the same.
  const words = [...wordsOf(text), ...meaningsOf(text)].map((word) =>
    faultOf(word) === BROKEN ? BROKEN : word,
  );
  const shapes = Object.entries(SHAPES).flatMap(([word, shape]) => (shape.test(text) ? word : []));
  return new Set([...words, ...words.flatMap((word) => faultOf(word) ?? []), ...shapes].map(termOf));
}

function readLabel(text: string): Label {
  const meanings = meaningsOf(text);
  const terms = termsIn(text);
  const hasFaultWord = meanings.some(faultOf);
  if (!hasFaultWord && isNegated(text)) terms.add(BROKEN);
  const telling = [...new Set(meanings.filter((word) => !isVague(word) && !faultOf(word)).map(termOf))];
  return { terms, telling, namesFault: hasFaultWord || terms.has(BROKEN) };
}

export function readLabels({ title, description }: HelpPage): { title: Label; keywords: Label } {
  return { title: readLabel(title), keywords: readLabel(description) };
}

export function readPassage(passage: PagePassage): ReadPassage {
  const known = readPassages.get(passage);
  if (known) return known;
  const blocks = blocksOf(passage.text);
  const sentences = blocks.flatMap((text, block) =>
    sentencesOf(text).map((sentence) => ({ text: sentence, block, terms: termsIn(sentence) })),
  );
  const terms = new Set(sentences.flatMap((sentence) => [...sentence.terms]));
  if (blocks.some(isList)) terms.add("howto");
  const inner = blocks.filter(isHeading);
  const defined = termsIn(sentences.flatMap(({ text }) => DEFINED.exec(text) ?? []).join(" "));
  for (const term of terms)
    if (!(term in SHAPES) && sentences.filter((sentence) => sentence.terms.has(term)).length >= DWELT_ON)
      defined.add(term);
  const read = { defined, heading: readLabel(passage.heading ?? inner.join(" ")), blocks, sentences, terms };
  readPassages.set(passage, read);
  return read;
}
