// `npm run fit-help` refits answering/weights.ts. With `-- --misses` it also lists the questions that went wrong.
import { readFileSync, writeFileSync } from "node:fs";
import { packagePath } from "../../../src/infra/package-path.ts";
import type { Weights } from "../answering/weights.ts";
import { readExamples } from "./questions.ts";
import { OUTCOMES, outcomeOf, refit } from "./refit.ts";

function countsOf(results: { outcome: string }[]): Record<string, number> {
  return Object.fromEntries(
    OUTCOMES.map((name) => [name, results.filter(({ outcome }) => outcome === name).length]),
  );
}

/** Changes only the numbers, so that the comments stay. */
function save({ page, passage }: Weights): void {
  const file = packagePath("mcp-servers", "knowledge", "answering", "weights.ts");
  const values: Record<string, Record<string, number>> = { PAGE: page, PASSAGE: passage };
  const source = readFileSync(file, "utf8").replace(/^const (\w+)_WEIGHTS = \{$.*?^\};$/gms, (block, kind) =>
    block.replace(/^ {2}(\w+): -?[\d.]+/gm, (_, name) => `  ${name}: ${values[kind]?.[name]}`),
  );
  writeFileSync(file, source);
}

const examples = await readExamples();
const centres = [...new Set(examples.map(({ centre }) => centre))];
const results = centres.flatMap((centre) => {
  const weights = refit(examples.filter((one) => one.centre !== centre));
  return examples
    .filter((one) => one.centre === centre)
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
save(refit(examples));
console.log(`Saved the weights fitted on all ${examples.length} questions.`);
