import { createRequire } from "node:module";
import { domainToUnicode } from "node:url";
import { parse } from "tldts";

// Node 20 warns about an import of JSON.
const require = createRequire(import.meta.url);

/** The package's list lacks the few that follow it. */
const MAIL_PROVIDERS = new Set<string>([
  ...require("email-providers/all.json"),
  ..."duck.com fastmail.com posteo.de tuta.com tuta.io tutanota.com".split(" "),
]);
/** No registry has these endings, which are kept for samples and trials. */
const RESERVED_SUFFIXES = ["example", "test"];

/** A `problem` goes on from what was written, as in "is not a domain". */
export type DomainReading = { domain: string } | { problem: string };

/** The host in a domain, an email address or a web address, in lower case and without "www.". */
export function hostIn(written: string): string | null {
  const { hostname } = parse(written.trim().replace(/^(?:\*?@|\*\.)/, ""));
  return (hostname && domainToUnicode(hostname).replace(/^www\.(?=.*\.)/, "")) || null;
}

/** The domain as it is stored, or why no account can have it. */
export function readDomain(written: string): DomainReading {
  const host = hostIn(written) ?? "";
  const { domain, publicSuffix, isIcann, isPrivate } = parse(host, { allowPrivateDomains: true });
  if (!isIcann && !isPrivate && !RESERVED_SUFFIXES.includes(publicSuffix ?? ""))
    return { problem: "is not a domain such as acme.com" };
  if (domain === null) return { problem: "is an ending that many organisations share" };
  if (MAIL_PROVIDERS.has(host) || MAIL_PROVIDERS.has(domain))
    return { problem: "is a public mail provider's, where anyone can get an address" };
  return { domain: host };
}
