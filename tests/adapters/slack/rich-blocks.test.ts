import fc from "fast-check";
import { expect, test } from "vitest";
import { paginate } from "../../../adapters/common/paginate.ts";
import { fitsOnePost, layoutsOf } from "../../../adapters/slack/render.ts";
import { parseMarkdown } from "../../../src/domain/markdown.ts";
import { say } from "../../../src/domain/reply.ts";
import { shown } from "../../support/fake-slack.ts";
import { slackAdapter } from "../../support/slack/adapter.ts";
import { blockProblem, cellText } from "../../support/slack/blocks.ts";

const markdown = (text) => ({ type: "markdown", text });
const best = (...page) => layoutsOf(page)[0];
const typesOf = (blocks) => blocks.map(({ type }) => type);
const range = (length, make) => Array.from({ length }, (_, index) => make(index));
const table = (rows, columns, cell = "a") => ({
  type: "table",
  title: "All",
  columns: range(columns, (column) => `c${column}`),
  rows: range(rows, (row) => range(columns, (column) => (column === 0 ? `${row}` : cell))),
});

test.each([
  ["# Steps\n\n1. **Open** it\n   - then `a<b`", "# Steps\n\n1. **Open** it\n   - then `a<b`"],
  ["> Mind it\n\n```html\n<b>&amp;</b>\n```", "> Mind it\n\n```html\n<b>&amp;</b>\n```"],
  ["hi <!channel>, <@U1> and @here", "hi &lt;!channel>, &lt;@U1> and @\u200Bhere"],
  ["<!here> first", "&lt;!here> first"],
  ["2 \\* 3 and a\\\\<b", "2 \\* 3 and a\\\\&lt;b"],
  ["one<br>two", "one\ntwo"],
  ["![logo](https://a.io/l.png)", "[logo](https://a.io/l.png)"],
  ["[all](!channel) [x](javascript:alert(1))", "all x"],
  ["<https://a.io/p(1)?b=1&c=2>", "[https\\://a.io/p(1)?b=1\\&c=2](https://a.io/p%281%29?b=1&c=2)"],
])("Markdown %j is sent as %j", (text, sent) => {
  expect(best(markdown(text))).toEqual([{ type: "markdown", text: sent }]);
});

test("code that holds Slack's own markup goes in a section, where it can be escaped", () => {
  expect(best(markdown("Type `<!here>`"))).toEqual([
    { type: "section", expand: true, text: { type: "mrkdwn", text: "Type `&lt;!here&gt;`", verbatim: true } },
  ]);
});

test("no Markdown gives a mention, an image, a link that is not to the web, or blocks that Slack refuses", () => {
  const piece = fc.constantFrom(
    ..."*_`>|[]()<&\\#!\n a",
    ...[
      "- ",
      "\n\n",
      "```",
      "|a|\n|-|\n",
      "<div>",
      "<!channel>",
      "<@U1>",
      "&lt;",
      "[^1]",
      "[^1]: ",
      "[a]: tel:1\n",
      "[a]",
    ],
    ...[
      "[a](https://a.io/?a=1&b=|)",
      "[](javascript:x)",
      "![a](https://a.io/a.png)",
      "\\[a\\](tel:1)",
      "<tel:1>",
    ],
  );
  const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
  const isUnsafe = ({ type, url }) => /image|html/.test(type) || (url && !/^(?:https|mailto):/.test(url));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 15, size: "max" }), (pieces) => {
      const blocks = best(markdown(pieces.join("")));
      expect(blockProblem(blocks, "message")).toBeNull();
      for (const { text } of blocks.filter(({ type }) => type === "markdown")) {
        expect(text).not.toMatch(/<[!@#]/);
        expect(nodesOf(parseMarkdown(text)).filter(isUnsafe)).toEqual([]);
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("a table's cells are text as they stand, with numbers on the right, and Markdown's keep their links", () => {
  const rows = [
    ["1,200", "<!here> & *co*"],
    ["7", ""],
  ];
  const [, block, note] = best({ type: "table", title: "All", columns: ["Sum", "Name"], rows, note: "Cut" });
  expect(block.rows.slice(1).map((row) => row.map((cell) => cellText(cell).trim()))).toEqual(rows);
  expect(block.rows[1][1].elements[0].elements).toEqual([{ type: "text", text: rows[0][1] }]);
  expect([block.column_settings, note.text.text]).toEqual([
    [{ align: "right" }, { is_wrapped: true }],
    "Cut",
  ]);

  const blocks = best(markdown("Plans:\n\n| a |\n|-|\n| [Team](https://a.io) [x](tel:1) |\n\nThat is all."));
  expect(typesOf(blocks)).toEqual(["markdown", "table", "markdown"]);
  expect(JSON.stringify(blocks[1]).match(/"url":"[^"]*"/g)).toEqual(['"url":"https://a.io"']);
});

const inMarkdown = ({ columns, rows }) =>
  markdown([columns, columns.map(() => "-"), ...rows].map((row) => `|${row.join("|")}|`).join("\n"));

test.each([
  ["99 rows", [table(99, 2)], [99]],
  ["100 rows", [table(100, 2)], [50, 50]],
  ["more than a section holds", [table(80, 2, "a".repeat(80))], [80]],
  ["more than 10,000 characters", [table(80, 2, "a".repeat(125))], [60, 20]],
  ["20 columns", [table(2, 20)], [2]],
  ["21 columns, as aligned text", [table(2, 21)], [null]],
  ["two tables", [table(2, 2), table(3, 2)], [2, 3]],
  ["100 rows of Markdown", [inMarkdown(table(100, 2))], [50, 50]],
])("%s: each post has one table at most, with its header", (_, reply, rowsInPosts) => {
  const layouts = paginate(reply, fitsOnePost).map(layoutsOf);
  expect(layouts.flat().flatMap((blocks) => blockProblem(blocks, "message") ?? [])).toEqual([]);
  const tables = layouts.map(([blocks]) => blocks.find(({ type }) => type === "table"));
  expect(tables.map((one) => (one ? one.rows.length - 1 : null))).toEqual(rowsInPosts);
  expect(tables.filter((one) => one && cellText(one.rows[0][0]) !== "c0")).toEqual([]);
});

test("a card, which is never split, shows two tables as text", () => {
  expect(typesOf(best(table(2, 2), table(2, 2)))).toEqual(Array(4).fill("section"));
});

test("refused tables and Markdown go as sections, and every layout is found again without its metadata", async () => {
  const { slack, adapter } = await slackAdapter();
  slack.quirks.dropsMetadata = true;
  const to = { platform: "slack", channel: "COPEN", thread: null };
  const refuse = (method) => slack.fault(method, { error: "invalid_blocks" });
  async function send(marker, ...page) {
    const { postId } = await adapter.send(to, page, { marker, isRepeat: false });
    expect(await adapter.findSent(to, marker, new Date())).toBe(postId);
    return typesOf(slack.posts.at(-1).blocks);
  }
  expect(await send("one", markdown("- a"))).toEqual(["markdown", "context"]);
  expect(await send("two", markdown("- a"), say("b"))).toEqual(["markdown", "section"]);
  refuse("chat.postMessage");
  expect(await send("three", markdown("- a"), table(1, 2))).toEqual(["section", "section", "section"]);
  refuse("chat.update");
  await adapter.update(to, slack.posts[0].ts, [table(1, 2)]);
  expect(shown(slack.posts[0])).toBe("*All*\n```\nc0  c1\n0   a\n```");
});
