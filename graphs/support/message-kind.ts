import type { IntentClassifier } from "../../src/domain/intent.ts";
import type { Content } from "../../src/domain/message.ts";
import type { MessageKind, QuickReading } from "../../src/domain/turn.ts";
import { readConsent } from "./understand/consent.ts";

const LEAD_IN_LENGTH = 80;
/** In words. A message this long that the classifier cannot place may be a request in another language. */
const LONGER_THAN_CHATTER = 8;

function messageKindOf({ text, press, files = [] }: Content, classifier: IntentClassifier): MessageKind {
  if (press) return "request";
  if (!text) return files.length > 0 ? "request" : "unclear";
  const { intents, sure, urgent } = classifier.classify(text);
  const has = (...wanted: string[]): boolean => intents.some(({ intent }) => wanted.includes(intent));
  const topic = intents[0]?.topic ?? "";
  if (sure && has("human")) return "person";
  if (readConsent(text)) return "answer";
  if (urgent || (sure && has("report_problem", "billing_dispute"))) return "problem";
  if (files.length > 0) return "request";
  if (!sure)
    return text.includes("?") || text.split(/\s+/).length >= LONGER_THAN_CHATTER ? "request" : "unclear";
  if (!has("small_talk") || topic === "about_bot") return "request";
  if (topic === "thanks") return "thanks";
  return ["greeting", "lead_in"].includes(topic) && text.length <= LEAD_IN_LENGTH ? "lead_in" : "chatter";
}

export function readQuickly(content: Content, classifier: IntentClassifier): QuickReading {
  const kind = messageKindOf(content, classifier);
  if (content.press || !content.text) return { kind, topic: null, isUrgent: false };
  const { intents, sure, urgent } = classifier.classify(content.text);
  const problem = intents.find(({ intent }) => intent === "billing_dispute" || intent === "report_problem");
  const main = problem ?? intents[0];
  return { kind, topic: sure && main ? `${main.intent}.${main.topic}` : null, isUrgent: urgent };
}
