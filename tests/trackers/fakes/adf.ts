import { z } from "zod";

// The part of Atlassian Document Format that the fake Jira takes.

const TEXT = z.strictObject({ type: z.literal("text"), text: z.string().min(1) });
const LINK = z.strictObject({ type: z.literal("link"), attrs: z.strictObject({ href: z.string() }) });
const INLINE = z.union([
  TEXT.extend({ marks: z.array(LINK).optional() }),
  z.strictObject({ type: z.literal("hardBreak") }),
  z.strictObject({ type: z.literal("mention"), attrs: z.object({ id: z.string() }) }),
]);
const DOCUMENT = z.strictObject({
  type: z.literal("doc"),
  version: z.literal(1),
  content: z.array(
    z.union([
      z.strictObject({ type: z.literal("paragraph"), content: z.array(INLINE).optional() }),
      z.strictObject({ type: z.literal("codeBlock"), content: z.array(TEXT).optional() }),
    ]),
  ),
});

export function isDocument(value) {
  return DOCUMENT.safeParse(value).success;
}

export function documentWith(text) {
  return { type: "doc", version: 1, content: [{ type: "paragraph", content: [{ type: "text", text }] }] };
}

export function textIn(document) {
  return document.content
    .map(({ content = [] }) => content.map(({ text = "\n" }) => text).join(""))
    .join("\n");
}

/** Outside a code block, Jira shows an issue's key or an address as a link even if it is a bare text node. */
export function effectsIn(node) {
  if (node.type === "codeBlock") return [];
  if (node.type === "mention") return [{ kind: "mention", target: node.attrs.id }];
  const marked = (node.marks ?? []).map(({ attrs }) => attrs.href);
  const bare = node.text?.match(/\b[A-Z][A-Z\d_]+-\d+\b|https?:\/\/\S+/g) ?? [];
  const links = [...marked, ...bare].map((target) => ({ kind: "link", target }));
  return [...links, ...(node.content ?? []).flatMap(effectsIn)];
}
