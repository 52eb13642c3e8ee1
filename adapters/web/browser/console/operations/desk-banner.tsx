import { CircleCheck, CirclePause, TriangleAlert } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useCommand } from "../api.ts";
import { useMe } from "../me.ts";
import { useDeskState } from "./desk-state.ts";
import "./desk-banner.css";

/** The line stays after Resume, so that a second click does not land on the page that would move up under it. */
const RESUMED_MS = 4000;

/** One line on top of every page, while the bot is paused or a part of the service fails. */
export function DeskBanner(): VNode | null {
  const { value, reload } = useDeskState();
  const resume = useCommand("desk/pause", reload);
  const isLead = useMe().role === "lead";
  const [hasResumed, setResumed] = useState(false);
  useEffect(() => {
    if (!hasResumed) return;
    const timer = setTimeout(() => setResumed(false), RESUMED_MS);
    return () => clearTimeout(timer);
  }, [hasResumed]);

  const failing = value?.parts.filter(({ state }) => state === "failing") ?? [];
  const [first] = failing;
  const health = first && <a href="#health">See Health</a>;
  if (value?.pause)
    return (
      <section class={`notice desk-banner ${first ? "alarm" : "caution"}`} aria-label="The desk's state">
        <CirclePause />
        <p class="grows" role="status">
          <b>The bot is paused.</b>{" "}
          {resume.problem ?? (first ? "The service also has a fault." : "Customers' requests go to triage.")}{" "}
          {health}
        </p>
        {isLead && (
          <button
            type="button"
            onClick={() => resume.run({ paused: false }).then((isDone) => isDone && setResumed(true))}
          >
            Resume
          </button>
        )}
      </section>
    );
  if (!first && !hasResumed) return null;
  return (
    <section class={`notice desk-banner ${first ? "alarm" : "good"}`} aria-label="The desk's state">
      {first ? <TriangleAlert /> : <CircleCheck />}
      <p class="grows" role="status">
        {failing.length > 1
          ? `${failing.length} parts of the service are not working.`
          : (first?.text ?? "The bot is answering again.")}{" "}
        {health}
      </p>
    </section>
  );
}
