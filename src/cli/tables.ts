import { renderReply } from "../../adapters/terminal/render.ts";
import { type Reply, say } from "../domain/reply.ts";
import { print } from "./context.ts";

export function table(title: string, columns: string[], rows: string[][]): Reply {
  return [rows.length > 0 ? { type: "table", title: `${title}:`, columns, rows } : say(`${title}: none`)];
}

export function printTable(title: string, columns: string[], rows: string[][]): void {
  printReply(table(title, columns, rows));
}

export function printReply(reply: Reply): void {
  print(renderReply(reply, { withButtons: false }));
}
