import { errors, jwtVerify } from "jose";
import type { Person } from "../../src/domain/people.ts";
import { signedInCustomer } from "../../src/domain/web.ts";
import { sha256 } from "../../src/infra/hashing.ts";
import { DAY_MS, SECOND_MS } from "../../src/infra/time.ts";

// A visitor's id says what they have proved: `guest-HASH`, `customer-ID`, or in the demo `demo-staff`.

export interface Checks {
  secret: string | undefined;
  /** The id of the customer whom a site's token names. */
  customerNamed(claims: { id?: string; external_id?: string }): Promise<number | null>;
}

export interface Visitor {
  visitor: string;
  warning?: string;
  /** The guest that the same token made its holder, if it was used before its customer was imported. */
  formerly?: string;
}

export type Identified = Visitor | { refusal: string };

export const GUEST_PREFIX = "guest-";

const NOT_VALID = "Your sign-in is not valid";
const LONGEST_TOKEN_MS = 366 * DAY_MS;

function guest(secret: string): string {
  return `${GUEST_PREFIX}${sha256(secret).toString("hex").slice(0, 32)}`;
}

export function isGuest(visitor: string): boolean {
  return visitor.startsWith(GUEST_PREFIX);
}

function refusalFor(error: unknown): string {
  if (error instanceof errors.JWTExpired) return "Your sign-in has expired. Reload the page.";
  return error instanceof errors.JWTClaimValidationFailed
    ? `${NOT_VALID}: the site's token has a missing or wrong ${error.claim}.`
    : `${NOT_VALID}: the site's token is not signed with HS256 and WEB_CHAT_SECRET.`;
}

async function holderOf(token: string, { secret, customerNamed }: Checks): Promise<Identified> {
  if (!secret) return { refusal: `${NOT_VALID}: the site gave a token, but WEB_CHAT_SECRET is not set.` };
  const verified = await jwtVerify(token, Buffer.from(secret), {
    algorithms: ["HS256"],
    requiredClaims: ["exp"],
  }).catch(refusalFor);
  if (typeof verified === "string") return { refusal: verified };
  const { sub, external_id, exp = 0 } = verified.payload;
  if (exp * SECOND_MS > Date.now() + LONGEST_TOKEN_MS)
    return { refusal: `${NOT_VALID}: the site's token lasts over a year. Its exp must be in seconds.` };
  if (!(external_id ?? sub)) return { refusal: `${NOT_VALID}: the site's token has no sub or external_id.` };
  const named = external_id ? { external_id: String(external_id) } : { id: String(sub) };
  const customerId = await customerNamed(named);
  // Someone who has not been imported yet must still be able to reach a person.
  const asGuest = guest(JSON.stringify(named));
  return customerId === null
    ? { visitor: asGuest, warning: "A site's token names no known customer, so its holder is a guest" }
    : { visitor: `customer-${customerId}`, formerly: asGuest };
}

/** A guest's credential is a random secret of their browser's own. */
export async function visitorOf(credential: string, checks: Checks, isDemo: boolean): Promise<Identified> {
  if (/^guest\.[\da-f]{64}$/.test(credential)) return { visitor: guest(credential) };
  if (isDemo && credential === "demo.staff") return { visitor: "demo-staff" };
  const chosen = isDemo ? /^demo\.customer:(\d+)$/.exec(credential)?.[1] : undefined;
  const customerId = chosen ? await checks.customerNamed({ id: chosen }) : null;
  return customerId === null ? holderOf(credential, checks) : { visitor: `customer-${customerId}` };
}

/** Nothing for a guest, whom staff may yet link to a customer. */
export function vouchedFor(visitor: string): Pick<Person, "role" | "customerId"> | undefined {
  if (visitor === "demo-staff") return { role: "staff", customerId: null };
  const customerId = signedInCustomer(visitor);
  return customerId === null ? undefined : { role: "customer", customerId };
}
