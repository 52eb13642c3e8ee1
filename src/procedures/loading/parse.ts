import { parse } from "node:path";
import { allSteps, type Procedure } from "../../domain/procedures.ts";
import { sha256 } from "../../infra/hashing.ts";
import { outline } from "./outline.ts";
import { Route } from "./route.ts";
import { HEAD, NAME } from "./schema.ts";
import { Source } from "./source.ts";
import { StepBuilder } from "./steps.ts";
import { type Mention, Wording } from "./wording.ts";

const MOST_STEPS = 100;

export interface LoadedProcedure extends Procedure {
  /** Every expression in the file. */
  mentions: Mention[];
}

/** What the policy holds besides this procedure. */
export interface Surroundings {
  /** The names of its plug-ins. If left out, any is accepted. */
  plugins?: string[];
  others?: Procedure[];
}

function nameFrom(file: string): string {
  return parse(file)
    .name.toLowerCase()
    .replace(/[\s._-]+/g, "_");
}

/** The procedure that the text of `file` describes. Throws a `FileMistake` that gives each mistake with its line. */
export function parseProcedure(
  file: string,
  text: string,
  { plugins, others = [] }: Surroundings = {},
): LoadedProcedure {
  const source = new Source(file, text);
  const head = source.read(HEAD, source.values(), []);
  if (!head) throw source.mistake();
  const outlined = outline(source, head.steps, ["steps"]);
  // With a step left out, those after it would seem to be wrong too.
  source.throwIfRefused();

  const name = head.name ?? nameFrom(file);
  const namesake = others.find((other) => other.name === name);
  if (!NAME.test(name))
    source.refuse([], "the file's name cannot be the procedure's. Add a line such as `name: cancel_order`");
  if (namesake)
    source.refuse(
      ["name"],
      `${namesake.file} is also called ${name}. Give one of them another name, or remove it`,
    );

  const wording = new Wording(source);
  const steps = new StepBuilder(source, wording, plugins).build(outlined, new Route());
  if (allSteps(steps).length > MOST_STEPS)
    source.refuseKey([], "steps", `has more than ${MOST_STEPS} steps. Split the procedure`);
  source.throwIfRefused();
  return {
    name,
    file,
    version: sha256(JSON.stringify(head.steps)).toString("hex").slice(0, 16),
    title: head.title,
    description: head.description,
    examples: head.examples,
    notFor: head.not_for ?? [],
    who: [...new Set(head.who)],
    values: allSteps(steps).flatMap((step) => (step.kind === "ask" ? [step.value] : [])),
    steps,
    mentions: wording.mentions,
  };
}
