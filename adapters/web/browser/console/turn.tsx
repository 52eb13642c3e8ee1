import type { VNode } from "preact";
import type { QueueItem } from "../../page-types.ts";
import type { Act } from "./actions.tsx";

const TURNS = {
  us: "Waiting on us",
  customer: "Waiting on the customer",
  third_party: "Waiting on someone else",
};
const SNOOZE_HOURS = { "an hour": 1, "4 hours": 4, "a day": 24, "3 days": 72, "a week": 168 };

export function Deadline({ what, at, isResting }: NonNullable<QueueItem["due"]>): VNode {
  if (isResting) return <span class="quiet">Its deadline rests until they answer</span>;
  const minutes = Math.round((Date.parse(at) - Date.now()) / 60_000);
  const [count, unit] =
    Math.abs(minutes) < 120 ? [minutes, "minute" as const] : [Math.round(minutes / 60), "hour" as const];
  const when = new Intl.RelativeTimeFormat("en").format(count, unit);
  return (
    <time class={minutes < 0 ? "tag high" : "quiet"} dateTime={at} title={new Date(at).toLocaleString()}>
      {minutes < 0 ? `${what}: overdue, due ${when}` : `${what} ${when}`}
    </time>
  );
}

/** Shows whose turn it is, and sets it. */
export function Turn({ item: { id, waitingOn, snoozedUntil }, act }: { item: QueueItem; act: Act }): VNode {
  const choose = (value: string): Promise<boolean> =>
    act(
      value in TURNS
        ? { id, action: "waiting", waitingOn: value }
        : { id, action: "snooze", minutes: Number(value) * 60 },
    );
  return (
    <select
      aria-label="Whose turn it is"
      value={waitingOn}
      onChange={(event) => choose(event.currentTarget.value)}
    >
      {Object.entries(TURNS).map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
      {snoozedUntil && (
        <option value="snoozed" disabled>
          Snoozed until{" "}
          {new Date(snoozedUntil).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}
        </option>
      )}
      {Object.entries(SNOOZE_HOURS).map(([label, hours]) => (
        <option key={label} value={hours}>
          Snooze for {label}
        </option>
      ))}
    </select>
  );
}
