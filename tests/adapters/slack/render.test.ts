import fc from "fast-check";
import { expect, test } from "vitest";
import { paginate } from "../../../adapters/common/paginate.ts";
import { markdownToMrkdwn } from "../../../adapters/slack/mrkdwn.ts";
import { fitsOnePost, toBlocks, toText } from "../../../adapters/slack/render.ts";

test.each([
  ["[plans](https://help.example.com/plans_(2025))", "<https://help.example.com/plans_(2025)|plans>"],
  ["see https://help.example.com/plans_(2025)", "see <https://help.example.com/plans_(2025)>"],
  ["one<br>two", "one\ntwo"],
  ["**https://example.com/a?b=1&c=2**", "*<https://example.com/a?b=1&amp;c=2>*"],
  ["write to help@example.com", "write to <mailto:help@example.com|help@example.com>"],
  ["run `a**b` now", "run `a**b` now"],
  ["# Title\n\n- *a*\n- ~~b~~", "*Title*\n\n• _a_\n• ~b~"],
  ["hi <!channel> and <@U123>", "hi &lt;!channel&gt; and &lt;@U123&gt;"],
  ["[all](!channel) [x](javascript:alert(1))", "all x"],
  ["| a | b |\n|---|---|\n| 10 | 2 |", "```\na   b\n10  2\n```"],
])("Markdown %j becomes %j", (markdown, mrkdwn) => {
  expect(markdownToMrkdwn(markdown)).toBe(mrkdwn);
});

const hostile = fc
  .array(fc.constantFrom("<!channel>", "<@U1>", "<!subteam^S1>", "```", "&", "word ", "\n", "😀", "<", ">"), {
    maxLength: 12,
  })
  .map((pieces) => pieces.join(""));

test("no text, in any part, notifies anyone", () => {
  fc.assert(
    fc.property(hostile, (text) => {
      const reply = [
        { type: "text", text },
        { type: "markdown", text },
        { type: "fields", title: text, fields: [[text, text]] },
        { type: "table", title: text, columns: [text], rows: [[text]], note: text },
        { type: "link", label: text, url: `https://example.com/${text}` },
        { type: "mentions", people: [], text },
      ];
      expect(JSON.stringify(toBlocks(reply)) + toText(reply)).not.toMatch(/<[!@]/);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test.each([2999, 3000, 3001, 3050, 30_000])(
  "a text of %i characters is split within Slack's limits, whole",
  (length) => {
    const text = "a&😀 ".repeat(length).slice(0, length - (length % 5 === 3 ? 1 : 0));
    const pages = paginate([{ type: "text", text }], fitsOnePost);
    expect(pages.every(fitsOnePost)).toBe(true);
    expect(pages.flat().every((part) => part.text.isWellFormed())).toBe(true);
    expect(
      pages
        .flat()
        .map((part) => part.text)
        .join(""),
    ).toBe(text);
  },
);

test("a 300-row table keeps every row and its header on each part", () => {
  const rows = Array.from({ length: 300 }, (_, index) => [
    `${index}`,
    "A company with a fairly long name & more words after it",
  ]);
  const pages = paginate(
    [{ type: "table", title: "All", columns: ["Id", "Name"], rows, note: "Cut" }],
    fitsOnePost,
  );
  const parts = pages.flat();
  expect(pages.length).toBeGreaterThan(1);
  expect(pages.every(fitsOnePost)).toBe(true);
  expect(parts.flatMap((part) => part.rows)).toEqual(rows);
  expect(parts.flatMap((part) => part.note ?? [])).toEqual(["Cut"]);
});

test("long Markdown is split between blocks, and a long code block stays code", () => {
  const links = "See [the plans page](https://example.com/plans).\n\n".repeat(100);
  const code = `\`\`\`\n${"a**b\n".repeat(1000)}\`\`\``;
  const texts = paginate([{ type: "markdown", text: links + code }], fitsOnePost)
    .flatMap(toBlocks)
    .map((block) => block.text.text);
  expect(texts.join("").match(/<https:\/\/example\.com\/plans\|the plans page>/g)).toHaveLength(100);
  expect(texts.join("").match(/a\*\*b/g)).toHaveLength(1000);
});
