import { DateTime } from "luxon";
import { hasOwnedAccounts } from "../customers/naming.ts";
import { findCustomer } from "../customers/store.ts";
import type { Address } from "../domain/people.ts";
import type { Sql, Transaction } from "../infra/postgres/database.ts";
import { lockKey } from "../infra/postgres/database.ts";
import type { Colleague } from "../people/colleagues.ts";
import {
  awayAmong,
  colleaguesCalled,
  listColleagues,
  markAssigned,
  usesOnlyConsole,
} from "../people/colleagues.ts";
import type { OwnerChoice } from "../tickets/event-log.ts";
import { isOpen, WEEKDAYS } from "../tickets/hours.ts";
import { workloads } from "../tickets/store.ts";
import type { TicketState } from "../tickets/ticket.ts";
import type { Policy } from "./policy/schema.ts";
import type { OnCallPolicy } from "./policy/staffing.ts";

// Who is given a new ticket, and who is on call.

/** Who is on call at this time, and then those who stand in if they are away. */
export function onCallOrder(
  { rota, starts, days, handover }: OnCallPolicy,
  zone: string,
  at: Date,
): Address[] {
  const [hour = 0, minute = 0] = handover.split(":").map(Number);
  const now = DateTime.fromJSDate(at, { zone });
  const isBeforeHandover = now < now.set({ hour, minute, second: 0, millisecond: 0 });
  const day = (isBeforeHandover ? now.minus({ days: 1 }) : now).startOf("day");
  const weeks = starts ? Math.floor(day.diff(DateTime.fromISO(starts, { zone }), "days").days / 7) : 0;
  const first = weeks % (rota.length || 1);
  const ofDay = days[WEEKDAYS[day.weekday - 1] ?? "mon"];
  return [...(ofDay ? [ofDay] : []), ...rota.slice(first), ...rota.slice(0, first)];
}

type StaffingPolicy = Pick<Policy, "assignment" | "on_call" | "hours">;

export class Staffing {
  private readonly policy: StaffingPolicy;

  constructor(policy: StaffingPolicy) {
    this.policy = policy;
  }

  /** Whether tickets are given out, which takes the staff's names. */
  async needsColleagues(sql: Sql): Promise<boolean> {
    const { by } = this.policy.assignment;
    return by.some((way) => way !== "account_owner") || (by.length > 0 && (await hasOwnedAccounts(sql)));
  }

  /** Null with no rota, or when all who are on it are away. */
  async onCall(sql: Sql): Promise<Address | null> {
    const order = onCallOrder(this.policy.on_call, this.policy.hours.zone, new Date());
    const away = order.length > 0 ? await awayAmong(sql, order) : [];
    return order.find((person) => !away.includes(person)) ?? null;
  }

  /** Its deadlines run, and nobody is at the desk. */
  isForOnCall(ticket: TicketState): boolean {
    return ticket.isAroundTheClock && !isOpen(this.policy.hours, new Date());
  }

  readonly chooseOwner: OwnerChoice = async (tx, ticket) => {
    for (const way of this.policy.assignment.by) {
      const chosen =
        way === "account_owner" ? await this.accountOwner(tx, ticket) : await this.share(tx, ticket, way);
      if (chosen) return { id: chosen.id, name: chosen.name };
    }
    return null;
  };

  private async accountOwner(sql: Sql, ticket: TicketState): Promise<Colleague | undefined> {
    if (ticket.customerId === null || this.isForOnCall(ticket)) return undefined;
    const owner = (await findCustomer(sql, ticket.customerId))?.owner;
    if (!owner) return undefined;
    // Someone who uses only the console would not hear that a ticket is theirs, so only a colleague gives them one.
    const inChats = (await listColleagues(sql)).filter(({ id }) => !usesOnlyConsole(id));
    const called = colleaguesCalled(inChats, owner);
    const isOnePerson = new Set(called.map(({ name }) => name)).size === 1;
    return isOnePerson && !called.some(({ isAway }) => isAway) ? called[0] : undefined;
  }

  private async share(
    tx: Transaction,
    ticket: TicketState,
    way: "in_turn" | "least_loaded",
  ): Promise<Colleague | undefined> {
    // Two tickets that come together must not both go to the person whose turn it is.
    await lockKey(tx, "assignment");
    const colleagues = await listColleagues(tx);
    const onCall = this.isForOnCall(ticket) ? await this.onCall(tx) : null;
    const loads = way === "least_loaded" ? await workloads(tx) : new Map<string, number>();
    const [next] = colleagues
      .filter(({ takesTickets, isAway }) => takesTickets && !isAway)
      .sort((a, b) => (loads.get(a.id) ?? 0) - (loads.get(b.id) ?? 0));
    const chosen = colleagues.find(({ id }) => id === onCall) ?? next;
    if (chosen) await markAssigned(tx, chosen.id);
    return chosen;
  }
}
