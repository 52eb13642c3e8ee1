import type { Intent } from "../../domain/intent.ts";
import type { Priority } from "../../domain/records.ts";
import { HOUR_MS } from "../../infra/time.ts";
import type { Condition, Policy, RoutingRule } from "./schema.ts";

export interface Case {
  intents: Intent[];
  /** A guest has none. */
  tier: string | undefined;
  priority: Priority;
}

export interface Targets {
  first_response: number;
  resolution: number;
}

const STANDARD_TARGETS: Record<Priority, Targets> = {
  high: { first_response: HOUR_MS, resolution: 8 * HOUR_MS },
  medium: { first_response: 4 * HOUR_MS, resolution: 24 * HOUR_MS },
  low: { first_response: 8 * HOUR_MS, resolution: 72 * HOUR_MS },
};

function matches({ intent, tier, priority }: Condition, subject: Case): boolean {
  return (
    (intent?.some((one) => subject.intents.includes(one)) ?? true) &&
    (tier?.includes(subject.tier ?? "guest") ?? true) &&
    (priority?.includes(subject.priority) ?? true)
  );
}

export function routeFor(policy: Policy, subject: Case): RoutingRule | undefined {
  return policy.routing.find(({ when }) => matches(when, subject));
}

export function targetsFor(policy: Policy, subject: Case): Targets {
  return policy.deadlines.find(({ when }) => matches(when, subject)) ?? STANDARD_TARGETS[subject.priority];
}
