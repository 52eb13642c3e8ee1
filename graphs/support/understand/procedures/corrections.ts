import { isSameValue, type Value, type Values } from "../../../../src/domain/procedures.ts";
import { isFreeText, newWordsFor } from "./free-text.ts";
import { isLabelWord, optionsOf, shownOptions } from "./options.ts";
import { isLikely, isSure, type ReadReply, readReply } from "./reply-kind.ts";
import type { Mention, ProcedureReply, Waiting, Wanted } from "./types.ts";
import { valuesAmong } from "./values.ts";

// How a reply changes the values that a procedure has.

export function give({ spec }: Wanted, value: Value): ProcedureReply {
  return { does: "give", values: { [spec.name]: value } };
}

export function questionOf({ wanted, asked }: Waiting): Wanted | undefined {
  return wanted.find(({ spec }) => spec.name === asked);
}

export function isCurrent({ wanted }: Waiting, { name, value }: Pick<Mention, "name" | "value">): boolean {
  return wanted.some(({ spec, current }) => spec.name === name && isSameValue(current, value));
}

export function newValues(waiting: Waiting, { mentions }: ReadReply): Values | null {
  const given = Object.entries(valuesAmong(mentions, waiting.wanted));
  const changed = given.filter(([name, value]) => !isCurrent(waiting, { name, value }));
  return changed.length > 0 ? Object.fromEntries(changed) : null;
}

/** The value that "wrong one" is about: the one named, or else the last that was picked from a list, or given. */
function disputed({ wanted }: Waiting, { words, mentions }: ReadReply): Wanted | undefined {
  const given = wanted.filter(({ current }) => current !== null);
  return (
    given.find(({ spec }) => mentions.some(({ name }) => name === spec.name)) ??
    given.find((one) => words.some((word) => isLabelWord(one, word))) ??
    given.findLast((one) => optionsOf(one).length > 0) ??
    given.at(-1)
  );
}

export function disputes(waiting: Waiting, reply: ReadReply): boolean {
  const { mentions } = reply;
  if (isLikely(reply, "wrong")) return true;
  if (mentions.some((one) => !one.isRejected && isCurrent(waiting, one))) return false;
  const rejectsOne = mentions.some(
    (one) => one.isRejected && (one.name === waiting.asked || isCurrent(waiting, one)),
  );
  return isLikely(reply, "other one") || (rejectsOne && !isLikely(reply, "aside"));
}

export function correction(waiting: Waiting, reply: ReadReply): ProcedureReply {
  const question = questionOf(waiting);
  const ruledOut = reply.mentions.filter(({ name }) => name === waiting.asked);
  if (question && ruledOut.length > 0) {
    const [left, ...more] = shownOptions(question).filter(
      ({ value }) => !ruledOut.some((one) => one.value === value),
    );
    return left && more.length === 0 ? give(question, left.value) : { does: "miss" };
  }
  const wrong = disputed(waiting, reply);
  if (!wrong) return question ? { does: "miss" } : { does: "nothing" };
  const options = shownOptions(wrong);
  const [other, ...more] = options.filter(({ value }) => !isSameValue(value, wrong.current));
  const isTheOther = reply.kind === "other one" && other && more.length === 0 && options.length === 2;
  return isTheOther ? give(wrong, other.value) : { does: "take back", name: wrong.spec.name };
}

/** "Change the reason to travel". */
export function rewording(waiting: Waiting, reply: ReadReply): ProcedureReply | null {
  if (isSure(reply, "aside", "why")) return null;
  for (const one of waiting.wanted.filter((each) => isFreeText(each) && each.current !== null)) {
    const words = newWordsFor(one, reply.text);
    if (words === null || isSameValue(words, one.current)) continue;
    // "The reason is wrong" gives no new one.
    const onlyDisputes = isLikely(readReply(waiting, words), "wrong");
    return onlyDisputes ? { does: "take back", name: one.spec.name } : give(one, words);
  }
  return null;
}
