import type { Link, List, Nodes } from "mdast";
import { toString as plainText } from "mdast-util-to-string";

// A Markdown tree as plain words, with its links, lists and quotations still to be seen.

/** A link's label may be its address without the scheme. A password is then found, and masked, only in the address. */
function repeatsSignIn(label: string, url: string): boolean {
  return label.includes("@") && /:\/\/[^\s:/]*:/.test(url) && url.includes(label);
}

export function linkAsText({ url, children }: Link): string {
  const label = children.map(asText).join("");
  const bare = url.replace(/^(?:mailto:|tel:|https?:\/\/)/, "");
  if (url.startsWith("tel:")) return label || bare;
  if (!label) return url.startsWith("mailto:") ? bare : url;
  if (label === url || repeatsSignIn(label, url)) return url;
  return label === bare ? label : `${label} (${url.replace(/^mailto:/, "")})`;
}

function listAsText({ ordered, start, children }: List): string {
  const items = children.map((item, index) => {
    const bullet = ordered ? `${(start ?? 1) + index}.` : "•";
    return `${bullet} ${asLines(item.children).replaceAll("\n", "\n  ")}`;
  });
  return items.join("\n");
}

function quoted(text: string): string {
  return text ? `> ${text.replace(/\r\n?|\n/g, "\n> ")}` : "";
}

export function asLines(blocks: Nodes[]): string {
  return blocks
    .map((block) => asText(block).trimEnd())
    .filter(Boolean)
    .join("\n");
}

export function asText(node: Nodes): string {
  switch (node.type) {
    case "link":
      return linkAsText(node);
    case "image":
      return node.alt ? `${node.alt} (${node.url})` : node.url;
    // Unlike other formatting, this changes what the words mean.
    case "delete":
      return `~${node.children.map(asText).join("")}~`;
    case "break":
      return "\n";
    case "blockquote":
      return quoted(asLines(node.children));
    case "list":
      return listAsText(node);
    case "table":
      return asLines(node.children);
    case "tableRow":
      return node.children.map((cell) => asText(cell).replaceAll("\n", " ")).join(" | ");
    default:
      return "children" in node ? node.children.map(asText).join("") : plainText(node);
  }
}
