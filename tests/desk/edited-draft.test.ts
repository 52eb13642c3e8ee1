import { expect, test } from "vitest";
import { replyAsText, say } from "../../src/domain/reply.ts";
import { editedReply } from "../../src/pending/edited-draft.ts";

const markdown = (text) => ({ type: "markdown", text });
const ANSWER = "## Invoices\n1. Open **Settings**.\n\n| Format | Where |\n|---|---|\n| PDF | Billing |";
const byModel = { ...markdown(ANSWER), isByModel: true };
const record = { type: "fields", title: "Customer", fields: [["Name", "*Star* [Ltd](https://x.io)"]] };
const source = { type: "link", label: "Source", url: "https://x.io/a_b_", source: "Invoices" };
const draft = [record, byModel, source];
const opened = replyAsText(draft);

test.each([
  ["no change", opened, draft],
  ["other line ends", opened.replaceAll("\n", "\r\n"), draft],
  [
    "a changed answer",
    opened.replace("PDF", "CSV"),
    [record, markdown(ANSWER.replace("PDF", "CSV")), source],
  ],
  [
    "added lines",
    `Hi **Priya**\n\n${opened}\n\nThanks,\nLee\n\n\`\`\`\na\nb\n\`\`\``,
    [markdown("Hi **Priya**"), ...draft, markdown("Thanks,  \nLee\n\n```\na\nb\n```")],
  ],
  ["parts taken out", ANSWER, [byModel]],
])("a draft that is edited with %s keeps its formatting", (_, edited, reply) => {
  expect(editedReply(draft, edited)).toEqual(reply);
});

test("a draft with no Markdown is edited as plain text", () => {
  expect(editedReply([say("Hello *Star*")], "Hi *Star*")).toEqual([say("Hi *Star*")]);
});
