import type { ValueOption } from "../../../src/domain/procedures.ts";
import { type Button, type Reply, say } from "../../../src/domain/reply.ts";
import { truncate } from "../../../src/domain/text.ts";
import { CHOOSING } from "../choices.ts";
import { askAbout } from "../questions.ts";
import type { TurnContext } from "../state.ts";
import type { Run } from "./types.ts";

const OPTIONS_LISTED = 10;
const LINE_LENGTH = 200;
const BUTTON_LENGTH = 40;

export function askForValue(id: string, question: string, options: ValueOption[], turn: TurnContext): Reply {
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
  for (const tool of sources) turn.tools.forProcedure.noteUsedAgain(tool);
  if (wait.for === "value") return askForValue(id, wait.question, options[wait.name] ?? [], turn);
  turn.tools.showAgain([question]);
  return askAbout([question], turn);
}

/** After a digression, once. */
export function runToRemindOf(runs: Run[]): Run | undefined {
  return runs.findLast(({ question }) => question?.isJustAsked && !question.wasAskedAgain);
}
