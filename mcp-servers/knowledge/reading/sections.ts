import type { RootContent } from "mdast";
import { toString as textOf } from "mdast-util-to-string";
import { cleanText, truncate } from "../../../src/domain/text.ts";

const MAX_HEADING_LENGTH = 200;
/** Of tabs that are nested deeper, or never closed, only the innermost labels are kept. */
const MAX_HEADINGS = 6;

/** Blocks that stand under the same headings and labels. */
export interface Section {
  heading: string | null;
  blocks: RootContent[];
  /** How many panels it is inside. */
  level: number;
  /** A panel starts or ends just before it. */
  isAtPanelEdge: boolean;
}

/** The page, or a panel in it. */
interface Scope {
  /** The panel's label, after the headings and labels that it stands under. */
  context: string[];
  headings: string[];
  depth: number;
}

export function oneLine(text: string): string {
  return truncate(
    cleanText(text)
      .replace(/[\s\u200b]+/g, " ")
      .trim(),
    MAX_HEADING_LENGTH,
  );
}

export function sectionsOf(blocks: RootContent[], title: string): Section[] {
  const sections: Section[] = [];
  const outer: Scope[] = [];
  let scope: Scope = { context: [], headings: [], depth: 0 };
  let section: Section | undefined;
  let followsHeading = false;
  let isAtPanelEdge = false;
  for (const block of blocks) {
    if (block.type === "heading") {
      const words = oneLine(textOf(block));
      // A heading with nothing under it but another heading is kept as that one's context.
      scope.headings = words === title ? [] : [...(followsHeading ? scope.headings.slice(-1) : []), words];
      scope.depth = block.depth;
      section = undefined;
    } else if (block.type === "panelStart" || block.type === "panelEnd") {
      if (block.type === "panelEnd") scope = outer.pop() ?? scope;
      else {
        // A label that is itself a heading ends a section of its own rank.
        const headings = (block.depth ?? Infinity) > scope.depth ? scope.headings : [];
        const context = [...scope.context, ...headings, oneLine(block.label)].filter(Boolean);
        outer.push(scope);
        scope = { context: context.slice(-MAX_HEADINGS), headings: [], depth: 0 };
      }
      section = undefined;
      isAtPanelEdge = true;
    } else if (section) section.blocks.push(block);
    else {
      const heading = [...new Set([...scope.context, ...scope.headings])].join(": ") || null;
      section = { heading, blocks: [block], level: outer.length, isAtPanelEdge };
      sections.push(section);
      isAtPanelEdge = false;
    }
    followsHeading = block.type === "heading";
  }
  return sections;
}
