import { join } from "node:path";
import { expect, test } from "vitest";
import { searchFolder } from "../../../mcp-servers/knowledge/search.ts";
import { readSource } from "../../../mcp-servers/knowledge/sources/read-source.ts";
import { outsideData } from "../../support/outside-data.ts";
import { folderOf, pdfOf } from "./support.ts";

async function read(path, content, baseUrl?) {
  return (await readSource(folderOf({ [path]: content }), baseUrl)).pages[0];
}

const textOf = ({ passages }) => passages.map(({ text }) => text).join("\n\n");

test("MDX leaves its words and its code, and nothing else", async () => {
  const page = await read(
    "guide.mdx",
    `---
title: Guide
---
import {
  Tabs, LIMIT
} from '@theme/Tabs';
export const meta = {
  a: 1,

  b: 2,
};

## Install {#install}

{/* a comment */}<!-- another -->
<Banner text="a > b" onClick={() => go({ to: "/" })}
  wide />

:::tip Be quick
Press <kbd>Enter</kbd> ![key](key.png) in{" "}\`<Box {#id} />\` as {name} {LIMIT}.
:::

<Tabs>
    <TabItem value="a" label="Linux">
        Ask <a href="https://example.com/us" target="_blank">us</a>.
    </TabItem>
</Tabs>

> [!NOTE]
> Mind the gap.

\`\`\`js title="a.js"
import a from "a";
\`\`\`
`,
  );
  expect(page).toMatchObject({ title: "Guide", url: null });
  expect(page.passages.map(({ heading }) => heading)).toEqual(["Install", "Install: Linux", "Install"]);
  expect(textOf(page).split("\n\n")).toEqual([
    "**Be quick**",
    "Press Enter in `<Box {#id} />` as {name} .",
    "Ask [us](https://example.com/us).",
    "> Mind the gap.",
    '```js\nimport a from "a";\n```',
  ]);
});

test.each([
  ["02-billing/01-my invoices.md", "", "https://example.com/docs/billing/my%20invoices"],
  ["billing/index.md", "", "https://example.com/docs/billing"],
  ["billing/a.md", "slug: /start", "https://example.com/docs/start"],
  ["billing/a.md", "slug: start", "https://example.com/docs/billing/start"],
  ["a.md", "url: https://example.org/a", "https://example.org/a"],
  ["a.md", "url: javascript:void(0)", "https://example.com/docs/a"],
])("%s with %j is published at %s", async (path, frontMatter, url) => {
  expect((await read(path, `---\n${frontMatter}\n---\nText`, "https://example.com/docs")).url).toBe(url);
});

test("relative links become absolute, or their label when the page has no address", async () => {
  const source = "See [plans](../plans.md#cost), [below][b] and [this](javascript:go).\n\n[b]: #more";
  expect(textOf(await read("billing/a.md", source, "https://example.com/docs/"))).toBe(
    "See [plans](https://example.com/docs/plans#cost), [below](https://example.com/docs/billing/a#more) and this.",
  );
  expect(textOf(await read("billing/a.md", source))).toBe("See plans, below and this.");
});

test("HTML gives its content without navigation, scripts or images", async () => {
  const page = await read(
    "a.html",
    `<title>Returns | Shop</title><header>Shop</header><nav>Home</nav><div class="sidebar">Menu</div>
     <h1>Returns</h1><script>track()</script><p hidden>Old</p><!-- note -->
     <p>Pack &amp; send <img src="a.png" alt="box"> it <b>soon</b>.</p><ol><li>Print<li>Post</ol><footer>Legal</footer>`,
  );
  expect(page.title).toBe("Returns");
  expect(textOf(page)).toBe("Pack & send it **soon**.\n\n1. Print\n2. Post");
});

test.each([
  ["UTF-16", Buffer.from("\ufeffCafé *hours*\r\n\r\nNine", "utf16le")],
  ["Windows-1252", Buffer.from("Café *hours*\r\n\r\nNine", "latin1")],
  ["a terminal's colours", Buffer.from("\x1b[32mCafé\x1b[0m *hours*\n\nNine")],
])("text in %s is read, and not taken for Markdown", async (_, bytes) => {
  const page = await read("opening-hours.txt", bytes);
  expect([page.title, textOf(page)]).toEqual(["Opening hours", "Café \\*hours\\*\n\nNine"]);
});

test("a PDF gives its text with its lines joined", async () => {
  const drawing = "BT /F1 12 Tf 20 100 Td (The warranty lasts) Tj 0 -14 Td (two years.) Tj ET";
  const page = await read("warranty.pdf", pdfOf(Buffer.from(drawing)), "https://example.com");
  expect([page.url, textOf(page)]).toEqual([
    "https://example.com/warranty.pdf",
    "The warranty lasts two years.",
  ]);
});

test("long blocks are cut into passages that are whole Markdown", async () => {
  const sentence = "Read [the terms. All of them](https://example.com/terms) with care. ";
  const { passages } = await read(
    "long.md",
    `# Long\n\n## Prose\n\n${sentence.repeat(60)}\n\n## Table\n\n| A | B |\n|-|-|\n${"| one | two |\n".repeat(200)}
## Code\n\n\`\`\`\n${"run again\n".repeat(300)}\`\`\``,
  );
  const shapes = { Prose: /^Read .*care\.$/, Table: /^\| A \| B \|\n.*\|$/s, Code: /^```\n.*\n```$/s };
  expect(passages.length).toBeGreaterThan(8);
  for (const { heading, text } of passages) {
    expect(text).toMatch(shapes[heading]);
    expect(text.length).toBeLessThanOrEqual(1400);
  }
});

const helpCentre = outsideData("help-centre");

test.skipIf(!helpCentre)(
  "a real Docusaurus help centre is read without debris, and answers",
  { tags: ["long"] },
  async () => {
    const docs = join(helpCentre, "docs");
    const { pages, failed } = await readSource(docs);
    expect(failed).toEqual([]);
    for (const page of pages) {
      const prose = textOf(page).replace(/(`+)[\s\S]*?\1/g, "");
      expect(prose, page.path).not.toMatch(/^import |:::|<[A-Z]|<div|<img|useBaseUrl|\{#|!\[|&#x/m);
    }
    const help = await searchFolder(docs, null);
    expect(
      await help.search("how do I download an invoice?", { includeInternal: false, limit: 1 }),
    ).toMatchObject({
      confident: true,
      passages: [{ path: "download-invoices.md", text: expect.stringContaining("Account Settings") }],
    });
  },
);
