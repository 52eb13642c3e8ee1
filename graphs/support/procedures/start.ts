import { truncate } from "../../../src/domain/text.ts";
import { splitClauses } from "../../../src/models/intents/clauses.ts";
import type { Progress } from "../../../src/procedures/progress.ts";
import { withdrawalOptions } from "../choices.ts";
import type { TurnContext } from "../state.ts";
import { candidatesIn } from "../understand/procedures/candidates.ts";
import { ProcedureRunner } from "./runner.ts";
import type { Move, Run } from "./types.ts";
import { release } from "./waiting.ts";

type Start = Move & { does: "start" };

const REQUEST_LENGTH = 4000;

function begin({ procedure, values, topic, request, ownPart }: Start, { input }: TurnContext): Progress {
  const { id, name, role, customerId } = input.caller.person;
  return {
    procedure: procedure.name,
    title: procedure.title,
    version: procedure.version,
    asker: id,
    customerId,
    request: truncate(request ?? input.content.text, REQUEST_LENGTH),
    ownPart: ownPart && truncate(ownPart, REQUEST_LENGTH),
    topic,
    values,
    options: {},
    shortlists: {},
    start: { path: [0], scope: { asker: { name, role, customer_id: customerId } } },
    done: [],
    said: [],
    sources: [],
    misses: 0,
  };
}

/** The new request may be meant in place of one that a lead has, which must then not run as well. */
function mentionEarlier(earlier: Run, runner: ProcedureRunner, { line, tools }: TurnContext): void {
  const { wait, sources } = earlier.progress;
  if (wait.for !== "approval" || !runner.waitsOn) return;
  tools.forProcedure.noteUsedAgain(sources);
  runner.lines.push(line("procedure_earlier_waits", { question: wait.plan.question }));
  runner.choice = withdrawalOptions(earlier.id).slice(0, 1);
}

/** "Cancel orders 1043 and 1044" goes on with one of them, and must not pass over the other in silence. */
function mentionOthers({ procedure, progress, lines }: ProcedureRunner, { line }: TurnContext): void {
  const spec = procedure?.values[0];
  const taken = spec && progress.values[spec.name];
  if (!spec || taken === undefined) return;
  const options = progress.options[spec.name] ?? null;
  const text = progress.ownPart ?? progress.request;
  const others = splitClauses(text).flatMap(({ start, end }) => {
    const clause = text.slice(start, end).trim();
    const named = candidatesIn(clause, { spec, options, current: null }, false);
    const [value] = named;
    if (named.length !== 1 || value === taken) return [];
    if (options) return options.find((option) => option.value === value)?.label ?? [];
    return clause.startsWith(String(value)) ? String(value) : [];
  });
  for (const value of new Set(others)) lines.push(line("procedure_also_named", { value }));
}

/** One question at a time waits for an asker, or their answer could be meant for either. So it replaces any other. */
export async function start(
  move: Start,
  runs: Run[],
  turn: TurnContext,
): Promise<{ runner: ProcedureRunner; replaced: Run[] }> {
  const replaced = runs.filter(({ progress }) => progress.wait.for !== "approval");
  for (const run of replaced) await release(run, "replaced", turn);
  const runner = new ProcedureRunner(move.procedure, begin(move, turn), turn);
  await runner.goOn();
  if (!runner.handoff) mentionOthers(runner, turn);
  const earlier = runs.findLast(
    ({ progress }) => progress.procedure === move.procedure.name && progress.wait.for === "approval",
  );
  if (earlier) mentionEarlier(earlier, runner, turn);
  return { runner, replaced };
}
