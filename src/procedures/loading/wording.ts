import { suggest } from "../../domain/slips.ts";
import type { Path } from "../../infra/config/yaml-file.ts";
import { BadExpression, Expression } from "../expressions/expression.ts";
import { Argument, type Shape, TextPhrase } from "../expressions/phrase.ts";
import type { Route } from "./route.ts";
import type { Source } from "./source.ts";

const ASKER_FIELDS = ["name", "role", "customer_id"];

/** An expression of the file, for checks that need the tools' schemas. */
export interface Mention {
  expression: Expression;
  line: number;
}

/**
 * Reads the conditions, phrases and arguments of one file, and checks the names in them. What is refused gets a
 * stand-in, so that the file's other mistakes are found too.
 */
export class Wording {
  readonly mentions: Mention[] = [];
  private readonly source: Source;

  constructor(source: Source) {
    this.source = source;
  }

  /** `type` is CEL's name for what it must give. */
  expression(written: string, type: "bool" | "list", path: Path, route: Route): Expression {
    const read = (): Expression => {
      // Braces are not needed here, but they are an easy habit.
      const expression = new Expression(/^\{[^{}]*\}$/.test(written) ? written.slice(1, -1) : written);
      if (expression.type !== "dyn" && !expression.type.startsWith(type))
        throw expression.refusal(
          type === "bool" ? "It must be true or false, as a comparison is" : "It must be a list",
        );
      if (type === "bool" && !expression.varies)
        throw expression.refusal(
          "It is always the same. Name a value or a result in it, with no quotes around the name",
        );
      return expression;
    };
    const expression = this.attempt(path, read) ?? new Expression("null");
    this.checkNames([expression], path, route);
    return expression;
  }

  phrase(written: string, path: Path, route: Route): TextPhrase {
    const phrase = this.attempt(path, () => new TextPhrase(written)) ?? new TextPhrase("");
    this.checkNames(phrase.expressions, path, route);
    return phrase;
  }

  args(
    written: Record<string, unknown> | null | undefined,
    path: Path,
    route: Route,
  ): Record<string, Argument> {
    const entries = Object.entries(written ?? {}).map(([name, value]) => {
      if (value === null) this.source.refuseKey(path, name, "has no value. Give it one, or leave it out");
      return [name, new Argument(this.shape(value, [...path, name], route), this.source.lineOf(path, name))];
    });
    return Object.fromEntries(entries);
  }

  private shape(written: unknown, path: Path, route: Route): Shape {
    if (typeof written === "string") return this.phrase(written, path, route);
    if (Array.isArray(written))
      return written.map((item, index) => this.shape(item, [...path, index], route));
    if (typeof written !== "object" || written === null) return written as Shape;
    return Object.fromEntries(
      Object.entries(written).map(([key, item]) => [key, this.shape(item, [...path, key], route)]),
    );
  }

  private attempt<Read>(path: Path, read: () => Read): Read | null {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof BadExpression)) throw error;
      this.source.refuse(path, error.message, error.safeText);
      return null;
    }
  }

  private checkNames(expressions: Expression[], path: Path, route: Route): void {
    for (const expression of expressions) {
      this.mentions.push({ expression, line: this.source.lineOf(path) });
      this.attempt(path, () => expression.checkTypes(route.samples));
      for (const [name, field] of expression.paths) {
        const problem = problemWithName(name, field, route);
        if (problem) this.source.refuse(path, problem);
      }
    }
  }
}

function problemWithName(name: string, field: string | undefined, route: Route): string | null {
  const supplied = route.names.get(name);
  if (!supplied) {
    const remedy = `Give an earlier step \`as: ${name}\`, or if it is meant as text, put it in quotes`;
    const advice = suggest(name, [...route.names.keys(), "true", "false", "null"], remedy);
    return `no earlier step on the way here supplies ${name}. ${advice}`;
  }
  if (field === undefined) return null;
  if (supplied.isValue)
    return `${name} is an answer, and has no field ${field}. Read its record with a tool first`;
  if (name === "asker" && !ASKER_FIELDS.includes(field))
    return `asker has no field ${field}. ${suggest(field, ASKER_FIELDS, `It has ${ASKER_FIELDS.join(", ")}`)}`;
  return null;
}
