import { withLineEndsKept } from "../domain/formatting.ts";
import { type Reply, replyAsText, say } from "../domain/reply.ts";

const GAP = "\n\n";

/**
 * A draft is edited as one text. Each part that is still in it keeps its form, so a record's words do not become markup.
 * What was typed is Markdown if the draft had any.
 */
export function editedReply(draft: Reply, edited: string): Reply {
  const isMarkdown = draft.some(({ type }) => type === "markdown");
  const typed = (words: string): Reply => {
    const text = words.replace(/^\n+/, "").trimEnd();
    if (!text) return [];
    return [isMarkdown ? { type: "markdown", text: withLineEndsKept(text) } : say(text)];
  };
  const reply: Reply = [];
  let rest = GAP + edited.replace(/\r\n?/g, "\n") + GAP;
  for (const part of draft) {
    const words = replyAsText([part]).trim();
    const at = words ? rest.indexOf(GAP + words + GAP) : -1;
    if (at === -1) continue;
    reply.push(...typed(rest.slice(0, at)), part);
    rest = rest.slice(at + GAP.length + words.length);
  }
  return [...reply, ...typed(rest)];
}
