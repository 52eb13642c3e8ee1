import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";

/** `patterns` has an expression for each kind of effect. */
export function textEffects(text, patterns) {
  return Object.entries(patterns).flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)].map(([target]) => ({ kind, target })),
  );
}

function effectsIn(node, patterns) {
  if (node.type === "code" || node.type === "inlineCode") return [];
  if (node.type === "text") return textEffects(node.value, patterns);
  if (node.type === "html" && /^<!--[^>]*-->$/.test(node.value)) return [];
  const inside = (node.children ?? []).flatMap((child) => effectsIn(child, patterns));
  if (node.type === "root" || node.type === "paragraph") return inside;
  return [{ kind: node.type, target: node.url ?? node.value ?? "" }, ...inside];
}

/** Whatever takes effect outside code: the vendor's own `patterns`, and any Markdown or HTML that shows. */
export function markdownEffects(markdown, patterns) {
  return effectsIn(
    fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }),
    patterns,
  );
}
