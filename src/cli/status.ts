import { Command } from "commander";
import { renderReply } from "../../adapters/terminal/render.ts";
import { type Reply, say } from "../domain/reply.ts";
import { readStatus, type Status } from "../pipeline/status.ts";
import { print, withContext } from "./context.ts";

function minute(at: Date): string {
  return at.toISOString().slice(0, 16).replace("T", " ");
}

function table(title: string, columns: string[], rows: string[][]): Reply {
  return [rows.length > 0 ? { type: "table", title: `${title}:`, columns, rows } : say(`${title}: none`)];
}

function describe({ messages, postsWaiting, escalations, failures }: Status): Reply {
  const counts = Object.entries(messages).map(([status, count]) => `${count} ${status}`);
  return [
    say(`Messages: ${counts.join(", ")}\nPosts waiting: ${postsWaiting}`),
    ...table(
      "Open escalations",
      ["When (UTC)", "Ticket", "From", "Reason", "Card"],
      escalations.map(({ at, ticket, person, reason, card }) => [
        minute(at),
        ticket ? `#${ticket}` : "",
        person,
        reason,
        card,
      ]),
    ),
    ...table(
      "Failures",
      ["When (UTC)", "What", "Why"],
      failures.map(({ at, what, reason }) => [minute(at), what, reason]),
    ),
  ];
}

export const status = new Command("status")
  .description("show what is waiting, what has failed, and the open escalations")
  .option("--json", "print JSON")
  .addHelpText("after", "\nExample:\n  deskhand status --demo")
  .action((options: { json?: boolean }, command: Command) =>
    withContext(command, {}, async ({ storage }) => {
      const current = await readStatus(storage.db);
      print(
        options.json
          ? JSON.stringify(current, null, 2)
          : renderReply(describe(current), { withButtons: false }),
      );
    }),
  );
