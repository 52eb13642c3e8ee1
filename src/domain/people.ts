/** A person or a channel anywhere: the platform's name, a colon, and the platform's own id. */
export type Address = string;

export function address(platform: string, id: string): Address {
  return `${platform}:${id}`;
}

export function splitAddress(value: Address): { platform: string; id: string } {
  const colon = value.indexOf(":");
  return { platform: value.slice(0, colon), id: value.slice(colon + 1) };
}

export type Role = "lead" | "staff" | "customer" | "guest";

export interface Person {
  id: Address;
  name: string;
  role: Role;
  /** Set for customers only. */
  customerId: number | null;
  /** They act for the customer only because they write in that customer's channel. */
  viaChannel?: boolean;
  /** They are one of the account's contacts, so its own name and address are not theirs. */
  isContact?: boolean;
  /**
   * For a colleague in a customer's channel, or anyone there when the platform would not say who is in it. Their tickets are filed under
   * that customer, but they may see none of the customer's records.
   */
  channelCustomerId?: number;
  /**
   * Which of the tickets that their account's contacts raised in private they may read here. Left out, it is all:
   * they are the account itself, or were linked before it had contacts.
   */
  privateTickets?: "own" | "none";
  /** A guest who is a full member of our own workspace. */
  isMember?: boolean;
  /** The platform could not be asked, so `name` is only their id. */
  isUnnamed?: boolean;
}

/** Everyone who can read a place. Any doubt is `open`. */
export type Audience =
  { kind: "private" } | { kind: "staff" } | { kind: "customer"; customerId: number } | { kind: "open" };

/** Who asks, and who will read the answer. */
export interface Caller {
  person: Person;
  audience: Audience;
}

export function isStaff(person: Person): boolean {
  return person.role === "lead" || person.role === "staff";
}

/** The customer whom this person's requests are filed under. */
export function filedUnder({ customerId, channelCustomerId }: Person): number | null {
  return customerId ?? channelCustomerId ?? null;
}

/** Whether every reader of the place may see the records that the asker may see. */
export function mayShowRecords({ person, audience }: Caller): boolean {
  switch (audience.kind) {
    case "private":
    case "staff":
      return true;
    case "customer":
      return person.customerId === audience.customerId;
    case "open":
      return false;
  }
}

export function audienceKey(audience: Audience): string {
  return audience.kind === "customer" ? `customer:${audience.customerId}` : audience.kind;
}

/** Undoes `audienceKey`. A private chat's key takes several forms, so `isDirect` tells that. Any doubt is `open`. */
export function audienceFromKey(key: string | null, isDirect: boolean): Audience {
  const customerId = /^customer:(\d+)$/.exec(key ?? "")?.[1];
  if (customerId) return { kind: "customer", customerId: Number(customerId) };
  if (key === "staff") return { kind: "staff" };
  return { kind: isDirect ? "private" : "open" };
}

/** Changes whenever the asker's rights or the place's readers do. */
export function rightsAndReadersKey({ person, audience }: Caller): string {
  return `${isStaff(person) ? "staff" : (person.customerId ?? "guest")}@${audienceKey(audience)}`;
}

/** How far someone is known, in words for staff. */
export function standingOf({ role, viaChannel }: Person): string {
  if (role === "guest") return "guest, not verified";
  if (role !== "customer") return role;
  return viaChannel ? "verified by their channel only" : "verified customer";
}
