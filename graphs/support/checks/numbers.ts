// Finds the figures in a text by their shape, however its language writes them.

export interface Figure {
  /** A `count` is a small whole number with no unit that matters. */
  kind: "money" | "percent" | "period" | "number" | "count";
  value: number;
  /** Of a period: the days in one of its units. */
  unitDays: number;
  quote: string;
}

const LANGUAGES = "en de fr es it pt nl ru pl ja zh ko tr ar hi sv".split(" ");
const CURRENCIES = "USD EUR GBP JPY CNY RUB PLN INR BRL MXN CHF SEK".split(" ");
const DAYS_IN = { hour: 1 / 24, day: 1, week: 7, month: 30, year: 360 };
const TIMES: Record<string, number> = { k: 1e3, K: 1e3, 千: 1e3, 万: 1e4, M: 1e6, million: 1e6 };

/** What each language writes beside a number for this unit, in its singular and plurals. */
function namesOf(options: Intl.NumberFormatOptions): string[] {
  const parts = LANGUAGES.flatMap((language) => {
    const format = new Intl.NumberFormat(language, { ...options, maximumFractionDigits: 0 });
    return [1, 2, 5].flatMap((count) => format.formatToParts(count));
  });
  return parts
    .filter(({ type }) => type === "unit" || type === "currency")
    .map(({ value }) => value.toLowerCase());
}

function unitsByName(): Map<string, "money" | "percent" | number> {
  const units = new Map<string, "money" | "percent" | number>();
  const add = (names: string[], unit: "money" | "percent" | number): void => {
    for (const name of names) units.set(name, unit);
  };
  for (const currency of CURRENCIES) {
    const names = namesOf({ style: "currency", currency, currencyDisplay: "name" });
    // "US dollars" and "dólares estadounidenses" are mostly written without the country.
    add(
      names.flatMap((name) => name.split(/[ -]/)).filter((word) => word.length > 3 || /\p{Lo}/u.test(word)),
      "money",
    );
  }
  for (const country of [
    "british",
    "japanese",
    "chinese",
    "russian",
    "polish",
    "indian",
    "brazilian",
    "mexican",
    "swiss",
    "swedish",
    "real",
    "unis",
  ])
    units.delete(country);
  add("yen zł kr fr руб 円 元 块 bucks quid cents".split(" "), "money");
  add([...namesOf({ style: "unit", unit: "percent", unitDisplay: "long" }), "%", "٪"], "percent");
  for (const [unit, days] of Object.entries(DAYS_IN))
    add(namesOf({ style: "unit", unit, unitDisplay: "long" }), days);
  add("tagen werktage werktagen arbeitstage arbeitstagen werkdagen".split(" "), DAYS_IN.day);
  add(["monaten"], DAYS_IN.month);
  // These two also end a date.
  for (const name of ["年", "日"]) units.delete(name);
  add(["日間", "日以内", "営業日", "个工作日"], DAYS_IN.day);
  return units;
}

let units: ReturnType<typeof unitsByName> | undefined;

const ISO_CURRENCY = `(?:${Intl.supportedValuesOf("currency")
  .filter((code) => !["ALL", "TRY", "TOP", "PHP"].includes(code))
  .join("|")})`;
const SIGN = String.raw`\p{Sc}|(?<![A-Za-z])${ISO_CURRENCY}(?![A-Za-z])`;
const GROUPED = String.raw`[1-9]\d{0,2}(?:,\d\d){0,3}(?<mark>[ ,.'’])\d{3}(?:\k<mark>\d{3}){0,4}(?!\d)`;
const FIGURE = new RegExp(
  String.raw`(?<before>(?:${SIGN}) ?-?)?(?<whole>${GROUPED}|\d+)(?:[.,](?<fraction>\d+))?(?<times>[千万]|(?:[kKM]| million)\b)?` +
    String.raw`(?<after>(?:,-)? ?(?:${SIGN})(?!\d))?(?=(?<next>[ -]?(?:business |working |calendar |US )?(?:[%٪]|\p{L}{1,20}))?)`,
  "gu",
);
const DATE_OR_TIME =
  /\b\d{4}-\d\d-\d\d(?:T[\d:.]+Z?)?|\b\d\d?([./])\d\d?\1(?:\d\d){1,2}\b|\b\d\d?:\d\d(?::\d\d)?\b/g;
const TOKEN = /(?:(?<![&\w])#)?[A-Za-z\d]+(?:[-_][A-Za-z\d]+)*/g;
const NUMBER_WITH_UNIT = new RegExp(
  String.raw`^(?:\d+-)?\d+-?(?:[a-z-]+|[A-Z]{1,2}[a-z]*|${ISO_CURRENCY})$|^${ISO_CURRENCY}\d+$`,
);

function unitAfter(next: string): "money" | "percent" | number | undefined {
  units ??= unitsByName();
  const word = next.toLowerCase().split(/[ -]/).at(-1) ?? "";
  if (!/^\p{Lo}/u.test(word)) return units.get(word);
  // Where no space ends a word, the unit is how it starts.
  return [word, ...[4, 3, 2, 1].map((length) => word.slice(0, length))]
    .map((name) => units?.get(name))
    .find(Boolean);
}

export function figuresIn(text: string): Figure[] {
  return Array.from(text.replace(DATE_OR_TIME, ";").matchAll(FIGURE), ({ 0: written, groups = {} }) => {
    const { before, whole = "", fraction, times = "", after, next = "" } = groups;
    const value = Number(`${whole.replace(/\D/g, "")}.${fraction ?? 0}`) * (TIMES[times.trim()] ?? 1);
    const unit = before || after ? "money" : unitAfter(next);
    const quote = before || after || !unit ? written : written + next;
    if (typeof unit === "number") return { kind: "period", value, unitDays: unit, quote };
    const isCount = times ? value < 10_000 : fraction === undefined && value < (next ? 1000 : 100);
    return { kind: unit ?? (isCount ? "count" : "number"), value, unitDays: 0, quote };
  });
}

/** "RF88213", "SAVE20" and "#99", but not "2FA", "IPv6", "500GB" or "30-day". */
function isCode(token: string): boolean {
  if (token.startsWith("#")) return /\d/.test(token);
  const digits = token.replace(/\D/g, "").length;
  if (digits === 0 || !/[a-z]/i.test(token) || NUMBER_WITH_UNIT.test(token)) return false;
  return (
    digits >= 3 ||
    (token.length >= 5 && token === token.toUpperCase() && !/^[A-Z]+-\d$/.test(token)) ||
    /\d[a-z]+\d/i.test(token)
  );
}

/** The codes in a text, and the text without them. */
export function splitCodes(text: string): { codes: string[]; rest: string } {
  const codes: string[] = [];
  const rest = text.replace(DATE_OR_TIME, ";").replace(TOKEN, (token) => {
    if (!isCode(token)) return token;
    codes.push(token);
    return ";";
  });
  return { codes, rest };
}
