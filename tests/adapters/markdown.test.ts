import fc from "fast-check";
import { expect, test } from "vitest";
import { paginate } from "../../adapters/common/paginate.ts";
import { escapeText, markdownToMrkdwn } from "../../adapters/slack/mrkdwn.ts";
import { decodeEntities } from "../../adapters/slack/reading/text.ts";
import * as slack from "../../adapters/slack/render.ts";
import * as teams from "../../adapters/teams/render.ts";
import { markdownToLines } from "../../adapters/teams/runs.ts";
import { forPage } from "../../adapters/web/render.ts";

const onPage = (text) => forPage({ body: [{ type: "markdown", text }] }).body[0];
const nodesOf = (markup) => [markup, ...(markup.children ?? []).flatMap(nodesOf)];

test.each([
  ["quotations", `${">".repeat(4000)} hello`],
  ["lists", `${"- ".repeat(200)}hello`],
  ["indented lists", Array.from({ length: 25 }, (_, depth) => `${"  ".repeat(depth)}- a`).join("\n")],
  ["nested emphasis", `${"*a ".repeat(100)}${"b* ".repeat(100)}`],
  ["unclosed emphasis", "*a_ ".repeat(4000)],
  ["brackets", "a]".repeat(1000)],
  ["comments", "a <!-- ".repeat(500)],
  ["link titles", "[a](b (".repeat(500)],
  ["addresses", "www.a_".repeat(1000)],
  ["dots after an address", `www.example.com/${".".repeat(5000)}a`],
  ["headings", "a\n=\n".repeat(2000)],
  ["cells", `${"a|".repeat(2000)}\n${"-|".repeat(2000)}`],
  ["words", "word ".repeat(8000)],
])("too many %s are shown whole, as plain text, on every platform", (_, text) => {
  const reply = [{ type: "markdown", text }];
  const blocks = paginate(reply, slack.fitsOnePost).flatMap(slack.toBlocks);
  expect(blocks.filter((block) => block.text.type !== "plain_text")).toEqual([]);
  expect(blocks.map((block) => block.text.text).join("")).toBe(escapeText(text));
  expect(paginate(reply, teams.fitsOnePost).every(teams.fitsOnePost)).toBe(true);
  expect(markdownToLines(text)).toEqual(text.split("\n").flatMap((line) => (line ? [[{ text: line }]] : [])));
  expect(onPage(text)).toEqual({ type: "text", text });
});

test("a long answer with ordinary markup keeps it", () => {
  const section = [
    "## Step",
    "1. Open **Settings**, then _Billing_ ([guide](https://example.com/a_b)).\n   - Set `max_size`.\n     > Mind the limit...",
    "| Plan | Price |\n| --- | ---: |\n| Team | $9 |",
    '```json\n{ "sizes": [[1, 2], [3]], "name": "a_b" }\n```',
  ].join("\n\n");
  expect(markdownToMrkdwn(`${section}\n\n`.repeat(50)).match(/Open \*Settings\*/g)).toHaveLength(50);
});

const piece = fc.constantFrom(
  ..."*_~`>|[]()<&\\#!\n\t ",
  ...["**", "- ", "1. ", "\n\n", "```\n", "|-|\n", "<br>", "<!channel>", "<@U1>", "<at>A</at>", "&lt;", "😀"],
  ...[
    "[a](https://example.com/?a=1&b=|)",
    "[a](javascript:x)",
    "![a](https://example.com/a.png)",
    "www.example.com",
    "a",
  ],
);
const markdown = fc.array(piece, { maxLength: 25, size: "max" }).map((pieces) => pieces.join(""));

test("no Markdown gives a mention, an image or a link that is not to the web, on any platform", () => {
  const tags = "div p span a h4 strong em del blockquote ul ol li table tr td pre code".split(" ");
  fc.assert(
    fc.property(markdown, (text) => {
      expect(markdownToMrkdwn(text)).not.toMatch(/<(?!https?:\/\/|mailto:)/);
      expect(teams.toActivity([{ type: "markdown", text }]).text).not.toMatch(/</);
      for (const { tag = "p", href = "https:" } of nodesOf(onPage(text).markup)) {
        expect(tags).toContain(tag);
        expect(href).toMatch(/^(?:https?|mailto):/);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("markup repeated at any length is split into posts that fit, and the words around it arrive", () => {
  const unit = fc.array(piece, { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(unit, fc.constantFrom(30, 300, 3000), (repeated, times) => {
      const text = `first\n\n${repeated.repeat(times)}\n\nlast`;
      for (const { fitsOnePost, show } of [
        { ...slack, show: slack.toBlocks },
        { ...teams, show: (page) => teams.toActivity(page) },
      ]) {
        const pages = paginate([{ type: "markdown", text }], fitsOnePost);
        expect(pages.every(fitsOnePost)).toBe(true);
        expect(JSON.stringify(pages.map(show))).toMatch(/first.*last/);
      }
      expect(JSON.stringify(onPage(text))).toMatch(/first.*last/);
    }),
    { seed: 1, numRuns: 25 },
  );
});

test("what is escaped for Slack reads back as it was written", () => {
  fc.assert(
    fc.property(markdown, (text) => {
      expect(decodeEntities(escapeText(`a${text}`))).toBe(`a${text}`);
    }),
    { seed: 1 },
  );
});
