import { stemmer } from "stemmer";

const WORD = /[\p{L}\p{N}\p{M}]+/gu;
/** Scripts that put no spaces between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
/** Short runs of hiragana are particles and endings. */
const JAPANESE_GRAMMAR = /^\p{sc=Hiragana}{1,3}$/u;
const segmenter = new Intl.Segmenter("zh", { granularity: "word" });

/** Grammar, and the courtesies and vague words that wrap a question. */
const STOP_WORDS = new Set(
  `a about after again all also am an and any anyone anything are as at be because been before being both but by
  can cannot cant could couldnt did didnt do does doesnt doing dont each for from had has hasnt have havent having he
  her here him his how however i if im in into is isnt it its ive just may me might must my myself no nor not of on
  onto or our ours she should so some someone something still such than that the their them then there these they
  this those though through to too until us very was wasnt we were what when where whether which while who whom why
  will with wont would you your yours
  hello hey hi please pls thank thanks dear regards kindly sorry want wanted wants need needed needs like know
  wonder wondering tell try tried trying able possible really actually currently already way get getting got
  help issue problem work works working keep keeps much many idea now today yesterday asap urgent urgently nevermind cheers btw guys
  hiya heya howdy greetings thx ty lol fyi ok okay alright oh ah hmm um anyways appreciate appreciated grateful
  apologies interested inquire inquiring enquire enquiring assistance regarding concerning gonna wanna
  的 了 吗 嗎 呢 吧 我 我们 我們 我的 你 你们 您 是 在 和 有 怎么 怎麼 怎样 如何 什么 什麼 请 請 请问 請問 可以 能 想 要 哪里 哪裡
  私 方法 ください`.split(/\s+/),
);

function splitUnspaced(run: string): string[] {
  // The segmenter's time grows with the square of its input.
  return (run.match(/.{1,500}/gu) ?? [])
    .flatMap((part) => Array.from(segmenter.segment(part), ({ segment }) => segment))
    .filter((word) => !JAPANESE_GRAMMAR.test(word));
}

/** The words of a text, in order, in lower case and without accents. */
export function allWordsOf(text: string): string[] {
  const plain = text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase()
    .replace(/['’](?:s|d|ll|re|ve|m)\b/g, "")
    .replace(/n['’]t\b/g, "nt")
    // "On" is a stop word, and "turn on" would otherwise match "turn off".
    .replace(/\b(?:turn|switch)(?:ed|ing|s)? (on|off)\b/g, (_, way) => (way === "on" ? "enable" : "disable"));
  const runs: string[] = plain.match(WORD) ?? [];
  return UNSPACED.test(plain) ? runs.flatMap((run) => (UNSPACED.test(run) ? splitUnspaced(run) : run)) : runs;
}

export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word);
}

/** The informative ones among them. */
export function wordsOf(text: string): string[] {
  return allWordsOf(text).filter((word) => !isStopWord(word));
}

export function termOf(word: string): string {
  return stemmer(word);
}
