import { ChevronLeft, ChevronRight } from "lucide-preact";
import type { VNode } from "preact";
import type { Paged } from "../../paged.ts";
import { go } from "./address.ts";

interface Props {
  /** What is listed, such as "tickets". */
  of: string;
  list: Paged<unknown>;
  hrefOf(page: number): string;
}

/** It draws nothing for a list that fits on one page. */
export function Pager({ of, list: { rows, total, page, pageSize }, hrefOf }: Props): VNode | null {
  if (total <= pageSize) return null;
  const first = (page - 1) * pageSize + 1;
  const last = first + rows.length - 1;
  // Not `disabled`, which would drop the focus at either end.
  const step = (label: string, to: number, isPossible: boolean, icon: VNode): VNode => (
    <button
      type="button"
      class="plain icon"
      aria-label={label}
      aria-disabled={!isPossible}
      onClick={() => isPossible && go(hrefOf(to))}
    >
      {icon}
    </button>
  );
  return (
    <nav class="line" aria-label={`Pages of ${of}`}>
      <span class="grows quiet small" role="status">
        {first.toLocaleString()}–{last.toLocaleString()} of {total.toLocaleString()}
      </span>
      {step("Previous page", page - 1, page > 1, <ChevronLeft />)}
      {step("Next page", page + 1, last < total, <ChevronRight />)}
    </nav>
  );
}
