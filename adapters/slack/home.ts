import type { types } from "@slack/bolt";
import type { Home, HomeButton, HomeItem, HomeSection } from "../../src/domain/surfaces.ts";
import { truncate } from "../../src/domain/text.ts";
import { formValue } from "./forms.ts";
import { ACTION_PREFIX, REFRESH_HOME } from "./settings.ts";

const MOST_BLOCKS = 100;
const HEADER_LENGTH = 150;
const LABEL_LENGTH = 75;

function plain(text: string, length: number): types.PlainTextElement {
  return { type: "plain_text", text: truncate(text, length), emoji: false };
}

/** Rich text has no markup, so people's words stay as they are. */
function paragraph(elements: types.RichTextElement[]): types.RichTextBlock {
  return { type: "rich_text", elements: [{ type: "rich_text_section", elements }] };
}

function line(text: string | null, style: types.RichTextText["style"] = {}): types.KnownBlock[] {
  return text ? [paragraph([{ type: "text", text, style }])] : [];
}

function button({ label, press, primary, form, confirm }: HomeButton, position: number): types.Button {
  const text = plain(label, LABEL_LENGTH);
  return {
    type: "button",
    text,
    // A row may hold each id once, and a ticket has a Reply for each of its askers.
    action_id: `${ACTION_PREFIX}${press.action}#${position}`,
    value: form ? formValue(press.id, label, form) : press.id,
    ...(primary && { style: "primary" }),
    ...(confirm && {
      confirm: {
        title: text,
        text: plain(confirm, 300),
        confirm: plain(label, 30),
        deny: plain("Cancel", 30),
      },
    }),
  };
}

function itemBlocks({ title, url, facts, words, buttons }: HomeItem): types.KnownBlock[] {
  const name = { text: title, style: { bold: true } };
  const text = paragraph([
    url ? { type: "link", url, ...name } : { type: "text", ...name },
    { type: "text", text: ` · ${facts}\n${words}` },
  ]);
  return buttons.length > 0 ? [text, { type: "actions", elements: buttons.map(button) }] : [text];
}

function sectionBlocks({ title, items, note }: HomeSection): types.KnownBlock[] {
  return [
    ...(title ? [{ type: "header" as const, text: plain(title, HEADER_LENGTH) }] : []),
    ...items.flatMap(itemBlocks),
    ...line(note),
  ];
}

/** A press on the Home tab names no channel, so the view itself carries the direct chat where that is answered. */
export function homeView({ notice, sections, refreshLabel }: Home, chat: string): types.HomeView {
  const refresh: types.Button = {
    type: "button",
    text: plain(refreshLabel, LABEL_LENGTH),
    action_id: REFRESH_HOME,
  };
  const blocks: types.KnownBlock[] = [
    { type: "actions", elements: [refresh] },
    ...line(notice, { bold: true }),
    ...sections.flatMap(sectionBlocks),
  ];
  return { type: "home", private_metadata: chat, blocks: blocks.slice(0, MOST_BLOCKS) };
}
