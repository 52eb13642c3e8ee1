import type { Rule } from "./rule.ts";

const MASK = "[secret]";

/** An underscore before a key may be italics, so `\b` will not do. */
const KEY_SHAPES = [
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]{0,20}PRIVATE KEY-----|$)/g,
  /(?<![A-Za-z])(?:xox[a-z]|xapp)-[\w-]{10}[\w-]*/g,
  /(?<![A-Za-z])(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_)[\w-]{16}[\w-]*/g,
  /(?<![A-Za-z])AKIA[A-Z\d]{16}[\w-]*/g,
  /eyJ(?<=(?<![\w-])_{0,2}eyJ)[\w-]{8}[\w-]*\.[\w-]{8}[\w-]*\.[\w-]{8}[\w-]*/g,
];

const SCHEME_AND_USER = String.raw`:\/\/[^\s:/?#<>|"[]{0,256}:(?!\/\/)`;
const PORT = String.raw`\d{1,5}#?[/?',;|>)\]]`;
/** People paste passwords unescaped, so one may hold slashes and at signs. */
const PASSWORD = String.raw`(?:(?!:\/\/)[^\s@"]){1,2000}(?:@[^\s@/?#,<>|"']{0,256}){0,8}`;

/** The first group of each is what leads up to the password, and stays. */
const PASSWORDS_IN_ADDRESSES = [
  new RegExp(`(${SCHEME_AND_USER})(?!${PORT})${PASSWORD}(?=@)`, "g"),
  // A chat platform may write an address twice, as <address|label>, and may leave the scheme out of the label.
  /(\[secret\]@[^\s|<>@]{1,500}\|(?:[^\s:|<>@]{0,256}:)?)[^\s|<>@/]{1,256}(?=@[^\s|<>]{1,500}>)/g,
  /([?&;](?:password|passwd|pwd|access_token)=)[^\s&;"'<>|]+/gi,
];

const BETWEEN = String.raw`(?:<\/?[a-z]{1,6}>|[\s*_\x60"':=<[{(|+]|%20){1,8}`;
const TOKEN = String.raw`[a-z\d][\w.~+/-]*[a-z\d]=*`;
const IN_HEADER = new RegExp(`(authorization${BETWEEN}(?:bearer|basic)${BETWEEN})(${TOKEN})`, "gi");
const AFTER_BEARER = new RegExp(`(?<![a-z])(bearer${BETWEEN}(?:token(?: is)?${BETWEEN})?)(${TOKEN})`, "gi");

const SHORTEST_TOKEN = 8;
/** "Authentication" is one letter shorter. */
const LONGER_THAN_A_WORD = 15;
const PLACEHOLDER = /^(?:[A-Z]+(?:[_-][A-Z]+)+|[Yy]our[A-Za-z_-]*)$/;

/** As in "OAuth2", "token-based" and "256-bit". */
function isWordOrNumber(part: string): boolean {
  return /^[a-z]{0,20}\d{0,4}$/i.test(part) && (part.match(/[a-z][A-Z]/g) ?? []).length < 3;
}

function looksRandom(token: string): boolean {
  if (token.length < SHORTEST_TOKEN) return false;
  if (token.length >= LONGER_THAN_A_WORD && /\d/.test(token)) return true;
  return token.length > 100 || !token.split(/[-_./]/).every(isWordOrNumber);
}

/** After a header's name, only a manual's own words are no token. */
function isHeaderValue(token: string): boolean {
  if (looksRandom(token) || /\d/.test(token)) return true;
  return token.length >= LONGER_THAN_A_WORD && !PLACEHOLDER.test(token);
}

function tokenRule(pattern: RegExp, isToken: (text: string) => boolean): Rule {
  return { pattern, mask: ([, lead, token = ""]) => (isToken(token) ? lead + MASK : null) };
}

export const CREDENTIAL_RULES: Rule[] = [
  ...KEY_SHAPES.map((pattern): Rule => ({ pattern, mask: () => MASK })),
  tokenRule(IN_HEADER, isHeaderValue),
  tokenRule(AFTER_BEARER, looksRandom),
  ...PASSWORDS_IN_ADDRESSES.map((pattern): Rule => ({ pattern, mask: ([, lead]) => lead + MASK })),
];
