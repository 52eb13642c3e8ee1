const BAR_WIDTH = 30;

export function drawProgress(done: number, total: number, unit = ""): void {
  if (!process.stderr.isTTY) return;
  const filled = Math.min(Math.round((BAR_WIDTH * done) / Math.max(total, 1)), BAR_WIDTH);
  const count = `${done}/${total} ${unit}`.trimEnd();
  process.stderr.write(
    `\r[${"#".repeat(filled).padEnd(BAR_WIDTH, "-")}] ${count}${done >= total ? "\n" : ""}`,
  );
}
