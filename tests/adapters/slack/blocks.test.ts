import { expect, test } from "vitest";
import { blockProblem } from "../../support/slack/blocks.ts";

const times = (count, item) => Array(count).fill(item);
const plain = (text) => ({ type: "plain_text", text });
const section = (text, more = {}) => ({ type: "section", text: plain(text), ...more });
const markdown = (length) => ({ type: "markdown", text: "a".repeat(length) });
const button = (more = {}) => ({ type: "button", text: plain("Go"), action_id: "go", ...more });
const actions = (...elements) => ({ type: "actions", elements });
const table = (rows, columns, text = "a") => ({
  type: "table",
  rows: times(rows, times(columns, { type: "raw_text", text })),
});

test.each([
  ["a block's type", [section("a")], [{ type: "paragraph" }]],
  ["a field's name", [section("a", { expand: true })], [section("a", { expanded: true })]],
  ["a field's type", [section("a", { expand: false })], [section("a", { expand: "no" })]],
  ["a required field", [actions(button())], [actions(button({ text: undefined }))]],
  ["a nested value", [actions(button({ style: "danger" }))], [actions(button({ style: "red" }))]],
  ["a text's length", [section("a".repeat(3000))], [section("a".repeat(3001))]],
  ["an empty cell", [table(1, 1)], [table(1, 1, "")]],
  ["the number of blocks", times(50, section("a")), times(51, section("a"))],
  ["repeated actions", [actions(button(), button({ action_id: "b" }))], [actions(button(), button())]],
  ["rows", [table(100, 20)], [table(101, 20)]],
  ["columns", [table(1, 20)], [table(1, 21)]],
  ["a table's length", [table(100, 1, "a".repeat(100))], [table(100, 1, "a".repeat(101))]],
  ["the number of tables", [table(1, 1)], times(2, table(1, 1))],
  ["the length of all Markdown", times(2, markdown(6000)), times(2, markdown(6001))],
  ["the length of a message", times(4, section("a".repeat(3000))), times(5, section("a".repeat(3000)))],
])("the fake Slack checks %s", (_, accepted, refused) => {
  expect(blockProblem(accepted, "message")).toBeNull();
  expect(blockProblem(refused, "message")).toMatch(/^(?:invalid_blocks|msg_blocks_too_long): /);
});

test("a view takes more blocks than a message, and no Markdown", () => {
  expect(blockProblem(times(100, section("a")), "home")).toBeNull();
  expect(blockProblem(times(101, section("a")), "modal")).toContain("too many");
  expect(blockProblem([markdown(1)], "home")).toContain("no markdown");
});
