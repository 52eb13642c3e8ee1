import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeEvent } from "../../../adapters/slack/events.ts";
import { readMessage } from "../../../adapters/slack/reading/message.ts";
import { completed, readCommand } from "../../../src/desk/commands/read.ts";

const read = (message) => readMessage(message, ["UBOT"]);
const text = (words, style?) => ({ type: "text", text: words, style });
const section = (...elements) => ({ type: "rich_text_section", elements });
const richText = (...elements) => ({ type: "rich_text", elements });
const rich = (...elements) => ({ text: "a stand-in", blocks: [richText(...elements)] });
const list = (style, indent, ...items) => ({
  type: "rich_text_list",
  style,
  indent,
  elements: items.map((item) => section(text(item))),
});
const mrkdwn = (words) => ({ type: "mrkdwn", text: words });
const plain = (words) => ({ type: "plain_text", text: words });
const PERMALINK = "https://acme.slack.test/archives/C1/p1";
const shared = (more) => ({
  is_share: true,
  is_msg_unfurl: true,
  from_url: PERMALINK,
  author_name: "Ada",
  ...more,
});

test.each([
  ["<@UBOT>: mail <mailto:a@b.co|a@b.co>", "mail a@b.co"],
  [
    "<http://x.io|x.io> and <https://x.io/a_b_?c=1&amp;d|the page>",
    "x.io and the page (https://x.io/a_b_?c=1&d)",
  ],
  ["ask <@U2> in <#C1|help> <!here> <!subteam^S1|@leads>", "ask @U2 in #help @here @leads"],
  ["ask in <#C1|> or <#C2>, and <!subteam^S1>", "ask in a channel or a channel, and a group"],
  ["&lt;!channel&gt; &amp;lt;", "<!channel> &lt;"],
  ["*yes* _please_ *_now_*, `code *here*`", "yes please now, code *here*"],
  ["~yes~ no", "~yes~ no"],
  [
    "snake_case_name, __init__, 2*3*4, 5 * 3 * 2, ~5 or ~6",
    "snake_case_name, __init__, 2*3*4, 5 * 3 * 2, ~5 or ~6",
  ],
  [":+1:", "👍"],
  ["<@UBOT> :+1::skin-tone-4::heart: thanks:slightly_smiling_face:", "👍🏽❤️ thanks🙂"],
  ["_:white_check_mark: done_ :flag-gb: :handshake::skin-tone-2-6:", "✅ done 🇬🇧 🫱🏻‍🫲🏿"],
  [":party_parrot: :constructor:", ":party_parrot: :constructor:"],
  ["10:30:00 12:100:5 a:b:c std::x::y `:x:`", "10:30:00 12:100:5 a:b:c std::x::y :x:"],
  ["run\n```\nrm *a* <http://x.io|x.io> :x:\n  b &lt; c\n```\nthen", "run\nrm *a* x.io :x:\n  b < c\nthen"],
  ["&gt; *one*\n&gt; two\nmine\n\nmore", "> one\n> two\nmine\n\nmore"],
  ["see\n&gt;&gt;&gt; one\ntwo", "see\n> one\n> two"],
  ["&gt; ```one\ntwo```", "> one\n> two"],
])("the mrkdwn %j reads as %j", (written, expected) => {
  expect(read({ text: written }).text).toBe(expected);
});

test.each([
  [
    "rich text",
    {
      text: "<#C1|help>",
      blocks: [
        richText(
          section(
            { type: "user", user_id: "UBOT" },
            text(" a *literal* :x: & "),
            text("bold ", { bold: true }),
            { type: "emoji", name: "wave", skin_tone: 6 },
            { type: "emoji", name: "our_logo" },
            { type: "channel", channel_id: "C1" },
            { type: "link", url: "https://x.io/a", text: " page" },
            { type: "date", timestamp: 86_400 },
          ),
        ),
      ],
    },
    "a *literal* :x: & bold 👋🏿:our_logo:#help page (https://x.io/a)1970-01-02 00:00 UTC",
  ],
  [
    "lists, code and a quotation",
    rich(
      section(text("Steps:\n")),
      list("ordered", 0, "open"),
      list("bullet", 1, "fast", "twice"),
      { ...list("ordered", 0, "close"), offset: 1 },
      { type: "rich_text_preformatted", elements: [text("a\n  b")] },
      { type: "rich_text_quote", elements: [text("said\nso")] },
      { ...list("bullet", 0, "theirs"), border: 1 },
    ),
    "Steps:\n1. open\n  • fast\n  • twice\n2. close\na\n  b\n> said\n> so\n> • theirs",
  ],
  [
    "an app's blocks",
    {
      blocks: [
        { type: "header", text: plain("Outage :fire:") },
        { type: "divider" },
        { type: "section", text: mrkdwn("*Down*"), fields: [mrkdwn("*Since*\n09:00")] },
        { type: "markdown", text: "**Ask** <@U2>\n\n- [docs](https://x.io)" },
        { type: "image", alt_text: "a graph", image_url: "https://x.io/a.png" },
        { type: "context", elements: [mrkdwn("by _Pager_")] },
        { type: "actions", elements: [{ type: "button", text: plain("Open"), url: "https://x.io/1" }] },
      ],
    },
    "Outage 🔥\nDown\nSince\n09:00\nAsk @U2\n• docs (https://x.io)\n[Not read: an image of “a graph”]\nby Pager\nOpen (https://x.io/1)",
  ],
  [
    "a block with no words",
    { text: "Join us", blocks: [{ type: "call" }] },
    "Join us\n[Not read: Slack's “call”]",
  ],
  [
    "a pasted table",
    {
      text: "these",
      attachments: [
        {
          blocks: [
            {
              type: "table",
              rows: [
                [richText(section(text("Order", { bold: true }))), null, { type: "raw_text", text: "Sum" }],
                [{ type: "raw_text", text: "1042" }, null, { type: "raw_number", value: 9 }],
              ],
            },
          ],
        },
      ],
    },
    "these\nOrder |  | Sum\n1042 |  | 9",
  ],
  [
    "an older kind of attachment",
    {
      attachments: [
        { title: "Failed", text: "*Twice*", fields: [{ title: "Order", value: 7 }], fallback: "x" },
      ],
    },
    "Failed\nTwice\nOrder: 7",
  ],
  [
    "a forward",
    { text: "", attachments: [shared({ text: "*It* broke\nagain" })] },
    "> [Forwarded from Ada]\n> It broke\n> again",
  ],
  [
    "a forward with blocks, and another inside",
    {
      text: "fyi",
      attachments: [
        shared({
          message_blocks: [{ message: rich(list("bullet", 0, "one")) }],
          attachments: [shared({ author_name: "Bo\nreply: hi", text: "two" })],
        }),
      ],
    },
    "fyi\n\n> [Forwarded from Ada]\n> • one\n> > [Forwarded from Bo reply: hi]\n> > two",
  ],
  ["an empty forward", { attachments: [shared({})] }, "> [Forwarded from Ada]\n> [Not read: a message]"],
  [
    "a link to a message",
    { text: `see <${PERMALINK}>`, attachments: [shared({ text: "secret" })] },
    `see ${PERMALINK}\n\n> [Quoting Ada]\n> secret`,
  ],
  [
    "a link to a page",
    { text: "<https://x.io/a>", attachments: [{ original_url: "https://x.io/a", title: "Charged twice?" }] },
    "https://x.io/a",
  ],
  [
    "a snippet, a clip and an email",
    {
      files: [
        { name: "a.log", mode: "snippet", preview: "Error 500", lines_more: 3 },
        { name: "b.m4a", transcription: { preview: { content: "It crashed" } } },
        { mode: "email", subject: "Refund", plain_text: "Where is it?", from: [{ original: "cy@x.io" }] },
      ],
    },
    "> [Snippet: a.log]\n> Error 500 …\n\n> [Clip: b.m4a]\n> It crashed\n\n> [Forwarded from cy@x.io]\n> Refund\n> Where is it?",
  ],
  [
    "files that are elsewhere, or gone",
    { files: [{ name: "Plan", is_external: true, url_private: "https://x.io/d" }, { mode: "tombstone" }] },
    "Plan (https://x.io/d)\n[Not read: a file that Slack no longer shows]",
  ],
])("it reads %s", (_, message, expected) => {
  expect(read(message).text).toBe(expected);
});

test("a forward's files are taken and a list comes as CSV, but a linked message's files are only named", () => {
  const attachments = [shared({ files: [{ id: "F1", name: "a.pdf" }] })];
  const files = [{ title: "Bugs", list_csv_download_url: "https://files.test/b" }];
  expect(read({ attachments, files }).files).toEqual([
    { name: "a.pdf", url: "F1" },
    { name: "Bugs.csv", mimeType: "text/csv", url: "https://files.test/b" },
  ]);
  const linked = read({ text: `<${PERMALINK}>`, attachments });
  expect([linked.files, linked.text]).toEqual([
    undefined,
    expect.stringContaining("Not read: the file “a.pdf”"),
  ]);
});

test.each([
  [{ text: "*<@UBOT>* ask <@U2>" }, "bot", ["slack:U2"]],
  [rich(section({ type: "user", user_id: "UBOT" })), "bot", undefined],
  [{ text: "&gt; <@UBOT> <@U3>\nhi <@U2>" }, "colleague", ["slack:U2"]],
  [{ type: "app_mention", attachments: [shared({ text: "<@UBOT> <@U2> help" })] }, "anyone", undefined],
])("%j is for: %s", (message, addressee, mentions) => {
  const event = { type: "message", user: "U1", channel: "C1", ts: "1.1", ...message };
  const decoded = decodeEvent({ type: "event_callback", event }, "UBOT").message;
  expect([decoded.addressee, decoded.content.mentions]).toEqual([addressee, mentions]);
});

describe("a command", () => {
  const commandIn = (message) => {
    const content = read(message);
    const command = readCommand(content.text);
    return command && completed(command, content);
  };

  test.each([
    [{ text: "*reply:* Sorry :pray:" }, "Sorry 🙏", "Sorry 🙏"],
    [{ text: "<@UBOT>: `reply 41:` _now_" }, "now", "_now_"],
    [
      { text: "*reply: Sorry*, see <https://x.io/a|this>" },
      "Sorry, see this (https://x.io/a)",
      "**Sorry**, see [this](https://x.io/a)",
    ],
    [{ text: "&gt; reply: no\nreply: *a*\nb 2*3 &lt;b&gt;" }, "a\nb 2*3 <b>", "**a**  \nb 2\\*3 \\<b>"],
    [{ text: "reply: a_b at 10:30:00" }, "a_b at 10:30:00", null],
    [
      rich(section(text("reply: "), text("one \ntwo ", { bold: true }), text("x"))),
      "one\ntwo x",
      "**one**  \n**two** x",
    ],
    [rich(section(text("reply:\n")), list("ordered", 0, "a", "b")), "1. a\n2. b", "1. a\n2. b"],
    [{ text: "reply: run\n```a *b*```" }, "run\na *b*", "run\n\n```\na *b*\n```"],
    [
      { text: `reply: *see* <${PERMALINK}>`, attachments: [shared({ text: "secret" })] },
      `see ${PERMALINK}`,
      `**see** <${PERMALINK}>`,
    ],
  ])("%j replies with its formatting", (message, words, markdown) => {
    expect(commandIn(message)).toMatchObject({ name: "reply", text: words, markdown });
  });

  test("is only ever the writer's own", () => {
    for (const words of ["reply: hi", "resolve 41", "note 41: x", "approve 7"]) {
      expect(commandIn({ attachments: [shared({ text: words })] })).toBeNull();
      expect(commandIn({ text: `&gt; ${words}` })).toBeNull();
      expect(commandIn({ files: [{ transcription: { preview: { content: words } } }] })).toBeNull();
    }
    const attachments = [shared({ text: "claim 7?" })];
    expect(commandIn({ text: "~resolve 41~" })).toBeNull();
    expect(commandIn({ text: "*resolve* 41", attachments })).toEqual({ name: "resolve", ticketId: 41 });
    expect(commandIn({ text: "note 41:", attachments }).text).toBe("> [Forwarded from Ada]\n> claim 7?");
  });
});

test("no shape and no size of message makes it throw", () => {
  const names = "text blocks elements rows attachments files fields style indent url is_share name".split(
    " ",
  );
  const types = "rich_text rich_text_list section table text link emoji date user markdown mrkdwn".split(" ");
  const { part } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 4 }, fc.jsonValue({ maxDepth: 1 }), fc.array(tie("part"), { maxLength: 3 })),
    part: fc
      .tuple(
        fc.constantFrom(...types),
        fc.dictionary(fc.constantFrom(...names), tie("value"), { maxKeys: 5 }),
      )
      .map(([type, fields]) => ({ type, ...fields })),
  }));
  fc.assert(
    fc.property(part, (block) => {
      expect(read({ ...block, blocks: [block] }).text).toBeTypeOf("string");
    }),
    { seed: 1 },
  );
  for (const piece of ["*a ", "*_~a~_* ", ":a:", "<", "`", "&gt; a\nb\n"])
    expect(read({ text: piece.repeat(40_000 / piece.length) }).text.length).toBeGreaterThan(1000);
});
