import type { Nodes, Parent } from "mdast";
import { toString as plainText } from "mdast-util-to-string";
import { isLineBreakTag, isSafeLink, parseMarkdown } from "../../src/domain/markdown.ts";
import { alignTable } from "../../src/domain/reply.ts";

/** Slack's three control characters. With them escaped, `<!channel>` and `<@U1>` notify nobody. */
export function escapeText(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

export function codeBlock(text: string): string {
  // Slack has no way to escape a fence, so a zero-width space breaks one up.
  return `\`\`\`\n${escapeText(text).replace(/`(?=``)/g, "`\u200B")}\n\`\`\``;
}

export function link(url: string, label: string): string {
  if (!isSafeLink(url)) return escapeText(label);
  const target = escapeText(url.replace(/[|<>\s]/g, encodeURIComponent));
  return label && label !== url ? `<${target}|${escapeText(label)}>` : `<${target}>`;
}

function inline(parent: Parent): string {
  return parent.children.map(render).join("");
}

function blocks(parent: Parent, separator = "\n\n"): string {
  return parent.children.map(render).filter(Boolean).join(separator);
}

function render(node: Nodes): string {
  switch (node.type) {
    case "root":
      return blocks(node);
    case "paragraph":
      return inline(node);
    case "heading":
      return `*${escapeText(plainText(node))}*`;
    case "strong":
      return `*${inline(node)}*`;
    case "emphasis":
      return `_${inline(node)}_`;
    case "delete":
      return `~${inline(node)}~`;
    case "inlineCode":
      return `\`${escapeText(node.value)}\``;
    case "code":
      return codeBlock(node.value);
    case "link":
    case "image":
      return link(node.url, plainText(node));
    case "blockquote":
      return blocks(node).replace(/^/gm, "> ");
    case "list":
      return node.children
        .map((item, index) => {
          const bullet = node.ordered ? `${(node.start ?? 1) + index}.` : "•";
          return `${bullet} ${blocks(item, "\n").replaceAll("\n", "\n    ")}`;
        })
        .join("\n");
    case "table": {
      const [columns = [], ...rows] = node.children.map((row) => row.children.map((cell) => plainText(cell)));
      return codeBlock(alignTable({ type: "table", title: "", columns, rows }).join("\n"));
    }
    case "break":
      return "\n";
    case "thematicBreak":
      return "———";
    case "definition":
      return link(node.url, node.url);
    case "html":
      return isLineBreakTag(node.value) ? "\n" : escapeText(node.value);
    default:
      return escapeText(plainText(node));
  }
}

export function markdownToMrkdwn(markdown: string): string {
  const tree = parseMarkdown(markdown);
  return tree ? render(tree) : escapeText(markdown);
}
