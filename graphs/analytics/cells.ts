import type { Cell } from "../../src/domain/analytics.ts";

export function cellText(cell: Cell | undefined): string {
  if (typeof cell === "number")
    return String(Math.abs(cell) < 1 ? Number(cell.toPrecision(3)) : Number(cell.toFixed(2)));
  return String(cell ?? "").replace(/^(\d{4}-\d\d-\d\d) 00:00:00(?:[+-][\d:]+)?$/, "$1");
}
