import { parseProcedure } from "../../src/procedures/loading/parse.ts";

/** Four lines, so the first step stands on line 5. */
export const HEAD = "title: Do it\ndescription: They want it done.\nexamples: [Please do it]\nsteps:\n";

export const fileOf = (steps, more = "") => `${HEAD}${steps.join("\n")}\n${more}`;

export const procedureOf = (steps, more = "") =>
  parseProcedure("do-it.yaml", fileOf(steps, more), { plugins: ["shop"] });
