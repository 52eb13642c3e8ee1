import type { Parent, PhrasingContent, RootContent } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { parse as parseYaml } from "yaml";
import type { Document } from "./formats.ts";
import { readHtmlFragment } from "./html.ts";
import { stripMdx } from "./mdx.ts";
import { isMark } from "./panels.ts";

const FRONT_MATTER = /^\s*(---|\+\+\+)[ \t]*\n((?:.*\n)*?)\1[ \t]*(?:\n|$)/;
const BLOCK_PARENTS = new Set(["root", "listItem", "blockquote"]);

function readFrontMatter(fence: string, text: string): Record<string, unknown> {
  // The simple keys of TOML are YAML but for the equals sign.
  const yaml =
    fence === "+++"
      ? (text.match(/^\w+ *=.*[^[\s]$/gm) ?? []).map((line) => line.replace(/ *= */, ": ")).join("\n")
      : text;
  try {
    return Object(parseYaml(yaml, { logLevel: "error", uniqueKeys: false }));
  } catch {
    // Guessing could publish a draft.
    throw new Error("its front matter is not valid YAML");
  }
}

function asText(value: unknown): string | undefined {
  return typeof value === "string" || typeof value === "number"
    ? String(value).trim() || undefined
    : undefined;
}

function replaceHtml(parent: Parent): void {
  const children: RootContent[] = [];
  let linkStart: { at: number; url: string } | null = null;
  for (const child of parent.children) {
    if ("children" in child) replaceHtml(child);
    if (child.type !== "html" || isMark(child)) children.push(child);
    else if (BLOCK_PARENTS.has(parent.type)) children.push(...readHtmlFragment(child.value).children);
    else if (/^<(?:br|\/li|\/p)\b/.test(child.value)) children.push({ type: "text", value: " " });
    else if (child.value.startsWith("<a href="))
      linkStart = { at: children.length, url: child.value.slice(9, -2) };
    else if (child.value === "</a>" && linkStart) {
      children.push({
        type: "link",
        url: linkStart.url,
        children: children.splice(linkStart.at) as PhrasingContent[],
      });
      linkStart = null;
    }
  }
  parent.children = children;
}

export function readMarkdown(source: string): Document {
  const [whole = "", fence = "", frontMatter = ""] = FRONT_MATTER.exec(source) ?? [];
  const fields = readFrontMatter(fence, frontMatter);
  const tree = fromMarkdown(stripMdx(source.slice(whole.length)), {
    // As in MDX, indenting makes no code: text inside components is usually indented.
    extensions: [gfm(), { disable: { null: ["codeIndented"] } }],
    mdastExtensions: [gfmFromMarkdown()],
  });
  replaceHtml(tree);
  return {
    tree,
    title: asText(fields.title),
    description: [fields.description, fields.keywords].flat().map(asText).join(" ").trim(),
    url: asText(fields.url),
    slug: asText(fields.slug),
    id: asText(fields.id),
    draft: String(fields.draft) === "true" || fields.published === false,
  };
}
