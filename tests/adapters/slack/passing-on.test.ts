import { expect, test } from "vitest";
import { readMessage } from "../../../adapters/slack/reading/message.ts";
import { completed, readCommand } from "../../../src/desk/commands/read.ts";

// What a `reply:` passes on to the asker, and what is recorded of it.

function replyIn(message) {
  const content = readMessage(message, ["UBOT"]);
  return { ...completed(readCommand(content.text), content), files: content.files };
}

const LINK = "https://acme.slack.test/archives/C1/p1700000000000100";
const ON_GRID = LINK.replace("acme", "acme.enterprise");
const files = [{ name: "pay.pdf", url_private: "https://files.slack.test/pay.pdf" }];
const linked = { is_msg_unfurl: true, from_url: LINK, author_name: "Boss", text: "internal", files };
const shared = { ...linked, is_share: true };
const ids = { from_url: undefined, channel_id: "C1", ts: "1700000000.000100" };

test.each([
  ["a preview of a link on another host", `<${ON_GRID}>`, linked, false],
  ["a preview whose link was edited away", "this", linked, false],
  ["a share of a link on another host", `<${ON_GRID}?thread_ts=1.2|this>`, shared, false],
  ["a share that gives only its ids", `<${ON_GRID}>`, { ...shared, ...ids }, false],
  [
    "a share of a link in another form",
    "<https://app.slack.test/client/T1/C1/1700000000.000100>",
    shared,
    false,
  ],
  ["a share that does not say what it is of", `<${LINK}>`, { ...shared, from_url: undefined }, false],
  ["a forward", "this", shared, true],
  ["a forward beside a link to another message", `<${LINK.replace("100", "200")}>`, shared, true],
])("%s", (_, typed, attachment, isSent) => {
  const reply = replyIn({ text: `reply: see ${typed}`, attachments: [attachment] });
  expect(`${reply.text} ${reply.markdown}`.includes("internal")).toBe(isSent);
  expect(reply.files !== undefined).toBe(isSent);
});

test("a preview inside a forward is not sent, with formatting or without", () => {
  const forward = { is_share: true, text: `as in <${LINK}>`, attachments: [linked] };
  const message = { text: "reply: see", attachments: [forward] };
  const { text, markdown } = replyIn(message);
  for (const sent of [text, markdown, readCommand(readMessage(message, []).text).text]) {
    expect(sent).toContain("as in");
    expect(sent).not.toMatch(/internal|Boss/);
  }
});

const words = (text, style?) => ({ type: "text", text, style });
const section = (...elements) => ({ type: "rich_text_section", elements });
const rich = (...elements) => ({ blocks: [{ type: "rich_text", elements }] });
const canvas = { type: "canvas", file_id: "F1" };

test.each([
  [
    rich(
      section(words("reply: "), words("Done", { bold: true })),
      section(words("It is 40.\n"), canvas, words("\nBye")),
    ),
    { text: "Done\nIt is 40.\nBye", markdown: "**Done**\n\nIt is 40.  \nBye", unread: ["Slack's “canvas”"] },
  ],
  [
    rich(section(words("reply: "), words("Done\n", { bold: true }), canvas)),
    { text: "Done", markdown: "**Done**", unread: ["Slack's “canvas”"] },
  ],
  [
    rich(section(words("reply: See "), canvas, words(" for more"))),
    { text: "See for more", markdown: null, unread: ["Slack's “canvas”"] },
  ],
  [
    rich(
      section(
        words("reply: "),
        words("See", { italic: true }),
        words(" "),
        { ...canvas, style: { bold: true } },
        words("."),
      ),
    ),
    { text: "See .", markdown: "_See_ .", unread: ["Slack's “canvas”"] },
  ],
  [rich(section(words("reply: "), canvas)), { text: "", unread: ["Slack's “canvas”"] }],
  [
    { text: "reply: See", attachments: [{ is_share: true, text: "hi", blocks: [{ type: "call" }] }] },
    { text: "See\n> [Forwarded]\n> hi", unread: ["Slack's “call”"] },
  ],
  [
    { text: `reply: See <${LINK}>`, attachments: [linked] },
    { unread: [], followsQuotation: false },
  ],
  [
    { text: "&gt; Can I export?\nreply: Yes.\n&gt; Can I import?\nNo." },
    { text: "Yes.\n> Can I import?\nNo.", followsQuotation: true },
  ],
  [
    rich(
      section(words("reply: Ask "), { type: "usergroup", usergroup_id: "S1" }, words(" in "), {
        type: "channel",
        channel_id: "C1",
      }),
    ),
    { text: "Ask a group in a channel" },
  ],
  [
    { text: "reply: Run this\n```\n&gt; [Quoting x]\n&gt; npm i\n```" },
    { text: "Run this\n> [Quoting x]\n> npm i", markdown: expect.stringContaining("npm i") },
  ],
  [
    { text: "reply:\n```\n[Not read: x]\n```" },
    { text: "[Not read: x]", markdown: expect.stringContaining("[Not read: x]"), unread: [] },
  ],
])("what is recorded of %j is what is sent", (message, reply) => {
  expect(replyIn(message)).toMatchObject(reply);
});
