/** Groups of digits. A card's number may be only some of them, with its expiry or an order number beside it. */
const DIGIT_GROUPS = /(?<![\w+-])\d+(?:[ -]\d+){0,200}(?!\w)/g;
const CARD_SHAPE =
  /^[2-6]\d{12,18}$|^[2-6]\d{3}(?:[ -]\d{4}){2}[ -]\d{1,4}(?:[ -]\d{3})?$|^3\d{3}[ -]\d{6}[ -]\d{4,5}$/;
const MOST_GROUPS = 5;

const SECRET_SHAPES = [
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]{0,20}PRIVATE KEY-----|$)/g,
  /\b(?:xox[a-z]|xapp)-[\w-]{10,}/g,
  /\b(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_)[\w-]{16,}/g,
  /\bAKIA[A-Z0-9]{16}\b/g,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/g,
];

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (const [position, digit] of [...digits].reverse().entries()) {
    const value = Number(digit) * (position % 2 === 1 ? 2 : 1);
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}

function maskCards(digitGroups: string): string {
  const groups = digitGroups.split(/(?=[ -])/);
  let masked = "";
  for (let start = 0; start < groups.length; start++) {
    const [, separator = ""] = /^([ -]?)/.exec(groups[start] ?? "") ?? [];
    const candidates = Array.from({ length: MOST_GROUPS }, (_, more) =>
      groups
        .slice(start, start + more + 1)
        .join("")
        .slice(separator.length),
    );
    const more = candidates.findIndex((text) => CARD_SHAPE.test(text) && passesLuhn(text.replace(/\D/g, "")));
    masked +=
      more === -1
        ? groups[start]
        : `${separator}[card ending ${candidates[more]?.replace(/\D/g, "").slice(-4)}]`;
    start += Math.max(more, 0);
  }
  return masked;
}

/** Hides payment card numbers and well-known kinds of key. */
export function maskSecrets(text: string): string {
  const withoutKeys = SECRET_SHAPES.reduce((masked, shape) => masked.replace(shape, "[secret]"), text);
  return withoutKeys.replace(DIGIT_GROUPS, maskCards);
}
