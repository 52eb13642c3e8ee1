import { CHANGE_LINES } from "./lines/changes.ts";
import { CONVERSATION_LINES } from "./lines/conversation.ts";
import { DESK_LINES } from "./lines/desk.ts";
import { MEMORY_LINES } from "./lines/memory.ts";
import { PROCEDURE_LINES } from "./lines/procedures.ts";
import { RECORD_LINES } from "./lines/records.ts";

/** What the bot says to people who ask for help. The policy file can reword any of it. */
export const TEMPLATES = {
  ...CONVERSATION_LINES,
  ...RECORD_LINES,
  ...DESK_LINES,
  ...PROCEDURE_LINES,
  ...MEMORY_LINES,
  ...CHANGE_LINES,
} as const;

export type Template = keyof typeof TEMPLATES;
export type Wording = (template: Template, values?: Record<string, string | number>) => string;

export type Reworded = { [Name in Template]?: string | undefined };

/** How the bot speaks in one language. */
export interface Voice {
  /** An ISO 639-1 code. Null for the language of the templates. */
  language: string | null;
  wording: Wording;
  /** In the desk's time zone. */
  formatTime(time: Date): string;
}

/** In English. Undefined for a code that is no language's. */
export function languageName(code: string): string | undefined {
  return new Intl.DisplayNames("en", { type: "language", fallback: "none" }).of(code);
}

const PLACEHOLDER = /\{(\w+)\}/g;

export function placeholdersIn(text: string): string[] {
  return [...text.matchAll(PLACEHOLDER)].flatMap(([, name]) => name ?? []);
}

/** `{bot}` works in every template. */
export function createWording(botName: string, reworded: Reworded): Wording {
  return (template, values = {}) =>
    (reworded[template] ?? TEMPLATES[template]).replace(PLACEHOLDER, (_, name: string) =>
      String(name === "bot" ? botName : values[name]),
    );
}

/** A line that the last answer held too is said in its other words, where it has them. */
export function withoutRepeats(wording: Wording, lastAnswer: string): Wording {
  return (template, values) => {
    const text = wording(template, values);
    const other = `${template}_again`;
    return other in TEMPLATES && lastAnswer.includes(text) ? wording(other as Template, values) : text;
  };
}

const FIELD_NAMES: Record<string, string> = {
  email: "email address",
  phone: "phone number",
  add_domains: "new domains",
  remove_domains: "domains to remove",
  add_tags: "new tags",
  remove_tags: "tags to remove",
};

function fieldName(field: string): string {
  return FIELD_NAMES[field] ?? field;
}

/** The exact arguments of a change, in words: "the status to “disabled” for customer 5". */
export function describeArguments({ customer_id, ticket_id, ...changes }: Record<string, unknown>): string {
  const record = ticket_id === undefined ? `customer ${customer_id ?? "(none)"}` : `ticket #${ticket_id}`;
  const described = Object.entries(changes).map(([field, value]) => `the ${fieldName(field)} to “${value}”`);
  return `${described.join(" and ")} for ${record}`;
}
