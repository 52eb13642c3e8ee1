import type { ContactField } from "./details.ts";

// A message answers a question only if it is made wholly of these. One word that is not here, such as "but", "mind" or
// "later", leaves it in doubt. So a phrase belongs here only if no neighbour from these lists can turn it around.

export type Meaning = "yes" | "mild yes" | "praise" | "no" | "filler" | ContactField;

const PHRASES: Record<Meaning, string> = {
  yes: `yes, y, yep, yeah, yea, yup, aye, sure, sure thing, certainly, absolutely, definitely, of course, by all means,
    affirmative, confirm, confirmed, i confirm, agreed, i agree, approved, i approve, correct, that's right,
    that is right, that's the one, that is the one, exactly, proceed, go ahead, go for it, go on, do it, do that, do so,
    please do, make the change, make that change, make this change, make it so, please change it, please update it,
    send it, post it, pass it on, i'm sure, i am sure, i don't mind, i do not mind, good to go,
    sí, si, ja, oui, sim, +1, 👍, ✅, ✔, thumbsup, white check mark, heavy check mark`,
  "mild yes": `ok, okay, k, kk, alright, all right, lgtm, looks good, looks great, looks right, looks fine, sounds good,
    sounds great, sounds right, that's fine, that is fine, fine by me, fine with me, that works, works for me,
    would be great, would be good, would be perfect, that'd be great, 👌, ok hand`,
  /** Alone, these may only mean "I've read that". */
  praise: `good, great, fine, perfect, right, cool, nice, lovely, awesome, excellent, brilliant, wonderful, no problem,
    no worries, got it`,
  no: `no, n, nope, yeah right, nah, not, cancel, don't, stop, never, never mind, nevermind, forget, forget about, wrong, incorrect,
    abort, scratch that, leave it, leave it alone, keep the old, changed my mind, i do mind, i'd rather not, nein, non,
    👎, ❌, thumbsdown`,
  filler: `please, pls, plz, kindly, thanks, thank you, thx, ty, cheers, many thanks, a lot, so much, very much,
    much appreciated, appreciated, appreciate it, sorry, actually, indeed, oh, ah, hi, hello, just, now, right away, and,
    all, as, is, it, it's, that, that's, this, the, my, our, her, his, their, one, new, for me, to me, for us, with, i,
    i do, i've, i want, i want to, i'd like, i'd like to, i would like, i would like to, what i want, you can, you may,
    let's, looks, change, changes, update, apply, save, use, make, add, open, send, post, ticket, comment, note, details,
    por favor, gracias, bitte, danke, merci, 🙏, 🙂, 😊, 😀, 😃, 😄, ☺, ❤, 🎉, 🙌, pray, smile, smiley, blush,
    slightly smiling face, heart, tada, raised hands`,
  email: "email, e mail, email address, e mail address, address",
  phone: "phone, phone number, number, mobile number",
  name: "name",
};

/** Marks that change a meaning count as words: a question mark, a strike-through, a quotation, any emoji. */
const WORD = /\+1|[\p{L}\p{N}]+|[?~>]|\p{Extended_Pictographic}/gu;
const SKIN_TONE = /:skin-tone-\d:/g;

export function wordsOf(text: string): string[] {
  return text.toLowerCase().replace(SKIN_TONE, "").replace(/['’]/g, "").match(WORD) ?? [];
}

/** By the phrase's words, joined with spaces. */
export const MEANINGS = new Map(
  Object.entries(PHRASES).flatMap(([meaning, phrases]) =>
    phrases.split(",").map((phrase) => [wordsOf(phrase).join(" "), meaning as Meaning] as const),
  ),
);
