import { describe, expect, test } from "vitest";
import { TEMPLATES } from "../../src/domain/wording.ts";
import { callTool } from "../support/fake-model.ts";
import { pausingAfterFirstSentence } from "../support/model-stream.ts";
import { gate, until } from "../support/servers.ts";
import { newGuest, visitor, webWorld } from "../support/web.ts";

const QUESTION = "Where can I get a copy of last month's invoice?";
const FIRST = "Open Settings, then Billing, then Invoices.";
const SECOND = "Choose Download PDF beside the month you need.";
const ANSWER = `${FIRST} ${SECOND}`;

function wordsIn(part) {
  if (typeof part === "string") return part;
  const inner = part.markup
    ? [part.markup]
    : (part.children ?? part.buttons?.map(({ label }) => `[${label}]`));
  return inner ? inner.map(wordsIn).join("") : (part.text ?? part.label);
}

/** A visitor who has asked, and what their page has shown so far. */
async function asking(world, text) {
  const guest = visitor(world.serviceUrl, newGuest());
  const page = { written: [], replies: [], isWriting: false };
  const follow = async () => {
    for await (const event of guest.events("?have=")) {
      if (event.entry?.sender === null) page.replies.push(event.entry.body.map(wordsIn).join("\n"));
      if (event.writing) page.written.push(wordsIn(event.writing));
      if (event.ids) page.isWriting = Boolean(event.writing);
    }
  };
  follow().catch(() => {});
  await guest.send({ text });
  const reply = async () => {
    await until(() => page.replies.length > 0 && !page.isWriting);
    return page.replies[0];
  };
  return { guest, page, reply };
}

describe("in the web chat", () => {
  test("checked sentences show as they come, and the reply takes their place", async () => {
    const world = await webWorld({ withModel: true });
    /** Lets the model go on once the page shows its first sentence. */
    async function streamed(text, step?) {
      const hold = gate();
      world.model.script(pausingAfterFirstSentence(text, hold, step));
      const asked = await asking(world, QUESTION);
      await until(() => asked.page.written.length > 0);
      // A program that reads whole lists gets only whole answers.
      expect(await asked.guest.entries()).toHaveLength(1);
      hold.open();
      return { reply: await asked.reply(), written: asked.page.written };
    }

    const sound = await streamed(ANSWER);
    expect(sound.written[0]).toBe(FIRST);
    expect(sound.reply).toContain(`${ANSWER}\nSource: Download your invoices`);

    const madeUp = await streamed(`${ANSWER} Each copy costs $17. Admins can see them all.`);
    expect(madeUp.reply).toMatch(new RegExp(`^${ANSWER}\nSource.*\n${TEMPLATES.unverified}\n.*person`, "s"));
    expect([madeUp.reply, ...madeUp.written].join()).not.toMatch(/17|Admins/);

    // An act that comes after all is carried out, and then only code speaks.
    const handedOff = await streamed(ANSWER, callTool("hand_off_to_person"));
    expect(handedOff.reply).not.toContain(FIRST);
    expect(world.slack.postsIn("CTRIAGE")).toHaveLength(1);

    expect(world.model.requests).toHaveLength(3);
    expect(
      await world.rows(
        "select from turns where stream is not null union all select from outbox where stream is not null",
      ),
    ).toEqual([]);
  });
});
