// A panel is the content of one tab or one fold of an accordion. Each reader marks where its panels are
// with comments, which pass through both parsers, and `liftPanels` reads the marks.
import type { List, Node, Root, RootContent } from "mdast";
import { toString as textOf } from "mdast-util-to-string";

/** The block that follows `label` names the panel. */
export const MARKS = { start: "<!--panel-->", label: "<!--label-->", end: "<!--/panel-->" };

const MAX_LABEL_LENGTH = 200;

interface PanelStart extends Node {
  type: "panelStart";
  label: string;
  /** Set when the label is a heading of the page. */
  depth?: number | undefined;
}

declare module "mdast" {
  interface RootContentMap {
    panelStart: PanelStart;
    panelEnd: Node & { type: "panelEnd" };
  }
}

export function isMark(node: RootContent): boolean {
  return node.type === "html" && Object.values(MARKS).includes(node.value.trim());
}

/** An item keeps what comes before its first panel, and the list goes on after it with the next number. */
function splitList(list: List): RootContent[] {
  const blocks: RootContent[] = [];
  let part: List | undefined;
  for (const [index, item] of list.children.entries()) {
    const children = item.children.flatMap(withMarksOutside);
    const at = children.findIndex(isMark);
    if (!part) {
      part = { ...list, start: list.ordered ? (list.start ?? 1) + index : null, children: [] };
      blocks.push(part);
    }
    part.children.push(at < 0 ? item : ({ ...item, children: children.slice(0, at) } as typeof item));
    if (at < 0) continue;
    for (const block of children.slice(at)) blocks.push(block);
    part = undefined;
  }
  return blocks;
}

function withMarksOutside(block: RootContent): RootContent[] {
  if (block.type === "list") return splitList(block);
  const inner = block.type === "blockquote" ? block.children.flatMap(withMarksOutside) : [];
  return inner.some(isMark) ? inner : [block];
}

/** Turns the marks into a start and an end among the page's own blocks, where passages are cut. */
export function liftPanels(tree: Root): void {
  const blocks: RootContent[] = [];
  let unnamed: PanelStart | undefined;
  let labelled: PanelStart | undefined;
  for (const block of tree.children.flatMap(withMarksOutside)) {
    const mark = block.type === "html" ? block.value.trim() : undefined;
    if (mark === MARKS.start) {
      unnamed = { type: "panelStart", label: "" };
      blocks.push(unnamed);
    } else if (mark === MARKS.end) blocks.push({ type: "panelEnd" });
    else if (labelled && textOf(block).length <= MAX_LABEL_LENGTH) {
      labelled.label = textOf(block, { includeHtml: false });
      labelled.depth = block.type === "heading" ? block.depth : undefined;
    } else blocks.push(block);
    labelled = mark === MARKS.label ? unnamed : undefined;
    if (labelled || mark === MARKS.end) unnamed = undefined;
  }
  tree.children = blocks;
}
