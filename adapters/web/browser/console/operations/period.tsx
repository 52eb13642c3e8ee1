import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { PERIODS, type Period, USUAL_PERIOD } from "../../../operations-types.ts";
import { go, hrefOf, type PageAddress, type Query } from "../address.ts";

const TWO_DATES = "dates";

/** A day of the desk's is the same day for every reader, so it is not moved to their zone. */
export function dayFormat(options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat {
  return new Intl.DateTimeFormat([], { ...options, timeZone: "UTC" });
}

export function zoneInWords(zone: string): string {
  return zone.replaceAll("_", " ");
}

export function periodInWords({ from, to, zone }: Period): string {
  const days = dayFormat({ dateStyle: "medium" }).formatRange(new Date(from), new Date(to));
  return `${days}, in the desk's time zone (${zoneInWords(zone)})`;
}

export function periodQuery({ query: { period, from, to } }: PageAddress): Query {
  return { period, from, to };
}

export function choose({ page, query }: PageAddress, changes: Query): void {
  go(hrefOf(page, { ...query, page: null, ...changes }));
}

interface SelectProps {
  label: string;
  value: string;
  options: Record<string, string>;
  onChoose(value: string): void;
}

/** An address can hold a value that is none of the options. */
export function Select({ label, value, options, onChoose }: SelectProps): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <select value={value} onChange={(event) => onChoose(event.currentTarget.value)}>
        {!Object.hasOwn(options, value) && (
          <option value={value} disabled>
            Choose…
          </option>
        )}
        {Object.entries(options).map(([one, words]) => (
          <option key={one} value={one}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
}

function DayField({
  label,
  day,
  onChoose,
}: {
  label: string;
  day: string;
  onChoose(day: string): void;
}): VNode {
  const [typed, setTyped] = useState(day);
  useEffect(() => setTyped(day), [day]);
  function change(value: string): void {
    setTyped(value);
    // While a year is being typed, it passes through 0002, 0020 and 0202.
    if (/^[1-9]/.test(value)) onChoose(value);
  }
  return (
    <label class="field">
      <span>{label}</span>
      <input type="date" value={typed} onInput={(event) => change(event.currentTarget.value)} />
    </label>
  );
}

/** `shown` is the period that the server made of the address, from which two dates start. */
export function PeriodPicker({ address, shown }: { address: PageAddress; shown: Period | undefined }): VNode {
  const { period = USUAL_PERIOD, from = "", to = "" } = address.query;
  const hasDates = Boolean(from || to);
  function pick(name: string): void {
    const today = new Date().toISOString().slice(0, 10);
    if (name === TWO_DATES)
      choose(address, { period: null, from: shown?.from ?? today, to: shown?.to ?? today });
    else choose(address, { period: name, from: null, to: null });
  }
  return (
    <>
      <Select
        label="Period"
        value={hasDates ? TWO_DATES : period}
        options={{ ...PERIODS, [TWO_DATES]: "Two dates" }}
        onChoose={pick}
      />
      {hasDates && (
        <DayField label="First day" day={from} onChoose={(day) => choose(address, { from: day })} />
      )}
      {hasDates && <DayField label="Last day" day={to} onChoose={(day) => choose(address, { to: day })} />}
    </>
  );
}
