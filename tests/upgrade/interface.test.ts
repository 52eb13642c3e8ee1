import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { z } from "zod";
import { packagePath } from "../../src/infra/package-path.ts";
import { breaksBetween, fieldNames, schemaNames } from "./interface/names.js";
import { readInterface } from "./interface/read.ts";
import { filesOf, releases } from "./releases.ts";

test("all that a release offered to programs is still there", async () => {
  const { names, failures } = await readInterface(packagePath());
  const breaks = releases().flatMap((version) => {
    const released = readFileSync(filesOf(version).names, "utf8").trimEnd().split("\n");
    return breaksBetween(released, names).map((found) => `${version}, ${found}`);
  });
  const report = [...breaks, ...failures.map((failure) => `could not read ${failure}`)];
  expect(releases()).not.toEqual([]);
  expect(breaks.length, `See "A release" in CONTRIBUTING.md.\n${report.join("\n")}\n`).toBe(0);
});

const id = z.int();
const size = z.enum(["small", "large"]);

test.each([
  ["a new optional argument", { id, size: size.optional(), note: z.string().optional() }, []],
  ["an argument that is no longer required", { id: id.optional(), size: size.optional() }, []],
  ["a new choice", { id, size: z.enum(["small", "medium", "large"]).optional() }, []],
  [
    "a new optional group with a required part",
    { id, size: size.optional(), to: z.object({ id }).optional() },
    [],
  ],
  ["a lost argument", { size: size.optional() }, ["gone or changed: tool.id"]],
  ["a lost choice", { id, size: z.enum(["small"]).optional() }, ["gone or changed: tool.size = large"]],
  ["an argument that is now required", { id, size }, ["new demand: tool requires size"]],
])("the comparison on %s", (_change, shape, breaks) => {
  const namesOf = (fields) => schemaNames("tool", z.object(fields).toJSONSchema({ io: "input" }));
  expect(breaksBetween(namesOf({ id, size: size.optional() }), namesOf(shape))).toEqual(breaks);
});

test("a field is named by its path, also when it is null or only some items have it", () => {
  expect(fieldNames("json ", { items: [{ id: 1 }, { owner: null }] })).toEqual([
    "json .items",
    "json .items[].id",
    "json .items[].owner",
  ]);
});
