import { pipeline } from "node:stream/promises";
import { renderReply } from "../../../adapters/terminal/render.ts";
import { type Reply, say } from "../../domain/reply.ts";

const BAR_WIDTH = 30;

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Writes to standard output no faster than it is read. */
export async function printAll(pieces: AsyncIterable<string>): Promise<void> {
  await pipeline(pieces, process.stdout, { end: false }).catch((error) => {
    // A reader that has had enough, as with `| head`, is no failure.
    if (error.code !== "EPIPE") throw error;
  });
}

export function table(title: string, columns: string[], rows: string[][]): Reply {
  return [rows.length > 0 ? { type: "table", title: `${title}:`, columns, rows } : say(`${title}: none`)];
}

export function printTable(title: string, columns: string[], rows: string[][]): void {
  printReply(table(title, columns, rows));
}

export function printReply(reply: Reply): void {
  print(renderReply(reply, { withButtons: false }));
}

export function drawProgress(done: number, total: number, unit = ""): void {
  if (!process.stderr.isTTY) return;
  const filled = Math.min(Math.round((BAR_WIDTH * done) / Math.max(total, 1)), BAR_WIDTH);
  const count = `${done}/${total} ${unit}`.trimEnd();
  process.stderr.write(
    `\r[${"#".repeat(filled).padEnd(BAR_WIDTH, "-")}] ${count}${done >= total ? "\n" : ""}`,
  );
}

/** Beside a command's output, and in place of a bar of progress if one is drawn. */
export function printNotice(notice: string): void {
  process.stderr.write(`${process.stderr.isTTY ? "\r\x1b[K" : ""}${notice}\n`);
}
