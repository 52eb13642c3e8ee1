import { isSameValue, type Value, type ValueSpec, type Values } from "../../../../src/domain/procedures.ts";
import { ownWords } from "../../../../src/domain/quotes.ts";
import { head } from "../../../../src/domain/text.ts";
import { isListed } from "../../../../src/models/procedure-words.ts";
import { byLiteral, CLAIM, type Claimed, countsIn, withPrefix } from "./claims.ts";
import { isFreeText } from "./free-text.ts";
import { lengthsIn } from "./lengths.ts";
import { literalsIn, ofType, overlaps } from "./literals.ts";
import { byLabel, optionsOf, plainWords } from "./options.ts";
import { byAge, byPlace } from "./picks.ts";
import type { Literal, Mention, Wanted } from "./types.ts";

const READ_LENGTH = 2000;

/** The part of a message that is read. */
export function readablePart(text: string): string {
  return head(ownWords(text), READ_LENGTH);
}

interface Scanned {
  text: string;
  literals: Literal[];
  claimed: Claimed[];
  asked: string | null;
  now: Date;
}

function isMeant({ isRejected }: Mention): boolean {
  return !isRejected;
}

/** Words that are `taken` give another value, and so name no option. */
function mentionsOf(
  wanted: Wanted,
  { text, literals, claimed, asked, now }: Scanned,
  taken: Mention[],
): Mention[] {
  const { spec, current } = wanted;
  // Only someone who has seen the list can point into it.
  const isShown = spec.name === asked || (current !== null && asked === null);
  const labelled = byLabel(text, literals, wanted, { isShown, taken, now });
  const named = optionsOf(wanted).filter(({ value }) =>
    labelled.some((one) => isMeant(one) && one.value === value),
  );
  const own = claimed.filter(({ name }) => name === spec.name);
  const plain = own.filter(({ claim }) => claim >= CLAIM.labelled);
  // The 49 in "the 49 one" is a word of a label, and no id.
  const bare = own.filter(
    (one) => one.claim < CLAIM.labelled && !labelled.some((other) => overlaps(one, other)),
  );
  const pointed = isShown
    ? [...byPlace(text, literals, wanted, named), ...byAge(text, wanted, named, now)]
    : [];

  // The plainest way in which a new value is given counts.
  const mentions: Mention[] = [];
  for (const way of [plain, bare, pointed]) {
    mentions.push(...way);
    if (way.some((one) => isMeant(one) && !isSameValue(one.value, current))) break;
  }
  return mentions.some(isMeant) ? mentions : [...mentions, ...labelled];
}

/** In "spin, to Tuesday" the day is another value. If nothing else answers, it is the answer. */
function answersTo(question: Wanted, scanned: Scanned): Mention[] {
  const others = scanned.claimed.filter((one) => isMeant(one) && one.name !== question.spec.name);
  const beside = mentionsOf(question, scanned, others);
  return beside.some(isMeant) ? beside : mentionsOf(question, scanned, []);
}

/**
 * Wherever a text, as `readablePart` gives it, names one of these values. Free text is not among them.
 * One stretch of words gives one value, and the open question has the first right to it.
 */
export function mentionsIn(
  text: string,
  wanted: Wanted[],
  asked: string | null,
  now = new Date(),
): Mention[] {
  const counts = countsIn(text, wanted);
  const lengths = lengthsIn(text, wanted, asked).filter(
    (one) => !counts.some((count) => overlaps(one, count)),
  );
  const literals = literalsIn(text, now, [...counts, ...lengths]).map((one) => withPrefix(text, one, wanted));
  const scanned = { text, literals, claimed: byLiteral(text, literals, wanted, asked, now), asked, now };
  const question = wanted.find(({ spec }) => spec.name === asked);
  const answers = question ? answersTo(question, scanned) : [];
  const claimed = scanned.claimed.filter((one) => !answers.some((answer) => overlaps(one, answer)));
  // In "Tuesday, a morning if you can" no "Morning yoga" is chosen anew.
  const onlyAnswers = answers.some(isMeant) && !plainWords(text).some((word) => isListed(word, "correcting"));
  const others = wanted.flatMap((one) => {
    if (one === question) return [];
    if (onlyAnswers && one.current !== null)
      return claimed.filter(({ name, claim }) => name === one.spec.name && claim >= CLAIM.labelled);
    const taken = [...answers, ...claimed.filter((other) => isMeant(other) && other.name !== one.spec.name)];
    return mentionsOf(one, { ...scanned, claimed }, taken);
  });
  return [...answers, ...others];
}

/** The one value that is meant for each name. Beside a new one, the value so far is only being corrected. */
export function valuesAmong(mentions: Mention[], wanted: Wanted[]): Values {
  const values: Values = {};
  for (const { spec, current } of wanted) {
    const meant = new Set(
      mentions.filter(({ name, isRejected }) => name === spec.name && !isRejected).map(({ value }) => value),
    );
    if (meant.size > 1 && current !== null) meant.delete(current);
    const [value] = meant;
    if (value !== undefined && meant.size === 1) values[spec.name] = value;
  }
  return values;
}

/** The values that a message gives. `asked` names the one that its writer was just asked for. */
export function readValues(
  message: string,
  wanted: Wanted[],
  asked: string | null,
  now = new Date(),
): Values {
  const text = readablePart(message);
  const question = wanted.find(({ spec }) => spec.name === asked);
  if (question && isFreeText(question)) return text ? { [question.spec.name]: text } : {};
  return valuesAmong(mentionsIn(text, wanted, asked, now), wanted);
}

/** What a model gives for a value, in its usual form. Null if it is not of the type, or not among the choices. */
export function checkedValue(spec: ValueSpec, given: unknown): Value | null {
  if (typeof given !== "string" && typeof given !== "number") return null;
  // As a number, 1.125 leaves no doubt.
  const isPlainNumber =
    spec.type === "number" && typeof given === "number" && given >= 0 && given <= Number.MAX_SAFE_INTEGER;
  const written = String(given).trim();
  const value = isPlainNumber ? given : ofType(spec.type, written);
  if (!spec.choices) return value;
  const choice =
    spec.choices.find((one) => isSameValue(one.value, value ?? written)) ??
    spec.choices.find(({ label }) => isSameValue(label, written));
  return choice?.value ?? null;
}
