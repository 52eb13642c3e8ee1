import { UUID } from "../../domain/ids.ts";
import type { Button, Reply } from "../../domain/reply.ts";
import { say } from "../../domain/reply.ts";
import { questionLines } from "../../domain/saved-answers.ts";
import { maybeOne, one, type Sql, type Transaction } from "../../infra/postgres/database.ts";
import { notesOn, type Origin, type Review, type Reviewed } from "./publishing.ts";

// What a lead is shown in chat before an answer is public.

export type PreviewStatus = "open" | "edited" | "published" | "discarded";

interface Preview extends Reviewed {
  status: PreviewStatus;
}

export async function storePreview(
  sql: Sql,
  { questions, answer, version }: Review,
  origin: Origin,
): Promise<string> {
  const query =
    "insert into answer_previews (questions, answer, origin, version) values ($1, $2, $3, $4) returning id";
  return (await one<{ id: string }>(sql, query, [questions.join("\n"), answer, origin, version])).id;
}

export async function findPreview(sql: Sql, id: string, lock = ""): Promise<Preview | null> {
  if (!UUID.test(id)) return null;
  const row = await maybeOne<Omit<Preview, "questions"> & { questions: string }>(
    sql,
    `select questions, answer, origin, version, status from answer_previews where id = $1 ${lock}`,
    [id],
  );
  return row && { ...row, questions: questionLines(row.questions) };
}

export function lockPreview(tx: Transaction, id: string): Promise<Preview | null> {
  return findPreview(tx, id, "for update");
}

export async function endPreview(sql: Sql, id: string, status: PreviewStatus): Promise<void> {
  await sql.query("update answer_previews set status = $2 where id = $1", [id, status]);
}

export function showPreview(id: string, review: Review): Reply {
  const { questions, answer, problem } = review;
  const publish: Button = { label: "Publish", press: { action: "publish_answer", id }, primary: true };
  const buttons: Button[] = [
    ...(problem ? [] : [publish]),
    {
      label: "Edit question",
      press: { action: "edit_question", id },
      form: {
        label: "The question. Put each other way to ask it on a line of its own",
        initial: questions.join("\n"),
      },
    },
    {
      label: answer ? "Edit answer" : "Write the answer",
      press: { action: "edit_answer", id },
      form: { label: "The answer", initial: answer },
    },
    { label: "Discard", press: { action: "discard_answer", id } },
  ];
  const notes = [...(problem ? [problem] : []), ...notesOn(review)];
  return [
    say(questions.map((question) => `Question: ${question}`).join("\n") || "Question:"),
    ...(answer ? [say("Answer:"), { type: "markdown" as const, text: answer }] : []),
    ...(notes.length > 0 ? [say(["Before you publish:", ...notes].join("\n• "))] : []),
    { type: "buttons", buttons },
  ];
}
