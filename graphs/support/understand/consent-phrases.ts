import type { ContactField } from "./details.ts";

// A message answers a question only if it is made wholly of these. One word that is not here, such as "but", "mind" or
// "later", leaves it in doubt.

export type Meaning =
  "yes" | "casual yes" | "mild yes" | "praise" | "no" | "courtesy" | "action" | "loose" | ContactField;

/** Each phrase of the first list, followed by each of the second. */
function pairs(firsts: string, seconds: string): string {
  return firsts
    .split(",")
    .flatMap((first) => seconds.split(",").map((second) => `${first} ${second}`))
    .join(",");
}

/** Stands for the marks that end a clause, so that no phrase is read across one. */
const PAUSE = "|";
const PLEASE = "please, pls, plz, kindly";
const THAT_IS = "that's, that is, this is, that's all, that one is, all, everything is";
const IT_SEEMS = pairs(", that, it, this, all, that all, everything", "looks, sounds, seems");
const THE_CHANGE = "the change, that change, this change, the changes, those changes, the update";
const VERBS = "change, update, apply, save, use, make, add, open, send, post, switch, submit";

function changing(field: string): string {
  return pairs(
    "change, update, save, use",
    pairs(", the, my, our, her, his, their, that, the new, my new", field),
  );
}

const PHRASES: Record<Meaning, string> = {
  yes: `yes, y, certainly, absolutely, definitely,
    by all means, affirmative, confirm, confirm it, confirm that, confirmed, i confirm, agreed, i agree, approved, i approve, correct, exactly,
    that's the one, that is the one, proceed, go ahead, go right ahead, go for it, go on, do it, do that, do so, please do,
    make it so, please change it, please update it, send it, post it, pass it on, i'm sure, i am sure, i don't mind,
    i do not mind, good to go, sí, si, ja, oui, sim,
    ${pairs(THAT_IS, "right, correct")}, ${pairs("make, confirm, i confirm, approve, i approve", THE_CHANGE)},
    ${pairs("you can, you may, let's", "go ahead, proceed, do it, do that")}`,
  "casual yes": `yep, yeah, yea, yup, aye, sure, sure thing, for sure, of course, +1, 👍, ✅, ✔, thumbsup, white check mark,
    heavy check mark`,
  "mild yes": `ok, okay, k, kk, alright, all right, lgtm, fine by me, fine with me, that works, works for me, 👌, ok hand,
    ${pairs(IT_SEEMS, "good, great, right, fine, correct, perfect")},
    ${pairs("would be, that would be, that'd be", "great, good, perfect")}`,
  /** Alone, these may only mean "I've read that", or "no, thanks". */
  praise: `good, great, fine, perfect, right, cool, nice, lovely, awesome, excellent, brilliant, wonderful, no problem,
    not a problem, no worries, ${pairs(`${THAT_IS}, it's, it is`, "good, great, perfect, fine, ok, okay, alright")}`,
  no: `no, n, nope, yeah right, nah, not, cancel, don't, stop, never, never mind, nevermind, forget, forget about, wrong, incorrect,
    abort, scratch that, leave it, leave it alone, keep the old, changed my mind, i do mind, i'd rather not, nein, non,
    👎, ❌, thumbsdown`,
  /** These may stand anywhere. */
  courtesy: `${PAUSE}, ${PLEASE}, thanks, thank you, thx, ty, cheers, many thanks, a lot, so much, very much,
    much appreciated, appreciated, appreciate it, i appreciate it, for your help, for the help, for that, sorry, actually,
    indeed, sir, madam, ma'am, mate, oh, ah, hi, hello, now, right away, and, for me, to me, for us, if you would, if you could, if you don't mind,
    por favor, gracias, bitte, danke, merci, 🙏, 🙂, 😊, 😀, 😃, 😄, ☺, ❤, 🎉, 🙌, pray, smile, smiley, blush,
    slightly smiling face, heart, tada, raised hands`,
  /** These may follow a yes, and are no answer without one. So are the changes of a field below. */
  action: `i do, it is, that's it, it's correct, it's right, that's what i want, i want that, i'd like that,
    i would like that, to that, to that one, to the new one, with it, with that, ${pairs("with", THE_CHANGE)},
    ${pairs("that's, that is", pairs("the right, the correct, my new, the new", "one, email, email address, address, number, phone number, name"))},
    ${pairs(pairs(", you can, i want to, i'd like to, i would like to", VERBS), `it, that, that one, ${THE_CHANGE}`)},
    ${pairs("open, add, post, send", "the ticket, the comment, the note")}`,
  email: changing("email, e mail, email address, e mail address, address"),
  phone: changing("phone, phone number, number, mobile number"),
  name: changing("name"),
  /** These may be part of a no. Beside a yes they can make anything of it, as in "is that ok" or "correct my email". */
  loose: `${VERBS}, ${pairs(PLEASE, "correct, confirm")}, ${pairs("correct", PLEASE)}, yeah ${PAUSE} right,
    got it, just, all, as, is, it, it's, that, that's, this, the, my, our, her, his,
    their, one, new, with, i, i've, want, like, would, i'd, to, looks, changes, ticket, comment, note, details, email,
    address, phone, number, name`,
};

/** Marks that change a meaning count as words: a question mark, a strike-through, a quotation, any emoji. */
const WORD = /\+1|[\p{L}\p{N}]+|[?¿~>|]|\p{Extended_Pictographic}/gu;
const SKIN_TONE = /:skin-tone-\d:/g;

export function wordsOf(text: string): string[] {
  const plain = text.normalize("NFKC").toLowerCase().replace(SKIN_TONE, "").replace(/['’]/g, "");
  return plain.replace(/[,.!;]+/g, PAUSE).match(WORD) ?? [];
}

/** By the phrase's words, joined with spaces. */
export const MEANINGS = new Map(
  Object.entries(PHRASES).flatMap(([meaning, phrases]) =>
    phrases.split(",").map((phrase) => [wordsOf(phrase).join(" "), meaning as Meaning] as const),
  ),
);
