import { type Act, actOf } from "../../../src/domain/acts.ts";
import { mayShowRecords } from "../../../src/domain/people.ts";
import { isSameValue, type Procedure, type Value, type Values } from "../../../src/domain/procedures.ts";
import type { ToolArguments, ToolDescription } from "../../../src/domain/tools.ts";
import type { State, TurnContext } from "../state.ts";
import type { Wanted } from "../understand/procedures/types.ts";
import { checkedValue } from "../understand/procedures/values.ts";
import { startOf } from "./moves.ts";
import type { Move, Run } from "./types.ts";
import { allowedProcedures, isUnderWay, wantedBy } from "./waiting.ts";

// A model can start a procedure, give it values and stop it. These tools run nothing, and it sees no step.

const START = "start_";
const STOP = "stop_procedure";
const OPTIONS_SHOWN = 30;

const SCHEMAS = {
  integer: { type: "integer" },
  number: { type: "number" },
  id: { type: "string" },
  email: { type: "string" },
  date: { type: "string", format: "date" },
  text: { type: "string" },
};

function toolFor({ name, title, description, values }: Procedure): ToolDescription {
  const properties = values.map(({ name, label, type, choices }) => [
    name,
    { ...SCHEMAS[type], description: label, ...(choices && { enum: choices.map(({ value }) => value) }) },
  ]);
  return {
    name: START + name,
    description: `${title}. ${description} Call it at once, with only the values that the asker has given. The system asks for the rest, and for their confirmation.`,
    inputSchema: { type: "object", properties: Object.fromEntries(properties) },
  };
}

export function procedureTools(runs: Run[], turn: TurnContext): ToolDescription[] {
  const stop = {
    name: STOP,
    description: "The asker no longer wants what is under way.",
    inputSchema: { type: "object", properties: {} },
  };
  return [...allowedProcedures(turn).map(toolFor), ...(runs.some(isUnderWay) ? [stop] : [])];
}

/** Null for any other tool. */
export function procedureActOfCall(name: string, args: ToolArguments | null, turn: TurnContext): Act | null {
  const procedure = allowedProcedures(turn).find((one) => START + one.name === name);
  if (name !== STOP && !(procedure && args)) return null;
  const words = turn.input.content.text;
  const act = actOf({ type: "procedure", intent: "question", topic: "procedure", words });
  return procedure ? { ...act, procedure: { name: procedure.name, values: args ?? {} } } : act;
}

/** For the system message, so it holds none of the tools' words or the asker's. */
export function factAbout({ progress: { procedure, title, wait } }: Run): string {
  if (wait.for === "approval") return `“${title}” waits for a lead's approval, and has not been done.`;
  const awaited =
    wait.for === "value" ? `the value ${wait.name}` : "their yes, which only the system can take";
  return `“${title}” is under way, and waits for ${awaited}. If the message gives or corrects a value, call ${START + procedure} with it. If it is about something else, deal with that: the system will ask again.`;
}

/** What the asker has been offered to choose from, as data for the model. Its question may have left the history. */
export function optionsOffered(runs: Run[], turn: TurnContext): string[] {
  return runs.flatMap(({ progress: { options, values, sources, title }, question }) => {
    if (!question || !mayShowRecords(turn.input.caller)) return [];
    turn.tools.forProcedure.noteUsedAgain(sources);
    const shown = Object.entries(options).map(([name, all]) => [name, all.slice(0, OPTIONS_SHOWN)]);
    return `“${title}” has the values ${JSON.stringify(values)} and the options ${JSON.stringify(Object.fromEntries(shown))}`;
  });
}

/** A value goes on to a tool, so a model may only pass on one that was said or listed. */
function isGrounded(value: Value, { spec, options }: Wanted, said: string): boolean {
  if (spec.type === "date" || options?.some((option) => isSameValue(option.value, value))) return true;
  if (typeof value === "string") return said.includes(value.toLowerCase());
  return (said.replaceAll(",", "").match(/\d+(?:\.\d+)?/g) ?? []).map(Number).includes(value);
}

function valuesFrom(
  given: ToolArguments,
  wanted: Wanted[],
  { history }: State,
  { input }: TurnContext,
): Values {
  const said = [...history.map(({ text }) => text), input.content.text].join("\n").toLowerCase();
  const values: Values = {};
  for (const one of wanted) {
    const value = checkedValue(one.spec, given[one.spec.name]);
    if (value !== null && value !== one.current && isGrounded(value, one, said))
      values[one.spec.name] = value;
  }
  return values;
}

/** Null when the model has called none of these tools. */
export function moveOfModel(acts: Act[], state: State, turn: TurnContext): Move | null {
  const { route } = state;
  const act = acts.find(({ procedure }) => procedure) ?? acts.find(({ type }) => type === "procedure");
  if (!act) return null;
  const procedure = allowedProcedures(turn).find(({ name }) => name === act.procedure?.name);
  if (!procedure || !act.procedure) {
    const run = route.runs.findLast(isUnderWay);
    return run ? { does: run.question ? "stop" : "ask to withdraw", run } : null;
  }
  const run = route.runs.findLast(
    ({ question, progress }) => question && progress.procedure === procedure.name,
  );
  const values = valuesFrom(act.procedure.values, wantedBy(procedure, run?.progress ?? null), state, turn);
  if (run) return Object.keys(values).length > 0 ? { does: "give", run, values } : { does: "chase", run };
  const start =
    route.move?.does === "start" && route.move.procedure === procedure
      ? route.move
      : startOf(procedure, route);
  return { ...start, values: { ...start.values, ...values } };
}
