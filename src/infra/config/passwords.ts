export const ENCODE_PASSWORD = "In its password, write # as %23, / as %2F and ? as %3F.";

/** Each of those characters ends the part of an address that holds the login and the host. */
export function hasBrokenPassword(url: string): boolean {
  return /^[a-z]+:\/\/[^:/?#@]*:[^@/?#]*[/?#].*@/i.test(url);
}
