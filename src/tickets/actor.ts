import { Refused } from "../domain/errors.ts";
import type { Place } from "../domain/message.ts";
import type { Address, Audience, Person } from "../domain/people.ts";
import { isStaff } from "../domain/people.ts";
import type { TurnMessage } from "../domain/turn.ts";
import type { Voice } from "../domain/wording.ts";

export type Origin = "chat" | "console" | "tool" | "command" | "import" | "timer" | "outbox" | "tracker";

export interface ChatContext {
  conversationId: string;
  place: Place;
  audience: Audience;
}

/** What a colleague has done to someone's ticket. The text has no full stop. */
export interface News {
  to: Address;
  ticketId: number;
  text: string;
}

/** Who gives a command, and how. */
export interface Actor {
  /** Null for a system: the command line, an import, a timer, a tracker, or the outbox with news of a delivery. */
  person: Person | null;
  origin: Origin;
  /** Where the person wrote, when the origin is a chat. */
  chat?: ChatContext;
  turnId?: string | undefined;
  /** For what they are told, when they wrote in a chat. */
  voice?: Voice;
  /** For a command that is one of many. What colleagues would be told in the console is put here, to be told once. */
  heldNews?: News[];
}

export const COMMAND_LINE: Actor = { person: null, origin: "command" };
export const IMPORT: Actor = { person: null, origin: "import" };
export const TIMER: Actor = { person: null, origin: "timer" };
export const OUTBOX: Actor = { person: null, origin: "outbox" };
export const TRACKER: Actor = { person: null, origin: "tracker" };

export function actorOf({ caller, conversationId, place, turnId, voice }: TurnMessage): Actor {
  const chat = { conversationId, place, audience: caller.audience };
  return { person: caller.person, origin: "chat", chat, turnId, voice };
}

export function actorName({ person, origin }: Actor): string {
  return person?.name ?? (origin === "import" ? "an import" : "the bot");
}

export function hasStaffRights({ person }: Actor): boolean {
  return person === null || isStaff(person);
}

export const ONLY_STAFF = "Only staff can do that.";
export const ONLY_LEADS = "Only a lead can do that.";

export function requireStaff(actor: Actor): void {
  if (!hasStaffRights(actor)) throw new Refused(ONLY_STAFF);
}

/** For the commands that put a person's name to a ticket. */
export function requireStaffMember({ person }: Actor): Person {
  if (!person || !isStaff(person)) throw new Refused(ONLY_STAFF);
  return person;
}

/** A person in a chat or the console. A program's command makes no card, and messages nobody, unless it asks to. */
export function isInteractive({ origin }: Actor): boolean {
  return origin === "chat" || origin === "console";
}

export function requireLead({ person }: Actor): Person {
  if (person?.role !== "lead") throw new Refused(ONLY_LEADS);
  return person;
}
