import type { BlockContent, Nodes, PhrasingContent } from "mdast";
import { toString as plainText } from "mdast-util-to-string";

/** HTML mixes words and blocks freely, and Markdown does not. */
export type Piece = PhrasingContent | BlockContent;
export type Style = "strong" | "emphasis" | "delete";

const BLOCKS = ["paragraph", "heading", "blockquote", "list", "table", "code"];

function isBlock(piece: Piece): piece is BlockContent {
  return BLOCKS.includes(piece.type);
}

export function isInline(piece: Piece): piece is PhrasingContent {
  return !isBlock(piece);
}

export function words(value: string): PhrasingContent {
  return { type: "text", value };
}

export function withoutOuterBlanks(line: PhrasingContent[]): PhrasingContent[] {
  const isSeen = (piece: PhrasingContent): boolean => piece.type !== "text" || piece.value.trim() !== "";
  const seen = line.slice(Math.max(line.findIndex(isSeen), 0), line.findLastIndex(isSeen) + 1);
  return seen.map((piece, index) => {
    if (piece.type !== "text") return piece;
    const value = index === 0 ? piece.value.trimStart() : piece.value;
    return words(index === seen.length - 1 ? value.trimEnd() : value);
  });
}

/** Teams writes each line as a paragraph of its own, so those that follow each other are joined. */
export function asBlocks(pieces: Piece[]): BlockContent[] {
  const blocks: BlockContent[] = [];
  let lines: PhrasingContent[][] = [];
  let loose: PhrasingContent[] = [];
  const endLine = (): void => {
    const line = withoutOuterBlanks(loose);
    if (line.length > 0) lines.push(line);
    loose = [];
  };
  const endParagraph = (): void => {
    endLine();
    const children = withoutOuterBlanks(lines.flatMap((line) => [...line, words("\n")]));
    if (children.length > 0) blocks.push({ type: "paragraph", children });
    lines = [];
  };
  for (const piece of pieces) {
    if (isInline(piece)) {
      loose.push(piece);
    } else if (piece.type === "paragraph") {
      endLine();
      lines.push(piece.children);
    } else {
      endParagraph();
      blocks.push(piece);
    }
  }
  endParagraph();
  return blocks;
}

function styledLines(type: Style, pieces: PhrasingContent[]): PhrasingContent[] {
  const lines: PhrasingContent[][] = [[]];
  for (const piece of pieces) {
    if (piece.type === "text" && piece.value === "\n") lines.push([]);
    else lines.at(-1)?.push(piece);
  }
  return lines
    .flatMap((children) => [words("\n"), ...(plainText(children).trim() ? [{ type, children }] : children)])
    .slice(1);
}

function styledBlock<Block extends Nodes>(style: Style, block: Block): Block | BlockContent {
  // A code block can have no style, and this one changes what the words mean.
  if (block.type === "code" && style === "delete")
    return { type: "paragraph", children: styledLines(style, [words(block.value)]) };
  if (block.type === "paragraph" || block.type === "heading" || block.type === "tableCell")
    return { ...block, children: styledLines(style, block.children) };
  return "children" in block
    ? { ...block, children: block.children.map((child) => styledBlock(style, child)) }
    : block;
}

/** A style around blocks goes onto each line in them. */
export function styled(style: Style, pieces: Piece[]): Piece[] {
  if (pieces.every(isInline)) return styledLines(style, pieces);
  return asBlocks(pieces).map((block) => styledBlock(style, block));
}

/** A link can hold only a paragraph's words. Around any other blocks, its address follows them. */
export function linked(url: string, pieces: Piece[]): Piece[] {
  if (pieces.every(isInline)) return [{ type: "link", url, children: pieces }];
  const asLine = (children: PhrasingContent[]): Piece => ({
    type: "paragraph",
    children: [{ type: "link", url, children }],
  });
  const blocks = asBlocks(pieces);
  const [only] = blocks;
  return blocks.length === 1 && only?.type === "paragraph"
    ? [asLine(only.children)]
    : [...blocks, asLine([words(url)])];
}
