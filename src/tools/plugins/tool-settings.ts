import type { Phrase } from "../../domain/procedures.ts";

// What the policy says of one of a plug-in's tools.

export const CUSTOMER_FIELDS = ["id", "external_id"] as const;

export type PinnedField = (typeof CUSTOMER_FIELDS)[number];

export interface WordSettings {
  /** True, or the question. */
  confirm?: boolean | string | undefined;
  receipt?: string | undefined;
  look_up?:
    | { tool: string; as: string; with?: Record<string, string | number | boolean> | undefined }
    | undefined;
}

export interface ToolSettings extends WordSettings {
  access: "guest" | "customer" | "staff" | "lead" | "nobody";
  read_only: boolean;
  approval?: boolean | undefined;
  only_in_procedures?: boolean | undefined;
  pin?: { argument: string; field: PinnedField } | undefined;
  /** In milliseconds. */
  cache?: number | undefined;
}

export const DEFAULT_TOOL_SETTINGS: ToolSettings = { access: "staff", read_only: false };

/** What a receipt calls the write's result. */
export const RESULT = "result";

/** Throws, with what to correct, if the text cannot be read. */
export type ReadPhrase = (written: string) => {
  phrase: Phrase;
  /** The names that it reads, each with the fields that it takes. */
  paths: [string, ...string[]][];
  /** The names whose whole value it prints. */
  shown: string[];
};
