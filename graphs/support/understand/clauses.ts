import { withoutStruck } from "../../../src/domain/quotes.ts";
import { classifierFromExamples } from "../../../src/models/classifier/from-examples.ts";
import { likeliest } from "../../../src/models/classifier/likeliest.ts";
import { toWords } from "../../../src/models/classifier/words.ts";

// Splits what may be an answer into clauses, and labels each from src/models/examples/consent.yaml.

type Agreement = "yes" | "go ahead" | "idiom" | "casual yes" | "mild yes" | "praise" | "no trouble";
export type Label =
  Agreement | "no" | "courtesy" | "closing" | "relief" | "restatement" | "request" | "doubt" | "other";

/** These share their words. Every other label is held to its own. */
const AGREEMENTS: Label[] = ["yes", "go ahead", "casual yes", "mild yes", "praise"];
export const HARMLESS: Label[] = [...AGREEMENTS, "idiom", "no trouble", "courtesy", "closing"];

export interface Clause {
  text: string;
  /** The message from here on. */
  onwards: string;
  followsAnd: boolean;
  /** It follows a yes with no pause between. */
  isRunOn?: boolean;
  /** The classifier's best guess. */
  label: Label;
  /** The guess is likely, and its examples account for every word. */
  isSure: boolean;
  /** It may be a hedge, a condition or a no. */
  isDoubtful: boolean;
}

const SURE = 0.6;
const SURE_RELIEF = 0.8;
const DOUBTFUL = 0.25;
const MOST_CLAUSES = 40;

const EMOJI = /:[a-z_+-][\w+-]*:|(?<!\S)\+1(?![\s(-]*\d)|\p{Extended_Pictographic}|:-?[(/](?!\S)/u;
/** A stop inside an address or a sum ends no clause. */
const PAUSE =
  /(?<=[?？])(?![?？])|[.;:]{1,5}(?=[\s"”*_)]|$)|,(?!\d)|[!\n。、，！—–…]|\s-\s|(?<!\S)and(?![\w-])|$/u;
const CLAUSE_END = new RegExp(`(?<emoji>${EMOJI.source})|${PAUSE.source}`, "giu");
export const CONTRAST = /\b(?:but|though|tho|however|except)\b/i;
export const STRUCK_OR_QUOTED = /[~¿]|^\s*>/;
const EMOJI_NAMES = {
  thumbsup: ["👍", "✅", "✔", "☑", "+1", ":+1:"],
  thumbsdown: ["👎", "❌", "⛔", "🚫", "🙅", ":-1:"],
  ok_hand: ["👌", "🆗"],
  smile: [..."🙏🙂😊😀😃😄☺❤🎉🙌😁😌🥰😍🤗🤞🫶👏💙💚⭐🌟✨"],
};

const { probabilities, vocabulary } = classifierFromExamples<Label>("consent");
export const WORDS_BY_LABEL = vocabulary;
export const AGREEING_WORDS = new Set(AGREEMENTS.flatMap((label) => [...vocabulary[label]]));

/** The classifier reads words, so a message that is only a wave or friendly emoji is given as what it says. */
export function withEmojiSpoken(text: string): string {
  const emoji: string[] = text.match(/\p{Extended_Pictographic}/gu) ?? [];
  if (emoji.length === 0 || toWords(text).length > 0) return text;
  if (emoji.includes("👋")) return "hello";
  return emoji.every((one) => EMOJI_NAMES.smile.includes(one)) ? "thanks" : text;
}

function nameOf(emoji: string): string {
  const [name] = Object.entries(EMOJI_NAMES).find(([, forms]) => forms.includes(emoji)) ?? [];
  return name ?? (readClause(emoji).isSure && emoji.endsWith(":") ? emoji : "emoji");
}

/** Relief has all sorts of words, so it counts only where it wins clearly. Elsewhere it would water down a doubt. */
function oddsOf(text: string): Record<Label, number> {
  const odds = probabilities(text);
  if (odds.relief >= SURE_RELIEF) return odds;
  const others = Object.entries(odds).map(([label, chance]) => [label, chance / (1 - odds.relief)]);
  return { ...Object.fromEntries(others), relief: 0 };
}

export function readClause(written: string): Pick<Clause, "text" | "label" | "isSure" | "isDoubtful"> {
  const text = written.normalize("NFKC").trim();
  if (STRUCK_OR_QUOTED.test(text)) return { text, label: "doubt", isSure: true, isDoubtful: true };
  const odds = oddsOf(text);
  const label = likeliest(odds);
  // Which kind of agreement it is may be a close call, where that it agrees is not.
  const alike: Label[] = HARMLESS.includes(label) ? [...HARMLESS, "restatement"] : [label];
  const known = AGREEMENTS.includes(label) ? AGREEING_WORDS : vocabulary[label];
  const isDoubtful = label === "doubt" || odds.doubt + odds.no >= DOUBTFUL;
  const isLikely =
    alike.reduce((sum, one) => sum + odds[one], 0) >= SURE && !(isDoubtful && HARMLESS.includes(label));
  const isSure = isLikely && toWords(text).every((word) => known.has(word));
  return { text, label, isSure, isDoubtful };
}

/** "Yes please cancel order 7" is two clauses, though no comma says so. */
function withYesApart(clause: Clause): Clause[] {
  const [first = ""] = clause.text.split(/\s/, 1);
  const isRunOn = first !== clause.text && !(clause.isSure && clause.label !== "restatement");
  const yes = isRunOn ? readClause(first) : null;
  if (!yes?.isSure || !["yes", "casual yes"].includes(yes.label)) return [clause];
  const onwards = clause.onwards.slice(first.length).trim();
  return [
    { ...clause, ...yes },
    { ...clause, ...readClause(clause.text.slice(first.length)), onwards, isRunOn },
  ];
}

export function clausesOf(message: string): Clause[] {
  const text = withoutStruck(message).replace(/:skin-tone-\d:/g, "");
  const clauses: Clause[] = [];
  let start = 0;
  let followsAnd = false;
  const add = (words: string, from: number): void => {
    if (toWords(words.normalize("NFKC")).length === 0) return;
    clauses.push(...withYesApart({ ...readClause(words), onwards: text.slice(from).trim(), followsAnd }));
    followsAnd = false;
  };
  for (const { 0: end, index, groups } of text.matchAll(CLAUSE_END)) {
    if (clauses.length >= MOST_CLAUSES) {
      add("~unread~", start);
      break;
    }
    add(text.slice(start, index), start);
    if (groups?.emoji) add(nameOf(end), index);
    followsAnd ||= end.toLowerCase() === "and";
    start = index + end.length;
  }
  return clauses;
}
