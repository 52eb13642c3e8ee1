import { SetupError } from "../../domain/errors.ts";
import { errorText, truncate } from "../../domain/text.ts";
import { isUntrustedCertificate } from "../certificates.ts";
import { ENCODE_PASSWORD, hasBrokenPassword } from "../config/passwords.ts";
import { tlsMistakeIn } from "./address-mistakes.ts";
import { NoFreeConnection } from "./connection.ts";

type Failure = Partial<NodeJS.ErrnoException> & { hostname?: string };

export const HOSTING_PAGE = "See docs/hosting.md.";

/** A certificate may list hundreds of names, and the remedy must not be cut off. */
const LONGEST_CAUSE = 200;
const CHECKED_TLS = "sslmode=verify-full&sslrootcert=FILE";

/** Postgres has a code for it, and each pooler its own words. */
export function isOutOfConnections(error: unknown): boolean {
  const { code, message = "" } = error as Failure;
  return (
    error instanceof NoFreeConnection ||
    code === "53300" ||
    /no more connections allowed|max ?client/i.test(message)
  );
}

function tlsRemedy(error: Failure): string | null {
  const { code, message = "", syscall } = error;
  if (syscall === "open" || code === "EISDIR")
    return "Its sslrootcert, sslcert and sslkey must name files that Deskhand can read, best by their full paths.";
  if (isUntrustedCertificate(error))
    return (
      `The server's certificate is from an authority that is not trusted. Download your provider's CA file, and end the address with ?${CHECKED_TLS}. ` +
      "To encrypt without checking who answers, as psql does, use ?sslmode=require&uselibpqcompat=true."
    );
  if (code === "ERR_TLS_CERT_ALTNAME_INVALID")
    return "Use the host name that is in the server's certificate. To check only who signed it, use ?sslmode=verify-ca&sslrootcert=FILE&uselibpqcompat=true.";
  if (code === "CERT_HAS_EXPIRED" || code === "CERT_NOT_YET_VALID")
    return "Renew the server's certificate, or correct this machine's clock.";
  if (/sslmode=verify-ca requires/.test(message))
    return "Add sslrootcert=FILE, with your provider's CA file.";
  if (/does not support SSL/.test(message))
    return "Turn TLS on at the server, or use ?sslmode=disable on a network that you trust.";
  if (/(?:SSL|TLS)(?: connection is)? required|connection is insecure|no encryption|SSL off/i.test(message))
    return `The server takes this login only over TLS, if at all. End the address with ?sslmode=verify-full, or for a private CA with ?${CHECKED_TLS}.`;
  return null;
}

/** What to do about a connection that failed, where its cause is one of those that hosted servers bring. */
export function remedyFor(error: unknown, url = ""): string | null {
  const failure = error as Failure;
  const { code, message = "", hostname = "" } = failure;
  if (isOutOfConnections(error))
    return "Have the server or its pooler allow more connections, or lower DATABASE_CONNECTIONS in the processes that hold them.";
  if (/unsupported startup parameter/i.test(message))
    return "The pooler does not pass that on. Take it out of the address and of PGOPTIONS, and set it with ALTER ROLE.";
  if (/tenant(?: or |\/)user.* not found/i.test(message))
    return "Supabase's pooler needs the user as ROLE.PROJECT-REF, and the host that the project's dashboard shows.";
  if (code === "ENETUNREACH" || (code === "ENOTFOUND" && /^db\..*\.supabase\.co$/.test(hostname)))
    return "The host may have only an IPv6 address, which this machine cannot reach. Use your provider's session pooler.";
  const remedy = tlsRemedy(failure);
  if (remedy) return tlsMistakeIn(url) ?? remedy;
  // A password that begins with digits is then read as a port.
  return hasBrokenPassword(url) ? ENCODE_PASSWORD : null;
}

/** Never quotes the address, which holds a password. */
export function cannotConnect(setting: string, error: unknown, otherwise: string, url = ""): SetupError {
  const remedy = remedyFor(error, url);
  const cause = truncate(errorText(error), LONGEST_CAUSE).replace(/[.:\s]+$/, "");
  return new SetupError(
    `Cannot connect to ${setting}: ${cause}. ${remedy ? `${remedy} ${HOSTING_PAGE}` : otherwise}`,
  );
}
