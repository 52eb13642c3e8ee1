const WORD = String.raw`[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}_./:+&-]*[\p{L}\p{M}\p{N}+])?`;
/** After "tagged", these begin the rest of the question. In quotes they can be tags too. */
const GOES_ON = String.raw`(?:by|per|each|in|since|this|last|past|today|yesterday|and|or|as|with|tickets?)(?:[\s,?!]|\.?$)`;
const TAG = String.raw`(?:["“'‘\x60]([^"”'\x60]{1,60})["”'\x60]|#?(?!${GOES_ON})(${WORD}))`;

const WAYS_TO_SAY = [
  String.raw`\b(?:tagged|labell?ed)(?: as| with)?:? +${TAG}`,
  String.raw`\b(?:with|for|under|only|have|has) (?:the |a )?${TAG} (?:tag|label)\b`,
  String.raw`\b(?:with|for|under|only|have|has) (?:the )?(?:tag|label):? +${TAG}`,
  String.raw`\btag ?[:=] ?${TAG}`,
].map((source) => new RegExp(source, "u"));

/** The tag that a question in lower case asks for, and the question without it. */
export function takeTag(text: string): { tag: string | undefined; rest: string } {
  for (const pattern of WAYS_TO_SAY) {
    const found = pattern.exec(text);
    const tag = (found?.[1] ?? found?.[2])?.trim();
    if (!found || !tag || ["a", "any", "no", "the"].includes(tag)) continue;
    // No report leaves a tag out, and its opposite is no answer. The words stay, to be named as unread.
    if (/(?:\bnot|n't|\bnever)(?: been)? $/.test(text.slice(0, found.index))) break;
    return { tag, rest: text.replace(pattern, " ") };
  }
  return { tag: undefined, rest: text };
}
