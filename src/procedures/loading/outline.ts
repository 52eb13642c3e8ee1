import { suggest } from "../../domain/slips.ts";
import type { Path } from "../../infra/config/yaml-file.ts";
import { type Kind, STEPS, type Written } from "./schema.ts";
import type { Source } from "./source.ts";

const KINDS = Object.keys(STEPS) as Kind[];

/** A step whose keys are right. Its words and its place among the others have yet to be checked. */
export type Outlined<Of extends Kind = Kind> = {
  [One in Of]: { kind: One; keys: Written<One>; path: Path; otherwise: Outlined[] | null };
}[Of];

function kindOf(source: Source, written: unknown, path: Path): Kind | null {
  const isStep = typeof written === "object" && written !== null && !Array.isArray(written);
  const keys = isStep ? Object.keys(written) : [];
  const [kind, second] = keys.filter((key): key is Kind => Object.hasOwn(STEPS, key));
  if (kind && !second) return kind;

  const all = `The steps are ${KINDS.join(", ")}`;
  const [first] = keys;
  if (second) source.refuseKey(path, second, `is a step of its own. Start it with a dash, as "- ${second}:"`);
  else if (first) source.refuseKey(path, first, `is not a step. ${suggest(first, KINDS, all)}`);
  else source.refuse(path, `a step is written with a colon, as "- say: Hello". ${all}`);
  return null;
}

/** Leaves out the steps that it refuses. */
export function outline(source: Source, steps: unknown[], listPath: Path): Outlined[] {
  return steps.flatMap((written, index) => {
    const path = [...listPath, index];
    const kind = kindOf(source, written, path);
    const keys = kind && source.read<Written<Kind>>(STEPS[kind], written, path);
    if (!keys) return [];
    const otherwise =
      "otherwise" in keys && keys.otherwise ? outline(source, keys.otherwise, [...path, "otherwise"]) : null;
    return [{ kind, keys, path, otherwise } as Outlined];
  });
}
