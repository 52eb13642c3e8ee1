import { type Directory, failClosed } from "../domain/directory.ts";
import { escapeMarkdown } from "../domain/formatting.ts";
import type { Content } from "../domain/message.ts";
import { splitAddress } from "../domain/people.ts";

const MENTIONS_NAMED = 5;

/** Some platforms give a mention as an id, which would mean nothing on a card or to a customer. */
export async function withNames(adapter: Directory, content: Content): Promise<Content> {
  let { text, markdown } = content;
  for (const { id } of (content.mentions ?? []).slice(0, MENTIONS_NAMED).map(splitAddress)) {
    const { name } = await failClosed(adapter).profile(id);
    text = text.replaceAll(`@${id}`, () => `@${name}`);
    markdown = markdown?.replaceAll(`@${id}`, () => `@${escapeMarkdown(name)}`);
  }
  return { ...content, text, ...(markdown && { markdown }) };
}
