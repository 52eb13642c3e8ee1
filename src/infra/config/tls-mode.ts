/**
 * node-postgres reads `prefer`, `require` and `verify-ca` as `verify-full`, with a long warning that its next major
 * version will stop checking. Saying `verify-full` keeps the checks. The text is edited in place, since writing the URL
 * anew could change how its password is read.
 */
export function withExplicitTls(url: string): string {
  // For libpq this is no file, but the authorities that are trusted anyway.
  const explicit = url.replace(/(?<=[?&])sslrootcert=system(?=&|$)/, "sslmode=verify-full");
  if (explicit === url && new URL(url).searchParams.get("uselibpqcompat") === "true") return url;
  return explicit.replace(/(?<=[?&]sslmode=)(?:prefer|require|verify-ca)(?=&|$)/g, "verify-full");
}
