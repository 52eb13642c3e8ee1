const QUOTED = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g;

/** Habits from other languages and from word processors. */
const SLIPS: [RegExp, string][] = [
  [/[“”„‘’«»]/, 'Write straight quotes (") in place of the curly ones'],
  [/===|!==/, "Write == or != to compare"],
  [/<>|≠/, "Write != for 'is not'"],
  [/=>|=<|[≥≤]/, "Write >= or <="],
  [/(?<![=!<>])=(?!=)/, "Write == to compare, in place of ="],
  [/\sand\s|(?<!&)&(?!&)/i, "Write && for 'and'"],
  [/\sor\s|(?<!\|)\|(?!\|)/i, "Write || for 'or'"],
  [/\bnot\s+in\b/i, "Write !(item in list) for 'not in'"],
  [/\sis\s/i, "Write == for 'is', and != for 'is not'"],
  [/\bnot\b/i, "Write ! for 'not', and put the whole condition in quotes"],
  [/[$€£]\s?\d|\d,\d{3}/, "Write an amount as a plain number, such as 1000.50"],
  [/\{[\w.]+\}/, "Leave out the braces around the name"],
  [/[^\S \t\n]|\p{Cf}/u, "It holds an invisible character, such as a no-break space. Type it again"],
];

/** What to write instead, if an expression that cannot be read has a common slip. */
export function adviceOn(source: string): string | null {
  const outsideQuotes = source.replace(QUOTED, '""');
  return SLIPS.find(([slip]) => slip.test(outsideQuotes))?.[1] ?? null;
}
