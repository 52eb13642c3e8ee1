const LIST_ITEM = /^(?:-|\d+\.) /;
/** Code and tables, which cannot be cut into sentences. */
const UNCUTTABLE = /^\s*(?:```|\|)/m;
/** Blank lines, but for those inside code. */
const BLOCK = /(?:```[\s\S]*?```|[^\n]|\n(?!\n))+/g;
const SENTENCE_END = /(?<=[.!?]\**)(?<!\b(?:e\.g|i\.e|vs))\s+(?=[\p{Lu}*[])|(?<=[。！？])/u;

export function isList(block: string): boolean {
  return LIST_ITEM.test(block);
}

/** The heading of a section is in bold once it is joined to a short introduction. */
export function isHeading(block: string): boolean {
  return /^\*\*[^*]+\*\*$/.test(block);
}

/** Paragraphs, code, tables and whole lists. */
export function blocksOf(markdown: string): string[] {
  const blocks: string[] = [];
  for (const found of markdown.match(BLOCK) ?? []) {
    const block = found.replace(/^\n/, "");
    const last = blocks.at(-1);
    const continuesList = last !== undefined && isList(last) && (isList(block) || block.startsWith(" "));
    if (continuesList) blocks[blocks.length - 1] = `${last}\n\n${block}`;
    else if (block.trim() !== "") blocks.push(block);
  }
  return blocks;
}

/** The least that can be quoted of a block: the sentences of a paragraph, or the items of a list. */
export function sentencesOf(block: string): string[] {
  if (isList(block)) return block.split(/\n+(?=(?:-|\d+\.) )/).map((item) => item.replace(LIST_ITEM, ""));
  if (UNCUTTABLE.test(block)) return [block];
  return block.replace(/^> ?/gm, "").split(SENTENCE_END);
}
