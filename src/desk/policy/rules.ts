import type { Address } from "../../domain/people.ts";
import type { Priority } from "../../domain/records.ts";
import { HOUR_MS } from "../../infra/time.ts";
import type { Roster } from "../../people/roster.ts";
import { namedLeads } from "../../people/roster.ts";
import type { Targets, TicketTraits } from "../../tickets/clocks.ts";
import type { Condition, Policy } from "./schema.ts";

const STANDARD_TARGETS: Record<
  Priority,
  { first_response: number; next_response?: number; resolution: number }
> = {
  high: { first_response: HOUR_MS, resolution: 8 * HOUR_MS },
  medium: { first_response: 4 * HOUR_MS, resolution: 24 * HOUR_MS },
  low: { first_response: 8 * HOUR_MS, resolution: 72 * HOUR_MS },
};

function matches({ intent, tier, priority }: Condition, traits: TicketTraits): boolean {
  return (
    (intent?.some((one) => traits.intents.includes(one)) ?? true) &&
    (tier?.includes(traits.tier ?? "guest") ?? true) &&
    (priority?.includes(traits.priority) ?? true)
  );
}

/** Where a card goes, and whom it calls. */
export interface CardRoute {
  /** Null when no triage channel is set. */
  channel: Address | null;
  leads: Address[];
}

export function routeFor(
  policy: Policy,
  roster: Roster,
  traits: TicketTraits,
  isEscalated: boolean,
): CardRoute {
  const rule = policy.routing.find(({ when }) => matches(when, traits));
  const quietChannel = isEscalated ? null : policy.tickets.cards;
  return {
    channel: quietChannel ?? rule?.channel ?? roster.triage,
    leads: rule?.leads ?? namedLeads(roster),
  };
}

export function targetsFor(policy: Policy, traits: TicketTraits): Targets {
  const rule = policy.deadlines.find(({ when }) => matches(when, traits));
  const { first_response, next_response, resolution } = rule ?? STANDARD_TARGETS[traits.priority];
  return {
    firstResponse: first_response,
    nextResponse: next_response ?? first_response,
    resolution,
    ...(rule?.around_the_clock && { isAroundTheClock: true }),
  };
}
