import { jwtVerify } from "jose";
import type { Person } from "../../src/domain/people.ts";
import { sha256 } from "../../src/infra/hashing.ts";

// A visitor's id says what they have proved: `guest-HASH`, `customer-ID`, or in the demo `demo-staff`.

export interface Checks {
  secret: string | undefined;
  /** The id of the customer whom a site's token names. */
  customerNamed(claims: { id?: string; external_id?: string }): Promise<number | null>;
}

async function customerIn(token: string, { secret, customerNamed }: Checks): Promise<number | null> {
  if (!secret) return null;
  const verified = await jwtVerify(token, Buffer.from(secret), {
    algorithms: ["HS256"],
    requiredClaims: ["exp"],
  }).catch(() => null);
  const { sub, external_id } = verified?.payload ?? {};
  if (external_id !== undefined) return customerNamed({ external_id: String(external_id) });
  return sub === undefined ? null : customerNamed({ id: String(sub) });
}

/** Null when the credential proves nothing. A guest's is a random secret of their browser's own. */
export async function visitorOf(credential: string, checks: Checks, isDemo: boolean): Promise<string | null> {
  if (/^guest\.[\da-f]{64}$/.test(credential))
    return `guest-${sha256(credential).toString("hex").slice(0, 32)}`;
  if (isDemo && credential === "demo.staff") return "demo-staff";
  const chosen = isDemo ? /^demo\.customer:(\d+)$/.exec(credential)?.[1] : undefined;
  const customerId = await (chosen ? checks.customerNamed({ id: chosen }) : customerIn(credential, checks));
  return customerId === null ? null : `customer-${customerId}`;
}

/** Nothing for a guest, whom staff may yet link to a customer. */
export function vouchedFor(visitor: string): Pick<Person, "role" | "customerId"> | undefined {
  if (visitor === "demo-staff") return { role: "staff", customerId: null };
  return visitor.startsWith("customer-")
    ? { role: "customer", customerId: Number(visitor.slice("customer-".length)) }
    : undefined;
}
