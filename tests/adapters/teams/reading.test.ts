import { expect, test } from "vitest";
import { WITHHELD_FILE } from "../../../adapters/teams/reading/attachments.ts";
import { readMessage } from "../../../adapters/teams/reading/message.ts";
import { ownWords } from "../../../src/domain/quotes.ts";
import { OPEN, PEOPLE, shownInTeams, TRIAGE } from "../../support/fake-teams.ts";
import { teamsWorld } from "../../support/world.ts";

const recipient = { id: "28:bot", name: "Help (EU) & Billing" };
const bot = { type: "mention", mentioned: recipient };
const ann = { type: "mention", text: "<at>Ann</at>", mentioned: { id: "29:ann", name: "Ann" } };
const CARD = "application/vnd.microsoft.card";

const html = (content, ...more) => ({ attachments: [{ contentType: "text/html", content }, ...more] });
const typed = (kind) => `itemscope="" itemtype="http://schema.skype.com/${kind}"`;
const mention = (name) => `<span ${typed("Mention")} itemid="0">${name}</span>`;
const forward = (body) => `<blockquote ${typed("Forward")}>\r\n${body}\r\n</blockquote>`;
const reply = (words) =>
  `<blockquote ${typed("Reply")} itemid="17">\r\n<strong itemprop="mri" itemid="8:x">Ada</strong><span itemprop="time" itemid="17"></span>\r\n<p itemprop="preview">${words}</p>\r\n</blockquote>`;
const quotedReply = (preview) => ({
  type: "quotedReply",
  quotedReply: { messageId: "17", senderName: "Ada", preview },
});
const read = (fields) => readMessage({ recipient, ...fields });

test.each([
  ["<at>Help (EU) &amp; Billing</at>&nbsp;ask <at>Ann</at>", [bot, ann], "ask @Ann"],
  ["<at>Help (EU) & Billing</at> one <at>Help (EU) & Billing</at>two", [bot], "one two"],
  [
    '<p>a &lt;b&gt; &amp;amp; c<br>mail <a href="mailto:a@b.co">a@b.co</a></p>',
    [],
    "a <b> &amp; c\nmail a@b.co",
  ],
  ["if x<y and List<String> at ?a=1&copy=2", [{ type: "mention" }], "if x<y and List<String> at ?a=1&copy=2"],
  ...["if a <b and c> d then", "<b and c> ends at </b>", "use <p> or <a href=x>, not </i>"].map((text) => [
    text,
    [],
    text,
  ]),
  ["<b>x</b> if a <b and c> d<br>e", [], "x if a <b and c> d\ne"],
  ["one\r\n\r\n  two", [], "one\n\n  two"],
  ['<quoted messageId="17"/> why?', [quotedReply("It fails")], "why?\n\n> [Quoting Ada]\n> It fails"],
])("with no HTML, %j is read", (text, entities, expected) => {
  expect(read({ text, entities }).content.text).toBe(expected);
});

test.each([
  [
    "a link",
    html('<p>see <a href="https://x.example/a?b=1&amp;c=2">this</a></p>'),
    "see this (https://x.example/a?b=1&c=2)",
  ],
  ["lines", html("<p>one</p>\r\n<p>&nbsp;</p>\r\n<p>two<br>\nthree</p><p>&nbsp;</p>"), "one\n\ntwo\nthree"],
  ["formatting", html("<h2>Hi</h2><p><b>a</b> <u>b</u> <s>c</s> <code>d</code></p>"), "Hi\na b ~c~ d"],
  [
    "struck blocks",
    html(
      '<s>a<p>refund 900</p><ul><li>b</li></ul><pre>c</pre></s><p style="text-decoration: line-through">d</p><p>e</p>',
    ),
    "~a~\n~refund 900~\n• ~b~\n~c~\n~d~\ne",
  ],
  [
    "a link around blocks",
    html(
      '<a href="https://x.example/a"> <div>Pay now</div></a><a href="https://x.example/b"><h2>A</h2><p>b</p></a>',
    ),
    "Pay now (https://x.example/a)\nA\nb\nhttps://x.example/b",
  ],
  [
    "a video and a recording",
    html('<div><b><p>x</p></b><video src="https://x.example/a">No player</video></div><audio></audio>'),
    "x\n[Not read: a video]\n[Not read: a recording]",
  ],
  ["only a video", html("<video></video>"), "[Not read: a video]"],
  [
    "lists",
    html('<ol start="3">\n<li>a<ul><li>b</li></ul></li>\n<li><p>c</p></li></ol>'),
    "3. a\n  • b\n4. c",
  ],
  [
    "a code block",
    html(
      `<p>log:</p><p ${typed("CodeBlockEditor")}>&nbsp;</p><pre><code>if (a &lt; b)<br>&nbsp; <span>go</span></code></pre>`,
    ),
    "log:\nif (a < b)\n  go",
  ],
  [
    "a pasted table",
    html(
      '<div itemprop="copy-paste-block"><style>td{}</style><table><tbody>\n<tr><th>Id</th><th>Sum</th></tr><tr><td><p>7</p></td><td>$5</td></tr></tbody></table></div>',
    ),
    "Id | Sum\n7 | $5",
  ],
  ["a table for layout", html("<table><tr><td><blockquote>yes</blockquote></td></tr></table>"), "> yes"],
  [
    "emoji",
    html(
      `<p>ok <span><img ${typed("Emoji")} src="https://cdn.example/s.png" alt="🙂"></span><emoji alt="🙏"></emoji> <customemoji alt="ship it"></customemoji></p>`,
      { contentType: "image/png", contentUrl: "https://cdn.example/s.png" },
    ),
    "ok 🙂🙏 :ship it:",
  ],
  [
    "a quoted reply that comes twice",
    { ...html(`${reply("It fails")}<p>why?</p>`), entities: [quotedReply("It fails")] },
    "why?\n\n> [Quoting Ada]\n> It fails",
  ],
  [
    "a forward with a reply in it",
    html(`<p>FYI</p>${forward(`${reply("a")}<p>b</p>`)}`),
    "FYI\n\n> [Forwarded]\n> > Ada\n> > a\n> b",
  ],
  [
    "a forward as an attachment",
    html('<attachment id="1"></attachment>', {
      contentType: "forwardedMessageReference",
      content: JSON.stringify({
        originalMessageContent: "<p>It is down</p>",
        originalMessageSender: { user: { displayName: "Ada" } },
      }),
    }),
    "> [Forwarded from Ada]\n> It is down",
  ],
  [
    "a card",
    html("<p>see</p>", {
      contentType: `${CARD}.adaptive`,
      content: {
        body: [
          { type: "TextBlock", text: "Alert" },
          { type: "TextBlock", text: "hidden", isVisible: false },
          { type: "RichTextBlock", inlines: ["disk ", { type: "TextRun", text: "full" }] },
          { type: "FactSet", facts: [{ title: "Host", value: "db1" }] },
        ],
        actions: [
          { type: "Action.OpenUrl", title: "Open", url: "https://x.example", data: { text: "hidden" } },
        ],
      },
    }),
    "see\n\n> [Quoting a card]\n> Alert\n> disk full\n> Host: db1\n> Open: https://x.example",
  ],
  [
    "a page's preview",
    html('<a href="https://x.example">https://x.example</a>', {
      contentType: `${CARD}.thumbnail`,
      content: { title: "X", tap: { type: "openUrl", value: "https://x.example" } },
    }),
    "https://x.example",
  ],
  [
    "a snippet and a Loop component",
    html(
      '<attachment id="1"></attachment>',
      { contentType: `${CARD}.codesnippet`, content: '{"name":"a.py"}' },
      { contentType: `${CARD}.fluidEmbedCard`, content: "{}" },
    ),
    "[Not read: the code snippet a.py]\n[Not read: a Loop component]",
  ],
  [
    "a file's place",
    html('<p>here</p><attachment id="1"></attachment>'),
    `here\n[Not read: ${WITHHELD_FILE}]`,
  ],
  ["only a file, in a channel", html(""), `[Not read: ${WITHHELD_FILE}]`],
  [
    "a picture that is not attached",
    html('<p>ha <img src="https://x.example/a.gif"></p>'),
    "ha\n[Not read: an image]",
  ],
])("%s is read", (_, fields, text) => {
  const { markdown: _markdown, ...content } = read(fields).content;
  expect(content).toEqual({ text });
});

test("formatting is kept for a reply, and a pasted image is a file", () => {
  const image = { contentType: "image/*", contentUrl: "https://connector.invalid/1" };
  expect(read(html('<p>Try <b>this</b> 2*3<img src="https://x.example/1"></p>', image)).content).toEqual({
    text: "Try this 2*3",
    markdown: "Try **this** 2\\*3",
    files: [{ name: "an image", url: image.contentUrl }],
  });
});

test("other people's words are never the sender's own, and call nobody", () => {
  const said = `<p>${mention("Help (EU) &amp; Billing")} ${mention("Ann")}</p><p>yes</p>`;
  for (const body of [forward(said), reply(said), `<b><blockquote>${said}</blockquote></b>`]) {
    const { content, ...addressing } = read({ ...html(body), text: "yes", entities: [bot, ann] });
    expect(content.text, body).toContain("> yes");
    expect([ownWords(content.text), content.mentions], body).toEqual(["", undefined]);
    expect(addressing, body).toEqual({ mentionsBot: false, startsWithColleague: false });
  }
  expect(read({ ...html(said), entities: [bot, ann] })).toMatchObject({
    content: { text: "@Ann\nyes", mentions: ["teams:29:ann"] },
    mentionsBot: true,
  });
  expect(read(html(`${"<div>".repeat(5000)}yes`)).content.text).toBe("> yes");
});

test("a link, a quoted reply and a forward reach triage, where a forward is no command and a lost file is named", async () => {
  const world = await teamsWorld();
  const { teams } = world;
  const asked = teams.mention(PEOPLE.guest, "I was charged twice, see this", OPEN);
  const link = '<a href="https://x.example/bill/7">this</a>';
  await world.sendTeams({
    ...asked,
    ...html(
      `<p>${mention("Help (EU) &amp; Billing")}&nbsp;I was charged twice, see ${link}</p>${forward("<p>Paid on Monday</p>")}`,
    ),
    entities: [...asked.entities, quotedReply("Two lines on the statement")],
  });
  const inTriage = teams.postsIn(TRIAGE).map(shownInTeams).join("\n");
  for (const words of ["https://x.example/bill/7", "Paid on Monday", "Two lines on the statement"])
    expect(inTriage).toContain(words);
  expect(inTriage).toContain("does not show me files");

  const underCard = (body) =>
    world.sendTeams(
      teams.activity(PEOPLE.lead, html(body), `${TRIAGE};messageid=${teams.postsIn(TRIAGE)[0].id}`),
    );
  const toAsker = (posts) => posts.filter(({ conversation }) => conversation.startsWith(OPEN));
  expect(toAsker(await underCard(forward("<p>reply: not mine</p>")))).toEqual([]);
  const posts = await underCard('<p>reply: Refunded <b>today</b></p><attachment id="1"></attachment>');
  expect(toAsker(posts).map(shownInTeams)).toEqual([expect.stringMatching(/Refunded \*\*today\*\*$/)]);
  expect(posts.map(shownInTeams).join()).toContain(WITHHELD_FILE);
});
