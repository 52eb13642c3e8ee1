import { DateTime, Duration } from "luxon";

export const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"] as const;

/** When the desk is open. A span is in minutes after midnight, and with no week it is always open. */
export interface Hours {
  zone: string;
  week?: Partial<Record<(typeof WEEKDAYS)[number], { from: number; to: number }[]>> | undefined;
  holidays: string[];
}

const ALL_DAY = [{ from: 0, to: 24 * 60 }];

/** Wall-clock time, so that a span keeps its hours on the day that the clocks change. */
function atMinute(day: DateTime, minutes: number): number {
  const hour = Math.floor(minutes / 60);
  return (
    hour === 24 ? day.plus({ days: 1 }).startOf("day") : day.set({ hour, minute: minutes % 60 })
  ).toMillis();
}

/** The open stretches from `from` on, without end. The policy has at least one a week. */
function* openSpans(
  { zone, week, holidays }: Hours,
  from: Date,
): Generator<{ start: number; end: number }, never> {
  for (
    let day = DateTime.fromJSDate(from, { zone }).startOf("day");
    ;
    day = day.plus({ days: 1 }).startOf("day")
  ) {
    if (holidays.includes(day.toISODate() ?? "")) continue;
    for (const span of week ? (week[WEEKDAYS[day.weekday - 1] ?? "mon"] ?? []) : ALL_DAY) {
      const [start, end] = [Math.max(atMinute(day, span.from), from.getTime()), atMinute(day, span.to)];
      if (start < end) yield { start, end };
    }
  }
}

/** `from` itself, when the desk is open then. */
export function nextOpening(hours: Hours, from: Date): Date {
  return new Date(openSpans(hours, from).next().value.start);
}

export function addBusinessTime(hours: Hours, from: Date, ms: number): Date {
  const spans = openSpans(hours, from);
  for (let left = ms; ; ) {
    const { start, end } = spans.next().value;
    if (left <= end - start) return new Date(start + left);
    left -= end - start;
  }
}

export function businessTimeBetween(hours: Hours, from: Date, to: Date): number {
  let total = 0;
  for (const { start, end } of openSpans(hours, from)) {
    if (start >= to.getTime()) break;
    total += Math.min(end, to.getTime()) - start;
  }
  return total;
}

/** The next time after `from` that the desk's clock shows `time`. */
export function nextTimeOfDay({ zone }: Hours, time: string, from: Date): Date {
  const [hour = 0, minute = 0] = time.split(":").map(Number);
  const now = DateTime.fromJSDate(from, { zone });
  const today = now.set({ hour, minute, second: 0, millisecond: 0 });
  return (
    today > now ? today : now.plus({ days: 1 }).set({ hour, minute, second: 0, millisecond: 0 })
  ).toJSDate();
}

export function formatTime({ zone }: Hours, time: Date, locale?: string): string {
  const local = DateTime.fromJSDate(time, { zone }).setLocale(locale ?? "en-GB");
  const isFarOff = local.diffNow("months").months > 6;
  if (locale) {
    const format = {
      ...DateTime.DATETIME_MED_WITH_WEEKDAY,
      year: isFarOff ? ("numeric" as const) : undefined,
    };
    return `${local.toLocaleString(format)} (${zone})`;
  }
  return `${local.toFormat(isFarOff ? "ccc d LLL yyyy, HH:mm" : "ccc d LLL, HH:mm")} (${zone})`;
}

/** The week's hours, and whether the desk is open now. */
export function describeHours(hours: Hours): string {
  const now = new Date();
  const opening = nextOpening(hours, now);
  const clock = (minutes: number): string => Duration.fromObject({ minutes }).toFormat("hh:mm");
  const spans = WEEKDAYS.flatMap((day) =>
    (hours.week?.[day] ?? []).map(({ from, to }) => `${day} ${clock(from)}-${clock(to)}`),
  );
  const week = spans.length > 0 ? `The support team's hours are ${spans.join(", ")} (${hours.zone}).` : "";
  return `${week} ${opening > now ? `The team is away until ${formatTime(hours, opening)}.` : ""}`.trim();
}

export function isOpen(hours: Hours, at: Date): boolean {
  return nextOpening(hours, at) <= at;
}
