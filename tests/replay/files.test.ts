import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readQuestionFile } from "../../src/eval/replay/file-questions.ts";
import { scratchFolder } from "../support/servers.ts";
import { workbook } from "../transfer/support.ts";

async function read(text, map = []) {
  const path = join(scratchFolder(), "questions");
  writeFileSync(path, text);
  const { questions, notes } = await readQuestionFile(path, null, { map });
  return [...questions.map(({ text, staffReply }) => (staffReply ? [text, staffReply] : text)), ...notes];
}

test.each([
  ["question,answer\nWhy?,Because\nHow?,", [["Why?", "Because"], "How?"]],
  ['{"text": "Why?", "reply": "Because"}\n{"text": "How?"}', [["Why?", "Because"], "How?"]],
  [
    "Our tickets\n\nID;Ticket Subject;Description;Resolution\n1;Login;It fails, again;Reset",
    [["Login\n\nIt fails, again", "Reset"]],
  ],
  ["Question\nHi, how do I export?\nWhy?", ["Hi, how do I export?", "Why?"]],
  ["question\nWhy?\n\nExported files are empty\nHow?", ["Why?", "Exported files are empty", "How?"]],
  [
    "question,answer\nWhy?,So\n\nTotal,1",
    [["Why?", "So"], "Line 4 is left out: it is a footer or a remark."],
  ],
  [
    "question,answer\nHi, why?,So\n,So\nHow?,So",
    [
      ["How?", "So"],
      "Line 2 is left out: it has 3 cells, and the header has 2.",
      "Line 3 is left out: it has no question.",
    ],
  ],
  [
    "question\nMy card is 4242 4242 4242 4242\u001b",
    [expect.stringMatching(/^My card is (?!4242 4242)\P{Cc}+$/u)],
  ],
])("%j", async (text, expected) => {
  expect(await read(text)).toEqual(expected);
});

test("a workbook is read as a CSV file is", async () => {
  const rows = [["Our questions"], [], ["ID", "Question", "Answer"], [1, "Why?", "Because"], [2, "How?"]];
  expect(await read(await workbook({ Questions: rows }))).toEqual([["Why?", "Because"], "How?"]);
});

test("--map names a column, or leaves one out", async () => {
  const text = "Frage,Subject,Antwort\nWarum?,Login,Darum";
  expect(await read(text, ["question=frage", "answer=Antwort", "subject="])).toEqual([["Warum?", "Darum"]]);
  await expect(read(text, ["answer=Reply"])).rejects.toThrow(
    '"Reply", which the file lacks. The columns are: Frage,',
  );
  await expect(read(text, ["who=Frage"])).rejects.toThrow("--map must be question=COLUMN");
  await expect(read("Why?\nHow?")).rejects.toThrow("No column holds the questions");
  await expect(read("\n")).rejects.toThrow("empty");
});
