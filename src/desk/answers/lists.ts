import type { Outcome } from "../../domain/outcome.ts";
import { type Reply, say } from "../../domain/reply.ts";
import { plural, truncate } from "../../domain/text.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { findGaps } from "../help-gaps.ts";
import { allSavedAnswers, type StoredAnswer } from "./store.ts";

const ANSWERS_SHOWN = 15;
const GAPS_SHOWN = 8;
const GAP_DAYS = 30;

/** Those whose question or answer holds these words. */
async function savedAnswersWith(sql: Sql, words: string): Promise<StoredAnswer[]> {
  const holdsWords = ({ questions, answer }: StoredAnswer): boolean =>
    [...questions, answer].some((text) => text.toLowerCase().includes(words.trim().toLowerCase()));
  return (await allSavedAnswers(sql)).filter(holdsWords);
}

export async function listSavedAnswers(sql: Sql, words: string): Promise<Outcome> {
  const saved = await savedAnswersWith(sql, words);
  if (saved.length === 0)
    return { text: words ? "No saved answer has those words." : "No answer has been saved yet." };
  const lines = saved
    .slice(0, ANSWERS_SHOWN)
    .map(({ id, questions: [question = ""], answer }) =>
      say(`Answer ${id}: ${truncate(question, 120)}\n${truncate(answer.replace(/\s+/g, " "), 160)}`),
    );
  const rest =
    saved.length > ANSWERS_SHOWN
      ? ` These are the latest ${ANSWERS_SHOWN}; “saved answers about WORD” finds others.`
      : "";
  return {
    text: `${plural(saved.length, "saved answer")}.${rest} A lead can say “delete answer” with a number.`,
    more: lines,
  };
}

export async function listGaps(sql: Sql): Promise<Outcome> {
  const gaps = await findGaps(sql, GAP_DAYS);
  if (gaps.length === 0) return { text: `The help pages missed nothing in the last ${GAP_DAYS} days.` };
  const more = gaps.slice(0, GAPS_SHOWN).flatMap(
    ({ id, question, unanswered, unhelpful }): Reply => [
      say(`Gap ${id}, asked ${plural(unanswered + unhelpful, "time")}: ${truncate(question, 200)}`),
      {
        type: "buttons",
        buttons: [
          {
            label: `Answer gap ${id}`,
            press: { action: "answer_gap", id },
            form: { label: "The answer. You will see it before it is public", initial: "" },
          },
        ],
      },
    ],
  );
  const rest = gaps.length > GAPS_SHOWN ? ` These are the ${GAPS_SHOWN} commonest; the console has all.` : "";
  return {
    text: `The help pages missed ${plural(gaps.length, "question")} in the last ${GAP_DAYS} days.${rest}`,
    more,
  };
}
