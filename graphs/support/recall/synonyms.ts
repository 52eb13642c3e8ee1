import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { termOf } from "../../../src/domain/words.ts";
import { packagePath } from "../../../src/infra/package-path.ts";

const { synonyms, faults }: Record<"synonyms" | "faults", string[]> = parse(
  readFileSync(packagePath("src", "models", "examples", "help", "thesaurus.yaml"), "utf8"),
  { schema: "failsafe" },
);
const SENSES = [...synonyms, ...faults].map((line) => line.split(" ").map(termOf));

/** The terms that can mean the same, by the help search's thesaurus. */
export function synonymsOf(term: string): string[] {
  return SENSES.filter((terms) => terms.includes(term)).flat();
}
