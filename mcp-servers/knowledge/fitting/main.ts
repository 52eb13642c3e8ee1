// `npm run fit-help` refits answering/weights.ts, or with `-- --meaning` answering/meaning-weights.ts.
// With `-- --misses` it also lists the questions that went wrong.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readEnvironment } from "../../../src/infra/config/environment.ts";
import { loadSettings } from "../../../src/infra/config/settings.ts";
import { packagePath } from "../../../src/infra/package-path.ts";
import { readChoice } from "../../../src/models/encoder/choice.ts";
import { Encoder } from "../../../src/models/encoder/encoder.ts";
import { WEIGHTS_WITH_MEANING } from "../answering/meaning-weights.ts";
import { WEIGHTS, type Weights } from "../answering/weights.ts";
import { FOR_MEANING, FOR_WORDS } from "./prior.ts";
import { readExamples } from "./questions.ts";
import { lessonsIn, OUTCOMES, outcomeOf, refit } from "./refit.ts";

function countsOf(results: { outcome: string }[]): Record<string, number> {
  return Object.fromEntries(
    OUTCOMES.map((name) => [name, results.filter(({ outcome }) => outcome === name).length]),
  );
}

/** Changes only the numbers, so that the comments stay. */
function save(name: string, { page, passage }: Weights): void {
  const file = packagePath("mcp-servers", "knowledge", "answering", name);
  const values: Record<string, Record<string, number>> = { PAGE: page, PASSAGE: passage };
  const source = readFileSync(file, "utf8").replace(/^const (\w+)_WEIGHTS = \{$.*?^\};$/gms, (block, kind) =>
    block.replace(/^ {2}(\w+): -?[\d.]+/gm, (_, feature) => `  ${feature}: ${values[kind]?.[feature]}`),
  );
  writeFileSync(file, source);
}

/** The one that `DESKHAND_ENCODER` names, or else the default. */
async function openEncoder(): Promise<Encoder> {
  const { DESKHAND_ENCODER = "on", DATA_DIR, HF_ENDPOINT } = loadSettings(readEnvironment());
  const choice = readChoice(DESKHAND_ENCODER);
  if (!choice) throw new Error("--meaning needs an encoder, and DESKHAND_ENCODER is off.");
  const options = { choice, cacheDir: join(DATA_DIR, "cache"), hubUrl: HF_ENDPOINT, lessons: [] };
  const encoder = new Encoder({ ...options, tell: (news) => console.error(news) });
  await encoder.settled();
  return encoder;
}

const encoder = process.argv.includes("--meaning") ? await openEncoder() : null;
const [file, current, restraint] = encoder
  ? ["meaning-weights.ts", WEIGHTS_WITH_MEANING, FOR_MEANING]
  : ["weights.ts", WEIGHTS, FOR_WORDS];
const examples = await readExamples(encoder).finally(() => encoder?.close());
const lessons = examples.map((example) => ({ centre: example.centre, choices: lessonsIn(example) }));
const fitWithout = (left?: string): Weights =>
  refit(
    lessons.flatMap(({ centre, choices }) => (centre === left ? [] : choices)),
    current,
    restraint,
  );
const centres = [...new Set(examples.map(({ centre }) => centre))];
const results = centres.flatMap((centre) => {
  const weights = fitWithout(centre);
  return examples
    .filter((one) => one.centre === centre && !one.isStripped)
    .map((one) => ({ ...one, outcome: outcomeOf(one, weights) }));
});

if (process.argv.includes("--misses"))
  for (const { centre, text, outcome } of results)
    if (outcome !== "answered" && outcome !== "rightly declined")
      console.log(`${centre}, ${outcome}: ${text}`);

console.log("Each help centre, with weights fitted on the others:");
console.table({
  ...Object.fromEntries(
    centres.map((centre) => [centre, countsOf(results.filter((one) => one.centre === centre))]),
  ),
  "follow-ups": countsOf(results.filter(({ context }) => context.isFollowUp)),
  problems: countsOf(results.filter(({ context }) => context.isProblem)),
  all: countsOf(results),
});
save(file, fitWithout());
console.log(`Saved the weights fitted on all ${examples.length} questions.`);
