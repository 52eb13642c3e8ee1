import { LinkifyIt } from "linkify-it";
import { z } from "zod";
import { cleanText } from "../domain/text.ts";
import { languageName } from "../domain/wording.ts";
import type { ChatMessage, ChatModel } from "../models/chat-model.ts";

const LINES_A_PART = 60;
const PLACEHOLDER_OR_BRACE = /\{\w+\}|[{}]/g;
const NUMBER = /\p{Nd}+/gu;
const linkify = new LinkifyIt({ fuzzyLink: true });

/** Lines by their names. */
export type Lines = Record<string, string>;

/** So that a line which the model leaves out does not cost the rest of its part. */
const lineSchema = z.preprocess((value) => (typeof value === "string" ? value : ""), z.string());

function placeholdersOf(text: string): string {
  return (text.match(PLACEHOLDER_OR_BRACE) ?? []).sort().join();
}

function linksAndNumbersIn(text: string): string[] {
  return [...(linkify.match(text) ?? []).map(({ raw }) => raw), ...(text.match(NUMBER) ?? [])];
}

/** It has exactly the source's placeholders, and no link or number of its own. */
export function isFaithful(source: string, translated: string): boolean {
  const known = linksAndNumbersIn(source);
  return (
    translated !== "" &&
    placeholdersOf(translated) === placeholdersOf(source) &&
    linksAndNumbersIn(translated).every((one) => known.includes(one))
  );
}

/** A model writes several short answers at once sooner than one long one. */
export function inParts(lines: Lines): Lines[] {
  const entries = Object.entries(lines);
  const count = Math.ceil(entries.length / LINES_A_PART);
  const size = Math.ceil(entries.length / count);
  return Array.from({ length: count }, (_, part) =>
    Object.fromEntries(entries.slice(part * size, (part + 1) * size)),
  );
}

function promptFor(language: string, lines: Lines): ChatMessage[] {
  const task = `Translate each value of this JSON object into ${languageName(language)}, and keep its key. They are what a
support bot says to customers, so use the polite form. Keep every {placeholder} exactly as it is. Add no link and no digit:
a number in words stays in words. Keys that begin with label_ are buttons or headings: keep them short. A value that is
not a sentence is put into other lines: keep it a fragment. Copy a value that is in that language already.`;
  return [
    { role: "system", content: task },
    { role: "user", content: JSON.stringify(lines) },
  ];
}

/** The translations that pass the check. It rejects when the model fails. */
export async function translate(
  model: ChatModel,
  language: string,
  lines: Lines,
  deadline: number,
): Promise<Lines> {
  const schema = z.object(Object.fromEntries(Object.keys(lines).map((name) => [name, lineSchema])));
  const answer = await model.extract(promptFor(language, lines), schema, { deadline, spend: () => {} });
  const kept: Lines = {};
  for (const [name, source] of Object.entries(lines)) {
    const translated = cleanText(answer[name] ?? "").trim();
    if (isFaithful(source, translated)) kept[name] = translated;
  }
  return kept;
}
