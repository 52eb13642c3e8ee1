import { X } from "lucide-preact";
import type { VNode } from "preact";
import type { Controls, Spot } from "./controls.tsx";

/** What the server said of the last action that was started at this spot. */
export function Result({ controls, spot }: { controls: Controls; spot: Spot }): VNode | null {
  const result = controls.resultAt(spot);
  if (!result) return null;
  const isDone = result.status === "done";
  return (
    <div class={`notice result ${isDone ? "good" : "alarm"}`} role={isDone ? "status" : "alert"}>
      <span class="grows">{result.text}</span>
      {!isDone && (
        <button type="button" class="link" aria-label="Dismiss" onClick={controls.dismissResult}>
          <X />
        </button>
      )}
    </div>
  );
}
