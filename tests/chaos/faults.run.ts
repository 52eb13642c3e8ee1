import { expect, test } from "vitest";
import { printTable } from "../support/crowd.ts";
import { NOTHING_WRONG, runChaos } from "./chaos.ts";
import { ALL_AT_ONCE, ONE_AT_A_TIME } from "./faults.ts";

const PHASES = [
  ...ONE_AT_A_TIME.map((phase) => ({ ...phase, threads: 14 })),
  { ...ALL_AT_ONCE, threads: 32 },
];
const COLUMNS = {
  messages: "Messages",
  killed: "Kills",
  streamed: "Streamed",
  lost: "Lost",
  halfWritten: "Half written",
  doubledTickets: "Tickets x2",
  doubledInSlack: "Slack x2",
  outOfOrder: "Out of order",
  teamsInWindow: "Teams x2, in window",
  teamsOutsideWindow: "outside",
};

async function runAndPrint(program, backend) {
  // The baseline has no stream to be killed in.
  const phases = PHASES.filter(({ name }) => program === "deskhand" || !name.includes("mid-stream"));
  const results = await runChaos(program, backend, phases);
  const counted = Object.keys(COLUMNS);
  const rows = results.map((result) => [
    result.name,
    ...counted.map((key) => result[key]),
    result.recoveryMs ? (result.recoveryMs / 1000).toFixed(1) : "",
  ]);
  const totals = counted.map((key) => results.reduce((sum, result) => sum + result[key], 0));
  printTable(
    `${program}, with the queue on ${backend}`,
    ["Fault", ...Object.values(COLUMNS), "Recovery (s)"],
    [...rows, ["Total", ...totals, ""]],
  );
  return results;
}

test.each(["Postgres", "Redis"])("Deskhand keeps its promises with the queue on %s", async (backend) => {
  for (const result of await runAndPrint("deskhand", backend)) {
    expect.soft(result).toMatchObject({ ...NOTHING_WRONG, crashed: 0 });
    expect.soft(result.recoveryMs, result.name).toBeLessThan(15_000);
  }
});

test("the baseline does not, which shows that the counts can fail", async () => {
  const results = await runAndPrint("baseline", "Redis");
  for (const count of ["lost", "doubledTickets", "doubledInSlack", "outOfOrder"])
    expect
      .soft(
        results.some((result) => result[count] > 0),
        count,
      )
      .toBe(true);
});
