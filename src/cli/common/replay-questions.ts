import { DateTime } from "luxon";
import { parsePersona } from "../../../adapters/terminal/persona.ts";
import { requireKnownCustomer } from "../../customers/known.ts";
import { SetupError } from "../../domain/errors.ts";
import { plural } from "../../domain/text.ts";
import { unknownAsker } from "../../eval/replay/askers.ts";
import { type FileOptions, readQuestionFile } from "../../eval/replay/file-questions.ts";
import type { Question } from "../../eval/replay/question.ts";
import { storedQuestions } from "../../eval/replay/stored-questions.ts";
import { asTag } from "../../tickets/tags.ts";
import type { Context } from "./context.ts";
import { printNotice } from "./output.ts";

// Which questions `replay` is asked for.

export interface QuestionFlags extends FileOptions {
  since?: string;
  until?: string;
  tag?: string;
  ticket?: number[];
  topic?: string;
  as?: string;
  limit: number;
}

/** Each must be read to learn its topic, so only the newest are searched for one. */
const SEARCHED_FOR_TOPIC = 5000;
const NOTES_SHOWN = 10;

/** The start of a day in the desk's time zone. */
function dayOf(flag: string, written: string | undefined, zone: string): DateTime | undefined {
  if (written === undefined) return undefined;
  const daysAgo = /^(\d{1,4})d$/.exec(written)?.[1];
  const day = daysAgo
    ? DateTime.now()
        .setZone(zone)
        .minus({ days: Number(daysAgo) })
    : DateTime.fromFormat(written, "yyyy-MM-dd", { zone });
  if (day.isValid) return day.startOf("day");
  throw new SetupError(
    `${flag} must be a day such as 2026-03-31, or days ago such as 30d, not "${written}".`,
  );
}

function refuseFlags(flags: QuestionFlags, names: (keyof QuestionFlags)[], why: string): void {
  const given = names.find((name) => flags[name] !== undefined);
  if (given) throw new SetupError(`--${given} ${why}`);
}

export function questionsOfDesk({ config, storage }: Context, flags: QuestionFlags): AsyncIterable<Question> {
  refuseFlags(
    flags,
    ["as", "map", "sheet", "encoding"],
    "is for a file of questions. Name a file, or leave it out.",
  );
  const { zone } = config.policy.hours;
  const since = dayOf("--since", flags.since, zone)?.toJSDate();
  const before = dayOf("--until", flags.until, zone)?.plus({ days: 1 }).toJSDate();
  if (since && before && since >= before) throw new SetupError("--until must not be before --since.");
  const tag = flags.tag === undefined ? undefined : asTag(flags.tag);
  if (tag === null) throw new SetupError("--tag must be up to 40 letters, digits or hyphens.");
  const searched = flags.topic ? Math.max(SEARCHED_FOR_TOPIC, flags.limit) : flags.limit;
  return storedQuestions(storage.db, { since, before, tag, tickets: flags.ticket }, searched);
}

export async function questionsOfFile(
  { storage }: Context,
  path: string,
  flags: QuestionFlags,
): Promise<Question[]> {
  refuseFlags(
    flags,
    ["since", "until", "tag", "ticket"],
    "chooses among past questions. Leave it out with a file.",
  );
  const { role, customerId } = parsePersona(flags.as ?? "guest");
  if (role === "lead" || role === "staff")
    throw new SetupError("--as must be guest or customer:ID. For staff's questions, use `deskhand eval`.");
  if (customerId !== null) await requireKnownCustomer(storage, customerId);
  const { questions, notes } = await readQuestionFile(
    path,
    await unknownAsker(storage.db, customerId),
    flags,
  );
  for (const note of notes.slice(0, NOTES_SHOWN)) printNotice(note);
  if (notes.length > NOTES_SHOWN) printNotice(`So are ${plural(notes.length - NOTES_SHOWN, "more line")}.`);
  if (questions.length > flags.limit)
    printNotice(
      `The file has ${questions.length} questions. --limit takes more than the first ${flags.limit}.`,
    );
  return questions;
}
