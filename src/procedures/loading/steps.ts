import type {
  AskStep,
  ChangeStep,
  CheckStep,
  ReadStep,
  Step,
  ValueOption,
  ValueSpec,
  WriteStep,
} from "../../domain/procedures.ts";
import { suggest } from "../../domain/slips.ts";
import { pluginOf } from "../../domain/tools.ts";
import type { Path } from "../../infra/config/yaml-file.ts";
import { POLICIES } from "../../tools/policy.ts";
import type { Expression } from "../expressions/expression.ts";
import { isReserved } from "../expressions/language.ts";
import { asType, optionsFrom } from "../expressions/options.ts";
import type { Argument, TextPhrase } from "../expressions/phrase.ts";
import { sampleOfType } from "../expressions/samples.ts";
import type { Outlined } from "./outline.ts";
import type { Route } from "./route.ts";
import type { Source } from "./source.ts";
import type { Wording } from "./wording.ts";

function expressionsOf(args: Record<string, Argument>): Expression[] {
  return Object.values(args).flatMap(({ expressions }) => expressions);
}

/** Turns a file's steps into those that run, and refuses any that could not. */
export class StepBuilder {
  private readonly source: Source;
  private readonly wording: Wording;
  private readonly plugins: string[] | undefined;
  /** The line that gives each name. */
  private readonly given = new Map<string, number>();

  /** Without `plugins`, a tool of any plug-in is accepted. */
  constructor(source: Source, wording: Wording, plugins: string[] | undefined) {
    this.source = source;
    this.wording = wording;
    this.plugins = plugins;
  }

  build(outlined: Outlined[], route: Route): Step[] {
    const steps: Step[] = [];
    const rest = [...outlined];
    for (let next = rest.shift(); next; next = rest.shift()) {
      const step = this.step(next, rest, route);
      if (step) steps.push(step);
      if (next.kind !== "hand_off" && next.kind !== "ask_again") continue;
      if (rest[0])
        this.source.refuse(
          rest[0].path,
          `this step can never be reached, since it follows ${next.kind}. Move it up, or remove it`,
        );
      return steps;
    }
    if (!route.hasAnswered)
      this.source.refuse(
        outlined.at(-1)?.path ?? [],
        "the procedure would end here with nothing said or done. Add a say, a write or a hand_off",
      );
    return steps;
  }

  /** A change takes its further steps from `rest`. */
  private step(step: Outlined, rest: Outlined[], route: Route): Step | null {
    const at = [...step.path, step.kind];
    switch (step.kind) {
      case "ask":
        return this.ask(step, route);
      case "read":
        return this.read(step, route);
      case "check":
        return this.check(step, route);
      case "confirm":
        return this.change(step, rest, route);
      case "approve":
        this.source.refuse(at, "an approve must stand between a confirm and its write. Move it there");
        return null;
      case "write":
        this.source.refuse(
          at,
          "a write needs a confirm just before it. Only an approve or another write may stand between",
        );
        this.supply(step, [], route);
        route.hasAnswered = true;
        return null;
      case "say":
        route.hasAnswered = true;
        return { kind: "say", text: this.wording.phrase(step.keys.say, at, route) };
      case "ask_again":
        this.checkAskAgain(step.keys.ask_again, at, route);
        return { kind: "ask_again", name: step.keys.ask_again };
      case "hand_off":
        return { kind: "hand_off", reason: this.wording.phrase(step.keys.hand_off, at, route) };
    }
  }

  private ask(step: Outlined<"ask">, route: Route): AskStep {
    const { keys, path } = step;
    const { as: name, type = "text", label = name.replaceAll("_", " ") } = keys;
    const question = this.wording.phrase(keys.ask, [...path, "ask"], route);
    if (keys.choices && keys.options)
      this.source.refuseKey(path, "options", "cannot go with choices. Keep one of them");
    const choices = keys.choices ? this.choices(keys.choices, type, [...path, "choices"]) : null;

    let options: AskStep["options"] = null;
    const from: Expression[] = [];
    if (keys.options) {
      const at = (key: string): Path => [...path, "options", key];
      const list = this.wording.expression(keys.options.from, "list", at("from"), route);
      const withOption = route.branch([]);
      withOption.supply("option", []);
      const value = this.wording.phrase(keys.options.value, at("value"), withOption);
      if (!keys.options.value.includes("{"))
        this.source.refuse(
          at("value"),
          'value would be the same for every option. Write it with braces, as "{option.id}"',
        );
      const words = keys.options.label
        ? this.wording.phrase(keys.options.label, at("label"), withOption)
        : value;
      options = optionsFrom(list, { value, label: words }, type);
      from.push(list);
    }
    this.supply(step, from, route);
    route.samples.set(name, sampleOfType(type));
    route.hasAnswered = false;
    return { kind: "ask", value: { name, label, type, choices }, question, options };
  }

  private choices(written: ValueOption[], type: ValueSpec["type"], path: Path): ValueOption[] {
    return written.map(({ value, label }, index) => {
      const typed = asType(value, type);
      if (typed === null)
        this.source.refuse([...path, index], `this choice is not of the type ${type}. Change one of them`);
      if (
        written
          .slice(0, index)
          .some((other) => String(other.value) === String(value) || other.label === label)
      )
        this.source.refuse([...path, index], "this choice is listed twice. Remove one");
      return { value: typed ?? value, label };
    });
  }

  private read(step: Outlined<"read">, route: Route): ReadStep {
    const { keys, path } = step;
    this.checkTool(keys.read, [...path, "read"]);
    const args = this.wording.args(keys.with, [...path, "with"], route);
    const failed = route.branch(expressionsOf(args));
    failed.supply("error", expressionsOf(args));
    const otherwise = step.otherwise && this.build(step.otherwise, failed);
    this.supply(step, expressionsOf(args), route);
    const line = this.source.lineOf(path, "read");
    return { kind: "read", tool: keys.read, args, as: keys.as ?? null, line, otherwise };
  }

  private check({ keys, path, otherwise }: Outlined<"check">, route: Route): CheckStep {
    const condition = this.wording.expression(keys.check, "bool", [...path, "check"], route);
    return { kind: "check", condition, otherwise: this.build(otherwise ?? [], route.branch([condition])) };
  }

  private change({ keys, path }: Outlined<"confirm">, rest: Outlined[], route: Route): ChangeStep | null {
    const question = this.wording.phrase(keys.confirm, [...path, "confirm"], route);
    let approval: ChangeStep["approval"] = null;
    if (rest[0]?.kind === "approve") {
      approval = this.approval(rest[0], route);
      rest.shift();
    }
    const writes: WriteStep[] = [];
    while (rest[0]?.kind === "write") {
      writes.push(this.write(rest[0], question, writes, route));
      rest.shift();
    }
    route.settle();
    route.hasAnswered = true;
    const [first, ...others] = writes;
    if (first) return { kind: "change", question, approval, writes: [first, ...others] };
    this.source.refuse(
      path,
      "a confirm needs a write just after it, or an approve and then a write. For any other question, use ask",
    );
    return null;
  }

  private approval({ keys, path }: Outlined<"approve">, route: Route): ChangeStep["approval"] {
    return {
      when: keys.when ? this.wording.expression(keys.when, "bool", [...path, "when"], route) : null,
      reason: this.wording.phrase(keys.approve, [...path, "approve"], route),
      waitMs: keys.within ?? null,
    };
  }

  private write(
    step: Outlined<"write">,
    question: TextPhrase,
    earlier: WriteStep[],
    route: Route,
  ): WriteStep {
    const { keys, path } = step;
    this.checkTool(keys.write, [...path, "write"]);
    const args = this.wording.args(keys.with, [...path, "with"], route);
    for (const [argument, { expressions }] of Object.entries(args)) {
      const names = expressions.flatMap(({ paths }) => paths.map(([name]) => name));
      const result = names.find((name) => earlier.some((write) => write.as === name));
      if (result)
        this.source.refuse(
          [...path, "with", argument],
          `${result} is not known yet when the asker confirms this write. Give this write a confirm of its own`,
        );
    }
    const isShown = (expression: Expression): boolean =>
      !expression.varies || question.expressions.some((words) => words.shows(expression));
    this.supply(step, expressionsOf(args), route);
    return {
      tool: keys.write,
      args,
      as: keys.as ?? null,
      line: this.source.lineOf(path, "write"),
      receipt: this.wording.phrase(keys.receipt, [...path, "receipt"], route),
      unshown: Object.keys(args).filter((name) => !args[name]?.expressions.every(isShown)),
    };
  }

  private checkAskAgain(name: string, path: Path, route: Route): void {
    const supplied = route.names.get(name);
    if (!supplied?.isValue) {
      const values = [...route.names].flatMap(([known, { isValue }]) => (isValue ? [known] : []));
      const advice = suggest(name, values, "Give the name that follows `as` in an ask step");
      this.source.refuse(path, `no earlier step on the way here asks for ${name}. ${advice}`);
    } else if (supplied.isSettled) {
      this.source.refuse(
        path,
        `${name} cannot be asked again, since a write has been made after it. Ask for a new value`,
      );
    } else if (!route.decidedBy.includes(name)) {
      this.source.refuse(
        path,
        `the procedure could never end, since every answer leads back here. Put ask_again in the otherwise of a check or a read that uses ${name}`,
      );
    }
  }

  private checkTool(tool: string, path: Path): void {
    const plugin = pluginOf(tool);
    if (plugin === null && !Object.hasOwn(POLICIES, tool)) {
      const advice = suggest(tool, Object.keys(POLICIES), `A plug-in's tool is written as PLUGIN__${tool}`);
      this.source.refuse(path, `there is no built-in tool ${tool}. ${advice}`);
    } else if (plugin !== null && this.plugins && !this.plugins.includes(plugin)) {
      const advice = suggest(plugin, this.plugins, "Add it under mcpServers");
      this.source.refuse(path, `the policy has no plug-in ${plugin}. ${advice}`);
    }
  }

  private supply(
    { kind, keys, path }: Outlined<"ask" | "read" | "write">,
    from: Expression[],
    route: Route,
  ): void {
    const name = keys.as;
    if (name === undefined) return;
    const at = [...path, "as"];
    const line = this.given.get(name);
    if (isReserved(name)) this.source.refuse(at, `${name} has a meaning of its own. Choose another name`);
    else if (line)
      this.source.refuse(at, `the name ${name} is already given on line ${line}. Choose another`);
    this.given.set(name, this.source.lineOf(at));
    route.supply(name, from, kind === "ask");
  }
}
