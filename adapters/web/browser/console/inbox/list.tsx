import { RefreshCw } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useRedraw } from "../../redraw.ts";
import { isTouch } from "../../ui/touch.ts";
import { go } from "../address.ts";
import { useShortcuts } from "../shortcuts.ts";
import { type Shown, steadyRows } from "./steady-rows.ts";

interface ListProps<Row> {
  rows: Row[];
  keyOf(row: Row): string;
  openKey: string | undefined;
  hrefOf(key: string): string;
  draw(row: Row): VNode;
  /** What stands beside a row's link, such as its checkbox. */
  beside?(row: Row): VNode;
  empty: VNode;
}

/** Rows that follow the server without moving under the pointer. Give it a new `key` for a new query. */
export function List<Row>({ rows, keyOf, openKey, hrefOf, draw, beside, empty }: ListProps<Row>): VNode {
  const [isPointedAt, setPointedAt] = useState(false);
  const redraw = useRedraw();
  const shown = useRef<Shown<Row>[]>([]);
  const list = useRef<HTMLDivElement>(null);
  const latest = rows.map((row) => ({ key: keyOf(row), row, hasLeft: false }));
  // A finger gives no warning of where it will land, so a list that is in sight is always held for it.
  const isHeld = isPointedAt || (isTouch() && openKey === undefined);
  const settled = steadyRows(shown.current, latest, { isHeld: false, openKey });
  shown.current = steadyRows(shown.current, latest, { isHeld, openKey });
  const isOutOfOrder = shown.current.some(({ key }, place) => key !== settled[place]?.key);

  function settle(): void {
    shown.current = settled;
    redraw();
  }
  function step(by: number): void {
    const place = shown.current.findIndex(({ key }) => key === openKey);
    const onward =
      by > 0 ? shown.current.slice(place + 1) : shown.current.slice(0, Math.max(place, 0)).reverse();
    const next = onward.find(({ hasLeft }) => !hasLeft);
    if (next) go(hrefOf(next.key));
  }
  useShortcuts({ next: () => step(1), previous: () => step(-1) });
  useEffect(() => {
    if (!isPointedAt) list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, [openKey]);

  return (
    <div
      class="list"
      ref={list}
      onPointerEnter={() => setPointedAt(true)}
      onPointerLeave={() => setPointedAt(false)}
    >
      {shown.current.length === 0 ? (
        empty
      ) : (
        <ul>
          {shown.current.map(({ key, row, hasLeft }) => (
            <li key={key} class={hasLeft ? "has-left" : undefined}>
              {beside?.(row)}
              <a href={hrefOf(key)} aria-current={key === openKey ? "true" : undefined}>
                {draw(row)}
                {hasLeft && <span class="badge left-mark">No longer in this view</span>}
              </a>
            </li>
          ))}
        </ul>
      )}
      {isOutOfOrder && (
        <button
          type="button"
          class="plain icon settle"
          aria-label="Update the list"
          title="Update the list"
          onClick={settle}
        >
          <RefreshCw />
        </button>
      )}
    </div>
  );
}
