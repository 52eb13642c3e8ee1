const CARD_CANDIDATE = /(?<![\w+-])[2-6](?:[ -]?\d){12,18}(?![\w-])/g;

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

/** Hides payment card numbers and well-known kinds of key. */
export function maskSecrets(text: string): string {
  const withoutKeys = SECRET_SHAPES.reduce((masked, shape) => masked.replace(shape, "[secret]"), text);
  return withoutKeys.replace(CARD_CANDIDATE, (candidate) => {
    const digits = candidate.replace(/\D/g, "");
    return passesLuhn(digits) ? `[card ending ${digits.slice(-4)}]` : candidate;
  });
}
