/** One kind of secret. Its pattern is global, and does a bounded amount of work for each character of a text. */
export interface Rule {
  pattern: RegExp;
  /** What stands in place of the match. With null it stays, and the search goes on from its second character. */
  mask(match: RegExpExecArray): string | null;
}
