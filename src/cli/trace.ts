import { Command } from "commander";
import { renderTrace } from "../../adapters/terminal/render.ts";
import { SetupError } from "../domain/errors.ts";
import { replyAsText } from "../domain/reply.ts";
import { cleanText, minute, plural } from "../domain/text.ts";
import { historyOf, type PastMessage, recentConversations } from "../messaging/history.ts";
import { findConversation } from "../tickets/records.ts";
import { withContext } from "./common/context.ts";
import { wholeNumber } from "./common/options.ts";
import { print, printJson, printTable } from "./common/output.ts";

function describe(message: PastMessage): string {
  const { at, sender, content, status, reason, traceId, attempts, error, report, reply, replyStatus } =
    message;
  const facts = [
    reason ? `${status}: ${reason}` : status,
    attempts !== null && attempts > 1 && plural(attempts, "attempt"),
    traceId && `trace ${traceId}`,
  ];
  const lines = [
    `${minute(at)}  ${sender}  (${facts.filter(Boolean).join(", ")})`,
    (content.press ? `[${content.press.action}] ${content.text}` : content.text).replace(/^/gm, "> "),
    error && `Last error: ${error}`,
  ];
  const answer = reply && `Reply (${replyStatus}):\n${replyAsText(reply).replace(/^/gm, "  ")}`;
  return [
    cleanText(lines.filter(Boolean).join("\n")),
    report && renderTrace(report.trace),
    answer && cleanText(answer),
  ]
    .filter(Boolean)
    .join("\n");
}

export const trace = new Command("trace")
  .description("show a conversation's turns, node by node; with no argument, list the latest conversations")
  .argument("[conversation]", "its id or key, a --thread name, a ticket's number, or a trace id from the log")
  .option("--limit <count>", "how many of the latest to show", wholeNumber, 20)
  .option("--json", "print JSON")
  .addHelpText("after", "\nExample:\n  deskhand trace 41")
  .action((name: string | undefined, { limit, json }: { limit: number; json?: boolean }, command: Command) =>
    withContext(command, {}, async ({ storage: { db } }) => {
      if (name === undefined) {
        const recent = await recentConversations(db, limit);
        const rows = recent.map(({ id, key, startedBy, lastAt }) => [minute(lastAt), id, startedBy, key]);
        return json
          ? printJson(recent)
          : printTable("Conversations", ["Last (UTC)", "Id", "Started by", "Key"], rows);
      }
      const id = await findConversation(db, cleanText(name));
      if (!id) throw new SetupError(`No conversation goes by ${name}. \`deskhand trace\` lists the latest.`);
      const history = await historyOf(db, id, limit);
      if (json) return printJson(history);
      print(history.map(describe).join("\n\n") || "Its messages are past their retention.");
    }),
  );
