/** "When I click" and "what we need" open a statement. */
const QUESTION_OPENING =
  /(?:^|[,.;!\n])\W{0,5}(?:(?:ok|okay|and|so|but|also|hi|hey|oh|btw)\W{1,3}){0,3}(?:(?:how|where|what|when|why)(?! (?:i|we|you|they|it|the)\b)|(?:can|could|do|does|is|are|will|would|should) (?:i|we|you|they|it|that|this|there|the|my|our))(?:'?s)?\b|^(?:which|who)\b/i;

/** The verb before its subject marks a question anywhere, as in "if I pay today when will I get it". */
const INVERSION =
  /\b(?:(?:how(?: long| much)?|which \w+|where|what|when|why) (?:would|will|do|does|can|should) (?:i|we|you|it)|if .{1,80} (?:would|will|do|can) (?:i|we))\b/i;

/** By its form alone. */
export function isQuestion(text: string): boolean {
  return /[?？]/.test(text) || QUESTION_OPENING.test(text) || INVERSION.test(text);
}
