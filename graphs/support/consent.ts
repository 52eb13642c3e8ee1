function words(list: string): Set<string> {
  return new Set(list.split(" "));
}

const CLEAR_YES = words(
  "yes y yep yeah yup sure confirm confirmed correct proceed ahead do right absolutely definitely thumbsup +1 👍",
);
/** These may only mean "I've read that". */
const MILD_YES = words("ok okay k good great fine perfect alright");
const NO = words("no n nope nah cancel don't dont stop never nevermind forget wrong");
const COURTESY = words(
  "please pls thanks thank you go it that that's thats is thing change pass on mind i looks sounds would be for actually sorry",
);

export interface Consent {
  answer: "yes" | "mild yes" | "no";
  /** Another request that follows the answer, as in "yes, and show my tickets". */
  rest: string;
}

function answerIn(text: string): Consent["answer"] | null {
  if (text.length > 60 || text.includes("?")) return null;
  const said =
    text
      .toLowerCase()
      .replaceAll("’", "'")
      .match(/\+1|[\p{L}\p{N}']+|👍/gu) ?? [];
  const telling = said.filter((word) => !COURTESY.has(word));
  if (telling.some((word) => NO.has(word)))
    return telling.every((word) => NO.has(word) || word === "do") ? "no" : null;
  if (telling.length === 0 || !telling.every((word) => CLEAR_YES.has(word) || MILD_YES.has(word)))
    return null;
  return telling.some((word) => CLEAR_YES.has(word)) ? "yes" : "mild yes";
}

/** A yes counts only with nothing after it but another request: "yes, but use the other address" does not. */
export function readConsent(text: string): Consent | null {
  const whole = answerIn(text);
  if (whole) return { answer: whole, rest: "" };
  const [, opening = "", joint = "", rest = ""] =
    /^(.{1,30}?)([,.!]? (?:and|also|then) |[,.!] )(.+)$/s.exec(text) ?? [];
  const answer = answerIn(opening);
  return answer === "no" || (answer === "yes" && /\w/.test(joint)) ? { answer, rest } : null;
}
