import { isStaff, type Person, type Role } from "../domain/people.ts";
import { allSteps, type Procedure, toolUsesOf } from "../domain/procedures.ts";
import { suggest } from "../domain/slips.ts";
import { pluginOf } from "../domain/tools.ts";
import { atLine } from "../infra/config/yaml-file.ts";
import { mayUse, type Tool } from "../tools/tool.ts";
import { typeMistakes } from "./argument-types.ts";
import { Argument } from "./expressions/phrase.ts";
import { asSchema, mainFormOf, propertyOf, type Schema, typesOf } from "./json-schema.ts";
import type { LoadedProcedure } from "./loading/parse.ts";

type Described = Pick<Tool, "listing" | "policy" | "isOpen" | "dataSchema">;

export type Describe = (tool: string) => Described | undefined;

/** One that was not loaded from a file has no list of its expressions. */
type Checked = Procedure & Partial<Pick<LoadedProcedure, "mentions">>;

interface Remark {
  line: number;
  text: string;
}

type Use = ReturnType<typeof toolUsesOf>[number];

function someone(role: Role): Person {
  return { id: "", name: "", role, customerId: null };
}

function kindMistakes({ tool, isWrite }: Use, { policy, listing }: Described): string[] {
  if (isWrite) return policy.write ? [] : [`${tool} only reads. Use a read step for it`];
  if (!policy.write) return [];
  if (listing.annotations?.readOnlyHint)
    return [
      `${tool} needs a lead's approval, so a read step cannot use it. Take its approval away in the policy`,
    ];
  const orElse = pluginOf(tool) ? ", or if it only reads, give it `read_only: true` in the policy" : "";
  return [`${tool} counts as a write. Use a confirm and a write step for it${orElse}`];
}

function accessMistakes({ tool }: Use, { policy }: Described, who: Role[]): string[] {
  const barred = who.filter((role) => !mayUse(policy, someone(role)));
  if (barred.length === 0) return [];
  const orElse = pluginOf(tool) ? ", or the tool's access in the policy" : "";
  return [
    `${tool} cannot be used by ${barred.join(" or ")}, since its access is ${policy.access}. Change who${orElse}`,
  ];
}

function missingArguments({ tool, args }: Use, { listing, isOpen }: Described, who: Role[]): string[] {
  return (listing.inputSchema.required ?? []).flatMap((name) => {
    if (Object.hasOwn(args, name)) return [];
    if (isOpen(name)) return `${tool} needs the argument ${name}. Add it under with`;
    return who.map(someone).some(isStaff)
      ? `${tool} needs the argument ${name}, which is filled in only for customers. Add it under with, or change who`
      : [];
  });
}

function argumentMistakes(use: Use, { listing, isOpen }: Described, { who, values }: Procedure): Remark[] {
  const schema = asSchema(listing.inputSchema);
  const known = Object.keys(schema.properties ?? {});
  const isForStaff = who.map(someone).every(isStaff);
  return Object.entries(use.args).flatMap(([name, given]) => {
    const line = given instanceof Argument ? given.line : use.line;
    const property = propertyOf(schema, name);
    if (!property) {
      // The gateway lets only staff give an argument that is not listed.
      if (isForStaff && schema.additionalProperties) return [];
      const advice = suggest(name, known, `It takes ${known.join(", ") || "none"}`);
      return { line, text: `${use.tool} has no argument ${name}. ${advice}` };
    }
    // A pinned argument may be given, as long as it names the asker's own account.
    const isPinned = pluginOf(use.tool) !== null || name === "customer_id";
    if (!isForStaff && !isOpen(name) && !isPinned)
      return { line, text: `only staff can give ${use.tool} the argument ${name}. Remove it, or change who` };
    const mistakes = given instanceof Argument ? typeMistakes(given.shape, property, values) : [];
    return mistakes.map((mistake) => ({ line, text: `${name} of ${use.tool} ${mistake}` }));
  });
}

/** `isCertain` is false where the schema leaves room for fields that it does not list. */
function unlistedField(
  schema: Schema,
  [field, ...rest]: string[],
): { words: string; isCertain: boolean } | null {
  if (field === undefined) return null;
  const types = typesOf(schema);
  // Text may hold JSON, which is parsed.
  if (types && !types.includes("object") && !types.includes("string"))
    return { words: `${field}, since it is not a record there`, isCertain: true };
  const form = mainFormOf(schema);
  const property = propertyOf(form, field);
  if (property) return unlistedField(property, rest);
  const known = Object.keys(form.properties ?? {});
  if (known.length === 0 || form.patternProperties) return null;
  const advice = suggest(field, known, `It lists ${known.join(", ")}`);
  return { words: `${field}. ${advice}`, isCertain: form.additionalProperties === false };
}

function unlistedFields(procedure: Checked, describe: Describe): (Remark & { isCertain: boolean })[] {
  return toolUsesOf(procedure).flatMap(({ tool, as }) => {
    const described = describe(tool);
    const schema = asSchema(described?.dataSchema ?? described?.listing.outputSchema?.properties?.data);
    return (procedure.mentions ?? []).flatMap(({ expression, line }) =>
      expression.paths.flatMap(([name, ...fields]) => {
        const found = name === as && unlistedField(schema, fields);
        return found
          ? { line, text: `the result of ${tool} has no field ${found.words}`, isCertain: found.isCertain }
          : [];
      }),
    );
  });
}

/** An approval's card is read by all staff, and its words may hold anything that was read. */
function leadsOnlyMistakes(procedure: Procedure, describe: Describe): Remark[] {
  const uses = toolUsesOf(procedure);
  const hasApproval =
    allSteps(procedure.steps).some((step) => step.kind === "change" && step.approval) ||
    uses.some(({ tool }) => describe(tool)?.policy.write?.approve);
  return uses
    .filter(({ tool, isWrite }) => hasApproval && !isWrite && describe(tool)?.policy.access === "lead")
    .map(({ tool, line }) => ({
      line,
      text: `${tool} is for leads only, and an approval's card would show its result to all staff. Take the approval away, or change the tool's access`,
    }));
}

function placed({ file }: Procedure, remarks: Remark[]): string[] {
  const lines = remarks.toSorted((a, b) => a.line - b.line).map(({ line, text }) => atLine(file, line, text));
  return [...new Set(lines)];
}

/** Why the procedure cannot run with the tools as they are now. Each names the file and the line. */
export function mistakesAgainstTools(procedure: Checked, describe: Describe): string[] {
  const remarks = toolUsesOf(procedure).flatMap((use): Remark[] => {
    const { tool, line } = use;
    const described = describe(tool);
    if (!described) {
      const advice = "`deskhand tools list` shows the tools, and any plug-in that is down";
      return [{ line, text: `there is no tool ${tool}. ${advice}` }];
    }
    const ofTheStep = [
      ...kindMistakes(use, described),
      ...accessMistakes(use, described, procedure.who),
      ...missingArguments(use, described, procedure.who),
    ];
    return [...ofTheStep.map((text) => ({ line, text })), ...argumentMistakes(use, described, procedure)];
  });
  const fields = unlistedFields(procedure, describe).filter(({ isCertain }) => isCertain);
  return placed(procedure, [...remarks, ...fields, ...leadsOnlyMistakes(procedure, describe)]);
}

function isOpenWithoutProcedure(tool: Described | undefined): boolean {
  const { write, isOnlyForProcedures } = tool?.policy ?? {};
  return write !== undefined && !write.approve && !write.confirm && !isOnlyForProcedures;
}

/** What lets it run, but probably not as its writer meant. */
export function warningsAgainstTools(procedure: Checked, describe: Describe): string[] {
  const approvals = allSteps(procedure.steps)
    .flatMap((step) => (step.kind === "change" && step.approval?.when ? step.writes : []))
    .filter(({ tool }) => describe(tool)?.policy.write?.approve)
    .map(({ tool, line }) => ({
      line,
      text: `the policy has a lead approve every call of ${tool}, whatever this procedure's when says. Give the tool \`only_in_procedures: true\` to leave that to the procedure`,
    }));
  const unguarded = toolUsesOf(procedure)
    .filter(({ tool, isWrite }) => isWrite && pluginOf(tool) && isOpenWithoutProcedure(describe(tool)))
    .map(({ tool, line }) => ({
      line,
      text: `without this file, a model could call ${tool} with nobody asked. Give the tool \`only_in_procedures: true\``,
    }));
  const fields = unlistedFields(procedure, describe).filter(({ isCertain }) => !isCertain);
  return placed(procedure, [...approvals, ...unguarded, ...fields]);
}
