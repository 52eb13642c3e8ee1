import { expect, test } from "vitest";
import { reportsLike } from "../../src/incidents/matching/matching.ts";
import { report } from "../incidents/report.ts";

test("a report is compared with 500 long ones", () => {
  const rows = Array.from({ length: 60 }, (_, at) => `We tried row ${at}, and the team is still waiting.`);
  const text = `Exports hang. ${rows.join(" ")}`;
  const { reading } = report("Exports hang");
  const others = Array.from({ length: 500 }, () => ({ text, reading: { ...reading, request: text } }));

  const start = performance.now();
  reportsLike(report("The export never finishes"), others);
  const took = performance.now() - start;

  process.stdout.write(`500 reports of ${text.length} characters: ${Math.round(took)} ms\n`);
  expect(took).toBeLessThan(5000);
});
