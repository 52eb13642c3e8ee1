import type { Figures } from "../../../../operations-types.ts";
import { dayFormat } from "../period.tsx";

export function figureInWords(figure: number | null | undefined): string {
  return figure?.toLocaleString() ?? "–";
}

/** For an axis, days are short of their year. */
export function labelsOf({ labels, step }: Figures["across"], { isShort = false } = {}): string[] {
  if (!step) return labels;
  const day = step === "month" ? undefined : "numeric";
  const format = dayFormat({ day, month: "short", year: isShort && day ? undefined : "numeric" });
  return labels.map((label) => format.format(new Date(label)));
}
