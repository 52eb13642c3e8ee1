import type { types } from "@slack/bolt";
import { parseMarkdown } from "../../src/domain/markdown.ts";
import { type Address, splitAddress } from "../../src/domain/people.ts";
import { alignTable, type Reply, type ReplyPart, replyAsText } from "../../src/domain/reply.ts";
import { formValue } from "./forms.ts";
import { SLACK_LIMITS } from "./limits.ts";
import { codeBlock, escapeText, link, markdownToMrkdwn } from "./mrkdwn.ts";
import { ACTION_PREFIX, SLACK } from "./settings.ts";

type Block = types.SectionBlock | types.ActionsBlock;

/** Users' text goes in `plain_text`, where Slack formats nothing. */
function plain(text: string): Block[] {
  return text.trim()
    ? [{ type: "section", text: { type: "plain_text", text: escapeText(text), emoji: false } }]
    : [];
}

/** `verbatim` stops Slack from making mentions and links of its own. */
function formatted(text: string): Block[] {
  return text.trim() ? [{ type: "section", text: { type: "mrkdwn", text, verbatim: true } }] : [];
}

function title(text: string): Block[] {
  return /^[^*_~`:\n]+(?:: [^*_~`:\n]+)?$/.test(text) ? formatted(`*${escapeText(text)}*`) : plain(text);
}

function mentions({ people, text }: { people: Address[]; text: string }): string {
  const tags = people
    .map(splitAddress)
    .filter(({ platform }) => platform === SLACK)
    .map(({ id }) => (id.startsWith("S") ? `<!subteam^${id}>` : `<@${id}>`));
  return [...tags, escapeText(text)].join(" ");
}

function partToBlocks(part: ReplyPart): Block[] {
  switch (part.type) {
    case "text":
      return plain(part.text);
    case "markdown":
      return parseMarkdown(part.text) ? formatted(markdownToMrkdwn(part.text)) : plain(part.text);
    case "fields":
      return [...title(part.title), ...plain(part.fields.map((field) => field.join(": ")).join("\n"))];
    case "table":
      return [
        ...title(part.title),
        ...formatted(codeBlock(alignTable(part).join("\n"))),
        ...plain(part.note ?? ""),
      ];
    case "link":
      return formatted(link(part.url, part.label));
    case "mentions":
      return formatted(mentions(part));
    case "buttons": {
      const elements = part.buttons.map(
        ({ label, press, primary, form }): types.Button => ({
          type: "button",
          text: { type: "plain_text", text: label },
          action_id: ACTION_PREFIX + press.action,
          value: form ? formValue(press.id, label, form) : press.id,
          ...(primary && { style: "primary" }),
        }),
      );
      return [{ type: "actions", elements }];
    }
  }
}

export function toBlocks(page: Reply): Block[] {
  return page.flatMap(partToBlocks);
}

/** The page as one text, for notifications and for when Slack refuses the blocks. */
export function toText(page: Reply): string {
  const texts = page.map((part) => {
    if (part.type === "mentions") return mentions(part);
    return part.type === "markdown" ? markdownToMrkdwn(part.text) : escapeText(replyAsText([part]));
  });
  return texts.filter(Boolean).join("\n\n");
}

export function fitsOnePost(page: Reply): boolean {
  const blocks = toBlocks(page);
  return (
    blocks.length <= SLACK_LIMITS.blocks &&
    blocks.every(
      (block) => block.type !== "section" || (block.text?.text.length ?? 0) <= SLACK_LIMITS.sectionLength,
    ) &&
    JSON.stringify(blocks).length <= SLACK_LIMITS.totalLength
  );
}
