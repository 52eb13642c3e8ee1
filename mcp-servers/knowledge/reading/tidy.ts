import type { Parent, PhrasingContent, Root, RootContent } from "mdast";
import { toString as textOf } from "mdast-util-to-string";

const UNQUOTABLE = new Set([
  "image",
  "imageReference",
  "definition",
  "footnoteReference",
  "thematicBreak",
  "html",
]);

/** Drops what cannot be quoted in a chat, and points each link at `resolve`'s address or leaves its label. */
export function tidy(tree: Root, resolve: (link: string) => string | null): void {
  const definitions = new Map(
    tree.children.flatMap((node) =>
      node.type === "definition" ? [[node.identifier, node.url] as const] : [],
    ),
  );

  function tidyLink(target: string | undefined, children: PhrasingContent[]): RootContent[] {
    const url = target ? resolve(target) : null;
    return url ? [{ type: "link", url, children }] : children;
  }

  function tidyNode(node: RootContent): RootContent[] {
    if (UNQUOTABLE.has(node.type)) return [];
    if (node.type === "break") return [{ type: "text", value: "\n" }];
    if (node.type === "code") return node.value.trim() ? [{ ...node, meta: null }] : [];
    if (node.type === "text")
      return [{ type: "text", value: node.value.replace(/\u200b/g, "").replace(/[ \t\u00a0]+/g, " ") }];
    if (!("children" in node)) return [node];
    tidyChildren(node);
    if (node.type !== "tableCell" && textOf(node).trim() === "") return [];
    if (node.type === "link") return tidyLink(node.url, node.children);
    if (node.type === "linkReference") return tidyLink(definitions.get(node.identifier), node.children);
    if (node.type === "footnoteDefinition") return node.children;
    if (node.type === "paragraph" || node.type === "tableCell") trimEdges(node.children);
    return [node];
  }

  function tidyChildren(parent: Parent): void {
    parent.children = parent.children.flatMap(tidyNode);
  }

  tidyChildren(tree);
}

/** Space at the edge of a line would be written as a character reference. */
function trimEdges(children: PhrasingContent[]): void {
  for (let at = children.length - 1; at >= 0; at--) {
    const [node, next] = [children[at], children[at + 1]];
    if (node?.type !== "text") continue;
    if (next?.type === "text") {
      node.value += next.value;
      children.splice(at + 1, 1);
    }
    node.value = node.value.replace(/ +/g, " ").replace(/ ?\n\s*/g, "\n");
    if (at === 0) node.value = node.value.trimStart();
    if (at === children.length - 1) node.value = node.value.trimEnd();
  }
}
