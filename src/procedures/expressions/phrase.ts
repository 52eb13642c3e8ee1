import type { Phrase, Scope } from "../../domain/procedures.ts";
import { BadExpression, Expression } from "./expression.ts";

const TO_WRITE_A_BRACE = 'To show a brace itself, write {"{"} or {"}"}';
/** Inside an expression: a text in quotes, or a brace. */
const TOKEN = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[{}]/g;

/** Where the brace that opens `text` is closed. */
function closingBrace(text: string): number {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === "{") depth++;
    if (token === "}" && --depth === 0) return index;
  }
  throw new BadExpression(`a { is never closed. ${TO_WRITE_A_BRACE}`);
}

function split(written: string): (string | Expression)[] {
  const parts: (string | Expression)[] = [];
  let rest = written;
  while (rest !== "") {
    const brace = rest.search(/[{}]/);
    if (brace !== 0) {
      const words = brace === -1 ? rest : rest.slice(0, brace);
      parts.push(words);
      rest = rest.slice(words.length);
      continue;
    }
    if (rest.startsWith("}")) throw new BadExpression(`a } closes nothing. ${TO_WRITE_A_BRACE}`);
    const end = closingBrace(rest);
    const source = rest.slice(1, end);
    if (source.trim() === "") throw new BadExpression(`{} is empty. Put a name in it. ${TO_WRITE_A_BRACE}`);
    if (/^\{[^:]*\}$/.test(source))
      throw new BadExpression(
        `write ${source} with one pair of braces, not two`,
        "write one pair of braces, not two",
      );
    parts.push(new Expression(source));
    rest = rest.slice(end + 1);
  }
  return parts;
}

function inWords(value: unknown, expression: Expression): string {
  if (Array.isArray(value)) return value.map((item) => inWords(item, expression)).join(", ");
  if (value === null) throw expression.failure("it has no value");
  if (typeof value === "object") throw expression.failure("it is a whole record. Name one of its fields");
  return String(value);
}

/** Words with expressions in braces. What an expression gives is never read for braces in its turn. */
export class TextPhrase implements Phrase {
  readonly expressions: Expression[];
  /** Set when there is one expression and nothing else. */
  readonly only: Expression | null;
  private readonly parts: (string | Expression)[];

  /** Throws a `BadExpression`. */
  constructor(written: string) {
    this.parts = split(written);
    this.expressions = this.parts.filter((part) => part instanceof Expression);
    this.only = (this.parts.length === 1 && this.expressions[0]) || null;
  }

  text(scope: Scope): string {
    return this.parts
      .map((part) => (typeof part === "string" ? part : inWords(part.value(scope), part)))
      .join("");
  }

  value(scope: Scope): unknown {
    return this.only ? this.only.value(scope) : this.text(scope);
  }
}

export type Shape = TextPhrase | number | boolean | null | Shape[] | { [key: string]: Shape };

function fill(shape: Shape, scope: Scope): unknown {
  if (shape instanceof TextPhrase) return shape.value(scope);
  if (Array.isArray(shape)) return shape.map((item) => fill(item, scope));
  if (typeof shape !== "object" || shape === null) return shape;
  return Object.fromEntries(Object.entries(shape).map(([key, item]) => [key, fill(item, scope)]));
}

function expressionsIn(shape: Shape): Expression[] {
  if (shape instanceof TextPhrase) return shape.expressions;
  return typeof shape === "object" && shape !== null ? Object.values(shape).flatMap(expressionsIn) : [];
}

/** A tool's argument: a phrase, a constant, or a list or a record of those. */
export class Argument implements Phrase {
  readonly shape: Shape;
  readonly expressions: Expression[];
  readonly line: number;

  constructor(shape: Shape, line: number) {
    this.shape = shape;
    this.expressions = expressionsIn(shape);
    this.line = line;
  }

  text(scope: Scope): string {
    return this.shape instanceof TextPhrase ? this.shape.text(scope) : JSON.stringify(this.value(scope));
  }

  value(scope: Scope): unknown {
    return fill(this.shape, scope);
  }
}
