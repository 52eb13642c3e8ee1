import { parseJson } from "../../../src/domain/text.ts";
import type { ToolResult } from "../../../src/domain/tools.ts";
import { withoutMarkup } from "./text.ts";

export interface RecordIds {
  tickets: number[];
  customers: number[];
}

/** What a model's answer may rest on. The ids are those that tools have shown in this conversation. */
export interface Evidence extends RecordIds {
  /** This turn's, help passages among them. */
  results: ToolResult[];
  /** What the bot, staff and the operator's instructions have said here. */
  said: string;
  /** What the asker wrote here. Their figures and links may be repeated, but their words bear out no claim. */
  asked: string;
  /** What `figuresToKeep` kept of earlier turns' results. */
  figures?: string[];
  /** Staff ask for drafts, in which "we have refunded you" is not the bot's own claim. */
  forStaff: boolean;
  /** A change waits for a yes, or a plug-in could make one. Only then may the answer say what will be done on that yes. */
  mayPropose?: boolean;
}

/** One value in a tool's result. */
export interface Field {
  key: string;
  /** The keys that lead to it, its own among them. */
  path: string;
  value: string | number;
  record: object;
}

export function fieldsIn(results: ToolResult[]): Field[] {
  const fields: Field[] = [];
  const visit = (record: object, above: string, listKey: string): void => {
    for (const [name, given] of Object.entries(record)) {
      const key = Array.isArray(record) ? listKey : name;
      const path = `${above}/${key}`;
      // Many plug-ins give their JSON as text.
      const value =
        key === "data" && typeof given === "string" && /^[[{]/.test(given)
          ? (parseJson(given) ?? given)
          : given;
      if (typeof value === "number") fields.push({ key, path, value, record });
      else if (typeof value === "string") fields.push({ key, path, value: withoutMarkup(value), record });
      else if (value instanceof Date) fields.push({ key, path, value: value.toISOString(), record });
      else if (typeof value === "object" && value !== null) visit(value, path, key);
    }
  };
  visit(results, "", "");
  return fields;
}

/** The ids of every customer and ticket in these results. */
export function idsIn(results: ToolResult[]): RecordIds {
  const ids: RecordIds = { tickets: [], customers: [] };
  for (const { key, value, record } of fieldsIn(results)) {
    if (typeof value !== "number") continue;
    if (key === "id") ids["name" in record ? "customers" : "tickets"].push(value);
    if (key === "customer_id") ids.customers.push(value);
  }
  return ids;
}
