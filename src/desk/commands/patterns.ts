export type Groups = Record<string, string | undefined>;

/** The named groups of the first pattern that fits the whole text, in any case. */
export function firstGroups(text: string, ...patterns: string[]): Groups | null {
  for (const pattern of patterns) {
    const match = new RegExp(`^(?:${pattern})$`, "isu").exec(text);
    if (match) return match.groups ?? {};
  }
  return null;
}
