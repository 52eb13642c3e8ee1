import type { Nodes } from "mdast";
import { toString as plainText } from "mdast-util-to-string";
import { parseMarkdown } from "../../domain/markdown.ts";
import type { Content } from "../../domain/message.ts";

// A form's labels are the same whatever is wrong, so only its answers say how pressing it is.

const ASKS_HOW_PRESSING = /\b(?:urgent|urgency|priority|severity|emergency)\b/i;
const NAMES_A_SCALE = /^(?:\w+ )?(?:urgency|priority|severity)(?: level)?:?$/i;
const YES = /^\W*(?:yes|y|true)\b/i;
const HIGH = /^\W*(?:(?:very )?(?:high|urgent)|highest|critical|blocker|p[01])\b/i;
const CHOICE =
  /^\W*(?:yes|y|true|no|n|false|none|n\/a|not \w+|(?:very )?(?:low|high)|lowest|highest|medium|normal|critical|p?\d)\W*$/i;
const ENDS_AS_LABEL = /[?:]$/;
const LABEL_AND_ANSWER = /^([^:?]{1,80}[:?]) +(.+)$/;

interface Field {
  label: string;
  answer: string;
}

export interface FormAnswers {
  /** What was filled in, with the questions that were answered yes. */
  text: string;
  /** A question about urgency or priority was answered yes, or high. */
  isUrgent: boolean;
}

function boldIn(node: Nodes): string[] {
  if (node.type === "strong") return [plainText(node).trim()];
  return "children" in node ? node.children.flatMap(boldIn) : [];
}

/** A line that belongs to no label is a field with an empty one. */
function fieldsOf({ text, markdown = "" }: Content): Field[] {
  const tree = parseMarkdown(markdown);
  const bold = new Set(tree ? boldIn(tree) : []);
  const isBold = (words: string): boolean => bold.has(words) || bold.has(words.replace(/:$/, ""));
  const lines = text.split("\n").flatMap((line) => line.trim() || []);
  const isLabel = (line: string, next = ""): boolean => {
    if (NAMES_A_SCALE.test(line)) return true;
    if (ENDS_AS_LABEL.test(line)) return isBold(line) || CHOICE.test(next);
    // A bold line that is the only one, or has no answer under it, is a headline such as "Checkout is down".
    return isBold(line) && (CHOICE.test(next) || (bold.size > 1 && next !== "" && !isBold(next)));
  };
  const fields: Field[] = [];
  for (const [at, line] of lines.entries()) {
    const [, label = "", answer = ""] = LABEL_AND_ANSWER.exec(line) ?? [];
    const last = fields.at(-1);
    if (label && isLabel(label, answer)) fields.push({ label, answer });
    else if (isLabel(line, lines[at + 1])) fields.push({ label: line, answer: "" });
    else if (last && !last.answer) last.answer = line;
    else fields.push({ label: "", answer: line });
  }
  return fields;
}

function wordsOf({ label, answer }: Field): string {
  if (!label || !CHOICE.test(answer)) return answer;
  return YES.test(answer) ? label.replace(ENDS_AS_LABEL, "") : "";
}

export function formAnswers(content: Content): FormAnswers {
  const fields = fieldsOf(content);
  return {
    text: fields.map(wordsOf).filter(Boolean).join("\n"),
    isUrgent: fields.some(
      ({ label, answer }) => ASKS_HOW_PRESSING.test(label) && (YES.test(answer) || HIGH.test(answer)),
    ),
  };
}
