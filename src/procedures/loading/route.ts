import type { Expression } from "../expressions/expression.ts";
import type { Samples } from "../expressions/samples.ts";

const OF_ASKER = { "asker.name": "Ann", "asker.role": "customer", "asker.customer_id": 1 };

interface Supplied {
  isValue: boolean;
  /** The values whose answers can change it, itself among them. */
  dependsOn: string[];
  /** A write has been made since it was supplied. */
  isSettled: boolean;
}

/** What is known at one step, on the one way through the procedure that leads there. */
export class Route {
  readonly names = new Map<string, Supplied>();
  /** Of the names whose type the file tells. No name is given twice, so all branches share them. */
  readonly samples: Samples;
  /** The values that decide whether the `otherwise` blocks around this step are taken. */
  decidedBy: string[] = [];
  /** Something has been said or done since the last question. */
  hasAnswered = false;

  constructor(samples: Samples = new Map(Object.entries(OF_ASKER))) {
    this.samples = samples;
    this.supply("asker", []);
  }

  supply(name: string, from: Expression[], isValue = false): void {
    const dependsOn = [...this.valuesBehind(from), ...(isValue ? [name] : [])];
    this.names.set(name, { isValue, dependsOn, isSettled: false });
  }

  settle(): void {
    for (const [name, supplied] of this.names) this.names.set(name, { ...supplied, isSettled: true });
  }

  /** The way into an `otherwise`, which these expressions decide on. */
  branch(deciding: Expression[]): Route {
    const route = new Route(this.samples);
    for (const [name, supplied] of this.names) route.names.set(name, supplied);
    route.decidedBy = [...this.decidedBy, ...this.valuesBehind(deciding)];
    return route;
  }

  private valuesBehind(expressions: Expression[]): string[] {
    const names = expressions.flatMap(({ paths }) => paths.map(([name]) => name));
    return [...new Set(names.flatMap((name) => this.names.get(name)?.dependsOn ?? []))];
  }
}
