import { readFileSync } from "node:fs";

const MODES = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full", "no-verify"];

function holdsNoCertificate(path: string): boolean {
  try {
    return !/-----BEGIN (?:TRUSTED |X509 )?CERTIFICATE-----/.test(readFileSync(path, "latin1"));
  } catch {
    // A file that cannot be read has its own error.
    return false;
  }
}

/** The driver passes over each of these, and such an address can still work. So they only explain a failure of TLS. */
export function tlsMistakeIn(url: string): string | null {
  if (!URL.canParse(url)) return null;
  const { search, searchParams } = new URL(url);
  if (search.lastIndexOf("?") > 0) return "The address has a second ?. Join its options with &.";
  if (searchParams.getAll("sslmode").some((mode) => !MODES.includes(mode)))
    return `Its sslmode is not one of ${MODES.join(", ")}.`;
  const file = searchParams.get("sslrootcert");
  return file && holdsNoCertificate(file)
    ? "Its sslrootcert file holds no certificate. It must be your provider's CA file in PEM form, with a line BEGIN CERTIFICATE."
    : null;
}
