import { head } from "../domain/text.ts";
import { allWordsOf, isStopWord } from "../domain/words.ts";

const READ_LENGTH = 1000;
const FEWEST_WORDS = 3;
/** Of a text's words. Other languages share some short ones, such as "a", "on" and "no", so those count for half. */
const ENGLISH_SHARE = 0.3;
/** By how much a language's score must beat those of English and of the language so far. */
const CLEAR_LEAD = 0.08;
/** The library doubts any language that has a close neighbour, as Russian has, however well it scores. */
const HIGH_SCORE = 0.78;

/** Code, and words in quotation marks, are often not the writer's own. */
const QUOTED = /```[\s\S]*?(?:```|$)|`[^`\n]*`|"[^"\n]*"|“[^”\n]*”|«[^»\n]*»/g;
/** From a time stamp, a level, an exception's name, a stack frame or a brace, to the end of its line. */
const LOGGED =
  /(?:\d\d:\d\d:\d\d|\b(?:ERROR|WARN|WARNING|INFO|DEBUG|FATAL)\b|\w*(?:Error|Exception):|^\s+at |[{}]).*/gm;
/** Addresses, paths, numbers and ids. */
const TECHNICAL = /[!-~]*(?:[\d@/\\_=]|\w\.\w)[!-~]*/g;
/** A capitalised word that does not open a sentence. */
const NAME = /(?<=[\p{L},] )\p{Lu}\p{Ll}+/gu;
const WORD = /[\p{L}\p{M}'’]+/gu;
const UNSPACED_PHRASE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{4}/u;

/** Empty when too little of the message is prose to judge it by. */
function proseIn(message: string): string {
  const text = head(message, READ_LENGTH).replace(QUOTED, " ").replace(LOGGED, " ").replace(TECHNICAL, " ");
  const prose = text.replace(NAME, "");
  const count = prose.match(WORD)?.length ?? 0;
  const names = text.match(NAME)?.length ?? 0;
  return (count >= FEWEST_WORDS && count > names + 1) || UNSPACED_PHRASE.test(prose) ? prose : "";
}

function looksEnglish(prose: string): boolean {
  const words = prose.match(WORD) ?? [];
  const stopWords = words.filter((word) => /^[a-z'’]+$/i.test(word) && allWordsOf(word).every(isStopWord));
  const weight = stopWords.reduce((total, word) => total + (word.length > 2 ? 1 : 0.5), 0);
  return weight >= ENGLISH_SHARE * words.length;
}

/** A conversation's language after this message. Null is English. A short or unclear message changes nothing. */
export async function languageAfter(message: string, current: string | null): Promise<string | null> {
  const prose = proseIn(message);
  if (!prose) return current;
  if (looksEnglish(prose)) return null;
  // Its tables take tens of megabytes, so they are loaded only when needed.
  const { eld } = await import("eld/extrasmall");
  const found = eld.detect(prose);
  const scores = found.getScores();
  if (!found.isReliable() && (scores[found.language] ?? 0) < HIGH_SCORE) return current;
  const lead = (over: string): number => (scores[found.language] ?? 0) - (scores[over] ?? 0);
  if (found.language === "en") return current && lead(current) < CLEAR_LEAD ? current : null;
  return lead("en") >= CLEAR_LEAD && lead(current ?? "en") >= CLEAR_LEAD ? found.language : current;
}
