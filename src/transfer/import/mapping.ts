import { SetupError } from "../../domain/errors.ts";
import type { RecordKind } from "../own-columns.ts";
import { ALIASES, bare, type Field } from "./aliases.ts";
import { CUSTOMER_STATUS, PRIORITY, TICKET_STATUS, type Vocabulary } from "./vocabulary.ts";

/** What `--map` says. */
export interface Mapping {
  /** An empty column leaves the field out. */
  columns: { field: Field; column: string }[];
  /** The built-in words, with the operator's own. */
  words: Record<"status" | "priority", Vocabulary>;
}

/** An entry is `FIELD=COLUMN`, or for a status or a priority `FIELD:THEIR WORD=OUR WORD`. */
export function readMapping(kind: RecordKind, entries: string[]): Mapping {
  const fields = Object.keys(ALIASES[kind]) as Field[];
  const fieldNamed = (name: string): Field | undefined => fields.find((field) => bare(field) === bare(name));
  const columns: Mapping["columns"] = [];
  const words = {
    status: new Map<string, string>(kind === "tickets" ? TICKET_STATUS : CUSTOMER_STATUS),
    priority: new Map<string, string>(PRIORITY),
  };
  for (const entry of entries.flatMap((list) => list.split(/(?<==.*),(?=[^,]*=)/))) {
    const [, left = "", right = ""] = /^(.*?)=(.*)$/.exec(entry.trim()) ?? [];
    const [, wordField, theirs = ""] = /^(status|priority):(.+)$/.exec(left) ?? [];
    if (wordField === "status" || wordField === "priority") {
      const ours = words[wordField].get(bare(right));
      const choices = [...new Set(words[wordField].values())].join(", ");
      if (!ours) throw new SetupError(`--map "${entry}" must end in one of: ${choices}.`);
      words[wordField].set(bare(theirs), ours);
      continue;
    }
    // People write it either way round.
    const field = fieldNamed(left) ?? fieldNamed(right);
    if (!field)
      throw new SetupError(
        `--map "${entry}" must be FIELD=COLUMN. The fields of ${kind} are: ${fields.join(", ")}.`,
      );
    columns.push({ field, column: fieldNamed(left) ? right : left });
  }
  return { columns, words };
}
