import { resolve } from "node:path";
import type { Procedure } from "../../domain/procedures.ts";
import { type Fault, FileMistake } from "../../infra/config/yaml-file.ts";
import type { ProcedureFile } from "./files.ts";
import { parseProcedure } from "./parse.ts";

/** All of a policy's procedures. Throws one `FileMistake` with the mistakes of every file. */
export function loadProcedures(files: ProcedureFile[], plugins: string[]): Procedure[] {
  const procedures: Procedure[] = [];
  const faults: Fault[] = [];
  // A file may be listed by itself and by its folder.
  const distinct = new Map(files.map((file) => [resolve(file.name), file]));
  for (const { name, text } of distinct.values()) {
    try {
      procedures.push(parseProcedure(name, text, { plugins, others: procedures }));
    } catch (error) {
      if (!(error instanceof FileMistake)) throw error;
      faults.push(...error.faults);
    }
  }
  if (faults.length > 0) throw new FileMistake(faults);
  return procedures;
}
