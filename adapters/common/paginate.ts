import type { Root, Table } from "mdast";
import { parseMarkdown } from "../../src/domain/markdown.ts";
import { type Reply, type ReplyPart, say } from "../../src/domain/reply.ts";
import { head } from "../../src/domain/text.ts";

type Halves<Item> = [Item, Item] | null;

function halveList<Item>(items: Item[]): Halves<Item[]> {
  const middle = Math.ceil(items.length / 2);
  return items.length < 2 ? null : [items.slice(0, middle), items.slice(middle)];
}

/** Cuts near the middle: between lines, sentences or words where it can, and never inside a character. */
function halveText(text: string): Halves<string> {
  if (text.length < 4) return null;
  const firstHalf = head(text, Math.ceil(text.length / 2));
  const boundary = ["\n", ". ", " "]
    .map((mark) => firstHalf.lastIndexOf(mark) + mark.length)
    .find((end) => end > Math.max(firstHalf.length / 2, 1));
  const cut = boundary ?? firstHalf.length;
  return [text.slice(0, cut), text.slice(cut)];
}

/** Cuts between rows, and gives both halves the header. */
function halveTable(text: string, { children: [, ...rows] }: Table): Halves<string> {
  const [start, cut] = halveList(rows)?.map(([first]) => first?.position?.start.offset) ?? [];
  return start && cut ? [text.slice(0, cut), text.slice(0, start) + text.slice(cut)] : halveText(text);
}

/** Cuts between blocks, so that links and code stay whole. A long code block or table becomes two. */
function halveMarkdown(text: string, { children }: Root): Halves<string> {
  const cut = halveList(children)?.[1][0]?.position?.start.offset;
  if (cut) return [text.slice(0, cut), text.slice(cut)];
  const [only] = children;
  if (only?.type === "table") return halveTable(text, only);
  const code = only?.type === "code" ? halveText(only.value) : null;
  return code ? [`\`\`\`\`\n${code[0]}\n\`\`\`\``, `\`\`\`\`\n${code[1]}\n\`\`\`\``] : halveText(text);
}

function halve(part: ReplyPart): ReplyPart[] | undefined {
  switch (part.type) {
    case "text":
      return halveText(part.text)?.map((text) => ({ ...part, text }));
    case "markdown": {
      const tree = parseMarkdown(part.text);
      return tree ? halveMarkdown(part.text, tree)?.map((text) => ({ ...part, text })) : [say(part.text)];
    }
    case "mentions":
      return halveList(part.people)?.map((people, index) => ({
        ...part,
        people,
        text: index === 1 ? part.text : "",
      }));
    case "fields": {
      const halves = halveList(part.fields);
      if (halves)
        return halves.map((fields, index) => ({ ...part, fields, title: index === 0 ? part.title : "" }));
      return [
        { type: "text", text: [part.title, ...part.fields.map((field) => field.join(": "))].join("\n") },
      ];
    }
    case "table": {
      const { note, title, ...table } = part;
      const halves = halveList(part.rows);
      if (!halves)
        return [{ type: "text", text: [title, ...part.rows.flat(), note].filter(Boolean).join("\n") }];
      return [
        { ...table, title, rows: halves[0] },
        { ...part, title: "", rows: halves[1] },
      ];
    }
    default:
      return undefined;
  }
}

/** Splits a reply into as few posts as `fits` allows. Nothing is left out. */
export function paginate(reply: Reply, fits: (page: Reply) => boolean): Reply[] {
  const shrink = (part: ReplyPart): ReplyPart[] =>
    fits([part]) ? [part] : (halve(part)?.flatMap(shrink) ?? [part]);
  const pages: Reply[] = [[]];
  for (const part of reply.flatMap(shrink)) {
    const page = pages.at(-1) ?? [];
    if (page.length === 0 || fits([...page, part])) page.push(part);
    else pages.push([part]);
  }
  return pages;
}
