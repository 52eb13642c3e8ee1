import type { ValueOption } from "../../../src/domain/procedures.ts";
import { type Button, type Reply, say } from "../../../src/domain/reply.ts";
import { truncate } from "../../../src/domain/text.ts";
import type { Wait } from "../../../src/procedures/progress.ts";
import { CHOOSING } from "../choices.ts";
import { askAbout } from "../questions.ts";
import type { TurnContext } from "../state.ts";
import type { Run } from "./types.ts";

const OPTIONS_LISTED = 10;
const MOST_REMINDERS = 2;
const LINE_LENGTH = 200;
const BUTTON_LENGTH = 40;

export function askForValue(
  id: string,
  { question, listed: count }: Wait & { for: "value" },
  all: ValueOption[],
  turn: TurnContext,
): Reply {
  const options = all.slice(0, count);
  const listed = options.slice(0, OPTIONS_LISTED);
  const lines = listed.map(({ label }, index) => `${index + 1}. ${truncate(label, LINE_LENGTH)}`);
  const optionButtons = CHOOSING.flatMap((action, index): Button[] => {
    const option = options.length <= CHOOSING.length ? options[index] : undefined;
    return option ? [{ label: truncate(option.label, BUTTON_LENGTH), press: { action, id } }] : [];
  });
  const stop: Button = { label: turn.character.wording("label_never_mind"), press: { action: "cancel", id } };
  const more = options.length - listed.length;
  return [
    say([question, ...lines].join("\n")),
    ...(more > 0 ? [turn.line("procedure_more_options", { count: more })] : []),
    { type: "buttons", buttons: [...optionButtons, stop] },
  ];
}

/** The same question as before, which an earlier press may still answer. */
export function askOnceMore({ id, progress, question }: Run, turn: TurnContext): Reply {
  const { wait, options, sources } = progress;
  if (!question) return [];
  turn.tools.forProcedure.noteUsedAgain(sources);
  if (wait.for === "value") return askForValue(id, wait, options[wait.name] ?? [], turn);
  turn.tools.showAgain([question]);
  return askAbout([question], turn);
}

/** The question that a digression has interrupted. Someone who goes on with other things is soon left in peace. */
export function reminderOf(runs: Run[], turn: TurnContext): Reply {
  const run = runs.findLast(({ question }) => question?.isJustAsked);
  if (!run) return [];
  const reminder = turn.character.wording("procedure_reminder", { title: run.progress.title });
  const answers = turn.transcript.entries.filter(({ kind }) => kind === "answer").slice(-MOST_REMINDERS);
  const hasSaidEnough = answers.filter(({ text }) => text.includes(reminder)).length === MOST_REMINDERS;
  return hasSaidEnough ? [] : [say(reminder), ...askOnceMore(run, turn)];
}
