import type { VNode } from "preact";
import { Problem } from "../ui/blocks.tsx";
import type { Live } from "./api.ts";

/** Says that something is loading, or why it could not be loaded. */
export function LoadState({ value, problem, reload }: Live<unknown>): VNode | null {
  if (problem)
    return (
      <div class="row">
        <Problem text={problem} />
        <button type="button" onClick={reload}>
          Try again
        </button>
      </div>
    );
  return value === undefined ? <p class="quiet">Loading…</p> : null;
}
