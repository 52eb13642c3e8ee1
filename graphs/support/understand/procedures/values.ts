import type { Value, ValueSpec, Values } from "../../../../src/domain/procedures.ts";
import { ownWords } from "../../../../src/domain/quotes.ts";
import { head } from "../../../../src/domain/text.ts";
import { byShape, CLAIM } from "./claims.ts";
import { byLabel, byPlace, isSame, type Mention, optionsOf } from "./options.ts";
import { ofType, overlaps, shapesIn } from "./shapes.ts";
import type { Wanted } from "./types.ts";

const READ_LENGTH = 2000;

/** The part of a message that is read. */
export function readablePart(text: string): string {
  return head(ownWords(text), READ_LENGTH);
}

/** Wherever a text, as `readablePart` gives it, names one of these values. Free text is not among them. */
export function mentionsIn(
  text: string,
  wanted: Wanted[],
  asked: string | null,
  now = new Date(),
): Mention[] {
  const shapes = shapesIn(text, now);
  const shaped = byShape(text, shapes, wanted, asked);
  return wanted.flatMap((one) => {
    const { name } = one.spec;
    // Only someone who has seen the list can point into it.
    const isShown = name === asked || (one.current !== null && asked === null);
    const labelled = byLabel(text, shapes, one, { isShown, now });
    const own = shaped.filter((mention) => mention.name === name);
    const plain = own.filter(({ claim }) => claim >= CLAIM.labelled);
    // The 49 in "the 49 one" is a word of a label, and no id.
    const bare = own.filter(
      (each) => each.claim < CLAIM.labelled && !labelled.some((other) => overlaps(each, other)),
    );
    // The plainest way in which one is chosen counts.
    const mentions: Mention[] = [];
    for (const some of [plain, bare, isShown ? byPlace(text, shapes, one) : [], labelled]) {
      if (some === labelled && mentions.some(({ isRejected }) => !isRejected)) break;
      mentions.push(...some);
      if (some.some(({ isRejected, value }) => !isRejected && !isSame(value, one.current))) break;
    }
    return mentions;
  });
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

export function isFreeText(wanted: Wanted): boolean {
  return wanted.spec.type === "text" && optionsOf(wanted).length === 0;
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
  const written = String(given).trim();
  const value = ofType(spec.type, written);
  if (!spec.choices) return value;
  const choice =
    spec.choices.find((one) => isSame(one.value, value ?? written)) ??
    spec.choices.find(({ label }) => isSame(label, written));
  return choice?.value ?? null;
}
