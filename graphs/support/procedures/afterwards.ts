import type { Ending } from "../../../src/procedures/progress.ts";
import type { TurnContext } from "../state.ts";
import { readFollowUp } from "../understand/procedures/afterwards.ts";
import type { ProcedureReply, Waiting } from "../understand/procedures/types.ts";
import type { ProcedureRunner } from "./runner.ts";
import type { Move, Run } from "./types.ts";

// The message that follows a procedure's end. Whatever it leads to needs a new yes.

/** `reply` is what the message would do if the procedure still waited for a yes. */
export function moveAfterEnd(
  run: Run,
  ending: Ending,
  waiting: Waiting,
  text: string,
  reply: ProcedureReply,
): Move | null {
  const { kind, values } = readFollowUp(waiting, text);
  const namesAnother = Object.keys(values).length > 0;
  if (ending === "stopped" || ending === "refused") {
    if (reply.does === "give" || reply.does === "take back") return { ...reply, run };
    const goesOn = kind === "again" || (kind === "another" && namesAnother);
    return goesOn ? { does: "give", run, values } : null;
  }
  if (kind === "other") return null;
  if (kind === "undo") return ending === "done" ? { does: "undo", run } : null;
  if (kind === "another" || (kind === "again" && namesAnother))
    return { does: "start", procedure: waiting.procedure, values, topic: run.progress.topic };
  return namesAnother ? null : { does: "chase", run };
}

/** For "any news?" */
export function repeatEnding(ending: Ending, runner: ProcedureRunner, { line }: TurnContext): void {
  const { title, done } = runner.progress;
  if (ending === "declined") {
    runner.lines.push(line("procedure_declined", { title }));
    runner.offerLabel = "label_person";
  } else runner.lines.push(line("procedure_done_before", { receipts: done.join(" ") }));
  runner.end(ending);
}

export function offerToUndo(runner: ProcedureRunner, { line, input }: TurnContext): void {
  const { progress } = runner;
  runner.lines.push(line("procedure_cannot_undo", { receipts: progress.done.join(" ") }));
  runner.offerLabel = "label_person";
  // The offer's ticket has these words.
  progress.request = `${progress.request}\n${input.content.text}`;
}
