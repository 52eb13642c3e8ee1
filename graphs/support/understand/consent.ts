import { MEANINGS, type Meaning, wordsOf } from "./consent-phrases.ts";
import { CONTACT_FIELDS, type ContactField } from "./details.ts";

const ANSWER_LENGTH = 160;
const PHRASE_WORDS = 7;
/** Strongest first. */
const AGREEMENTS = ["yes", "casual yes", "mild yes", "praise"] as const;
/** Where an answer may end and another request begin. */
const JOINT = /[,.!;]?\s+(?<and>and|also|then)\s+|[,.!;]\s+|\s+[-–—]\s+/i;

export interface YesOrNo {
  /** Praise, such as "great, thanks", is never enough for a change. */
  answer: "yes" | "mild yes" | "praise" | "no";
  /** A yes that cannot be meant as a mere "understood", as "sure" and a thumb can. */
  isFirm: boolean;
  /** The details that it names, as in "yes, update my email". It is an answer only about those. */
  fields: ContactField[];
  /** Another request that follows the answer, as in "yes, and show my tickets". */
  rest: string;
}

/** Reads the longest known phrase at each step. Null at the first word that is in none. */
function meaningsOf(words: string[]): Meaning[] | null {
  if (words.length === 0) return [];
  for (let length = Math.min(PHRASE_WORDS, words.length); length > 0; length--) {
    const meaning = MEANINGS.get(words.slice(0, length).join(" "));
    if (!meaning) continue;
    const others = meaningsOf(words.slice(length));
    return others && [meaning, ...others];
  }
  return null;
}

function readWhole(text: string): YesOrNo | null {
  const meanings = text.length <= ANSWER_LENGTH ? meaningsOf(wordsOf(text)) : null;
  if (!meanings) return null;
  const fields = CONTACT_FIELDS.filter((field) => meanings.includes(field));
  // A no outweighs all else, as in "please don't go ahead".
  if (meanings.includes("no")) return { answer: "no", isFirm: false, fields, rest: "" };
  const opening = meanings.find((meaning) => meaning !== "courtesy");
  if (meanings.includes("loose") || !AGREEMENTS.some((one) => one === opening)) return null;
  const strongest = AGREEMENTS.find((one) => meanings.includes(one));
  if (!strongest) return null;
  return {
    answer: strongest === "casual yes" ? "yes" : strongest,
    isFirm: strongest === "yes",
    fields,
    rest: "",
  };
}

/** A yes counts only with nothing after it but another request: "yes, but use the other address" does not. */
export function readConsent(text: string): YesOrNo | null {
  const whole = readWhole(text);
  if (whole) return whole;
  const joint = JOINT.exec(text.slice(0, ANSWER_LENGTH));
  const opening = joint && readWhole(text.slice(0, joint.index));
  if (!opening) return null;
  const rest = text.slice(joint.index + joint[0].length);
  const standsAlone = opening.answer === "no" || (opening.answer === "yes" && joint.groups?.and);
  return standsAlone ? { ...opening, rest } : null;
}
