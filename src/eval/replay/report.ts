import { stringify } from "csv-stringify/sync";
import { guardFormula } from "../../domain/formulas.ts";
import type { Caller } from "../../domain/people.ts";
import { type Reply, say } from "../../domain/reply.ts";
import { cleanText, minute, plural, truncate } from "../../domain/text.ts";
import { OUTCOMES, type Outcome } from "./outcomes.ts";
import type { Question } from "./question.ts";
import type { Replayed } from "./run.ts";

/** In a terminal. JSON and CSV have every word. */
const SHOWN_LENGTH = 800;
const PLACES = {
  private: "in private",
  staff: "in a staff channel",
  customer: "in their channel",
  open: "in public",
};
const KINDS = Object.keys(OUTCOMES) as Outcome[];

type Counts = { questions: number } & Record<Outcome, number>;

function countsOf(results: Replayed[]): Counts {
  const counts = KINDS.map((kind) => [kind, results.filter(({ outcome }) => outcome === kind).length]);
  return { questions: results.length, ...Object.fromEntries(counts) };
}

/** The commonest first. */
function countsByTopic(results: Replayed[]): ({ topic: string } & Counts)[] {
  return [...new Set(results.map(({ question }) => question.topic))]
    .map((topic) => ({ topic, ...countsOf(results.filter(({ question }) => question.topic === topic)) }))
    .sort((a, b) => b.questions - a.questions || a.topic.localeCompare(b.topic));
}

function tokensOf(results: Replayed[]): number {
  return results.reduce((sum, { tokens }) => sum + tokens, 0);
}

function originInWords({ ticket, externalId, conversation, line }: Question["origin"]): string {
  if (line !== null) return `Line ${line}`;
  if (ticket === null) return `Conversation ${conversation}`;
  return `Ticket #${ticket}${externalId ? ` (imported as ${externalId})` : ""}`;
}

function askerInWords({ person, audience }: Caller): string {
  return `${person.customerId === null ? person.role : `customer ${person.customerId}`}, ${PLACES[audience.kind]}`;
}

function quoted(label: string, text: string | null): string[] {
  return text ? [`  ${label}:`, truncate(text, SHOWN_LENGTH).replace(/^/gm, "    │ ")] : [];
}

export function resultAsText(result: Replayed): string {
  const { question, outcome, answer, isPrivate, sources, actions, modelProblem, error } = result;
  const { origin, askedAt, caller, topic } = question;
  const about = [askedAt && `${minute(askedAt)} UTC`, askerInWords(caller), topic].filter(Boolean);
  const lines = [
    `${originInWords(origin)}: ${OUTCOMES[outcome].toLowerCase()}`,
    `  ${about.join(" · ")}`,
    ...quoted("Question", question.text),
    ...quoted(isPrivate ? "Bot today, in a private message" : "Bot today", answer),
    ...sources.map((source) => `  Source: ${source}`),
    ...actions.map(({ inWords }) => `  It would ${truncate(inWords, SHOWN_LENGTH)}.`),
    ...(modelProblem ? [`  The model failed, so the bot went on without it: ${modelProblem}`] : []),
    ...quoted("Error", error),
    ...quoted("Staff then", question.staffReply),
    ...quoted("Bot then", question.botThen),
  ];
  return `${cleanText(lines.join("\n"))}\n`;
}

export function summaryOf(results: Replayed[]): Reply {
  const all = countsOf(results);
  const kinds = KINDS.filter((kind) => all[kind] > 0);
  const share = (kind: Outcome): string => `${Math.round((100 * all[kind]) / all.questions)}%`;
  const withReply = results.filter(({ question }) => question.staffReply).length;
  const withoutModel = results.filter(({ modelProblem }) => modelProblem).length;
  const tokens = tokensOf(results);
  const notes = [
    "The counts say what the bot did, not whether it was right. Read its answers for that.",
    `Staff's reply is known for ${withReply} of ${plural(all.questions, "question")}.`,
    ...(tokens > 0 ? [`The model used ${plural(tokens, "token")}.`] : []),
    ...(withoutModel > 0 ? [`The model failed on ${plural(withoutModel, "question")}.`] : []),
    "Nothing was sent or changed.",
  ];
  return [
    {
      type: "table",
      title: "By topic:",
      columns: ["Topic", "Questions", ...kinds.map((kind) => OUTCOMES[kind])],
      rows: countsByTopic(results).map((counts) =>
        [counts.topic, counts.questions, ...kinds.map((kind) => counts[kind] || "-")].map(String),
      ),
    },
    {
      type: "table",
      title: "In all:",
      columns: ["Outcome", "Questions", "Share"],
      rows: kinds.map((kind) => [OUTCOMES[kind], String(all[kind]), share(kind)]),
    },
    say(notes.join("\n")),
  ];
}

export function reportAsJson(
  results: Replayed[],
  run: { model: string | null; isComplete: boolean },
): object {
  return {
    ...run,
    tokens: tokensOf(results),
    summary: countsOf(results),
    topics: countsByTopic(results),
    results: results.map(
      ({ question: { origin, askedAt, caller, topic, text, staffReply, botThen }, ...today }) => ({
        ...origin,
        askedAt,
        role: caller.person.role,
        customerId: caller.person.customerId,
        audience: caller.audience.kind,
        topic,
        question: text,
        ...today,
        staffReply,
        botThen,
      }),
    ),
  };
}

const COLUMNS: Record<string, (result: Replayed) => string | null> = {
  From: ({ question }) => originInWords(question.origin),
  "Asked (UTC)": ({ question }) => question.askedAt && minute(question.askedAt),
  Asker: ({ question }) => askerInWords(question.caller),
  Topic: ({ question }) => question.topic,
  Outcome: ({ outcome }) => OUTCOMES[outcome],
  Question: ({ question }) => question.text,
  "Bot today": ({ answer }) => answer,
  "Staff reply": ({ question }) => question.staffReply,
  "Bot then": ({ question }) => question.botThen,
  Sources: ({ sources }) => sources.join("\n"),
  "It would": ({ actions }) => actions.map(({ inWords }) => inWords).join("\n"),
  Problem: ({ error, modelProblem }) => error ?? (modelProblem && `The model failed: ${modelProblem}`),
};

/** With its byte order mark, a spreadsheet reads accents rightly. */
export function reportAsCsv(results: Replayed[]): string {
  const rows = results.map((result) => Object.values(COLUMNS).map((cell) => cleanText(cell(result) ?? "")));
  return stringify([Object.keys(COLUMNS), ...rows], {
    bom: true,
    record_delimiter: "windows",
    // A spreadsheet may split a line at a semicolon or a tab too, and a bare line break would begin a row.
    quoted_match: /[;\t\n]/,
    cast: { string: guardFormula },
  });
}
