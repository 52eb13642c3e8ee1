import type { Upload } from "../../../page-types.ts";
import { keep, readKept, useKept } from "../../kept.ts";
import { useMe } from "../me.ts";

// A ticket's reply and its note are two drafts, so that a note's words can never be sent by a change of tab.

export type Mode = "reply" | "note";

/** A ticket's number, or the key of one of the bot's drafts. */
type Subject = number | string;

export interface Draft {
  text: string;
  files: Upload[];
  /** The recipient's id, or `all`. */
  to?: string | undefined;
  /** Of the ticket, when the writing began. */
  version?: string | undefined;
}

const NO_DRAFT: Draft = { text: "", files: [] };

export function isWritten({ text, files }: Draft): boolean {
  return text.trim() !== "" || files.length > 0;
}

export interface Drafts {
  of(on: Subject, mode: Mode): Draft;
  hasAny(on: Subject): boolean;
  change(on: Subject, mode: Mode, change: Partial<Draft>): void;
  count: number;
  clear(): void;
}

/** What the person who is signed in has written and not sent, in this browser. */
export function useDrafts(): Drafts {
  const name = `drafts of ${useMe().id}`;
  const [drawn = {}] = useKept<Record<string, Draft>>(name);
  // Read afresh, since an upload or another tab may have changed them since this was drawn.
  const stored = (): Record<string, Draft> => readKept(name) ?? {};
  return {
    of: (on, mode) => stored()[`${mode} ${on}`] ?? NO_DRAFT,
    hasAny: (on) => [`reply ${on}`, `note ${on}`].some((key) => isWritten(drawn[key] ?? NO_DRAFT)),
    change(on, mode, change) {
      const key = `${mode} ${on}`;
      const { [key]: before = NO_DRAFT, ...others } = stored();
      const draft = { ...before, ...change };
      // A recipient may be chosen before the first word.
      const isKept = draft.text || draft.files.length > 0 || draft.to;
      keep(name, isKept ? { ...others, [key]: draft } : others);
    },
    count: Object.values(drawn).filter(isWritten).length,
    clear: () => keep(name, undefined),
  };
}
