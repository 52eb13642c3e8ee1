import { Command } from "commander";
import { openPlatforms } from "../app/config.ts";
import { type Reply, say } from "../domain/reply.ts";
import { minute } from "../domain/text.ts";
import { readStatus, type Status } from "../health/status.ts";
import { withContext } from "./common/context.ts";
import { printJson, printReply, table } from "./common/output.ts";

function items(title: string, list: Status["failures"]): Reply {
  return table(
    title,
    ["Id", "When (UTC)", "What", "Why"],
    list.map(({ id, at, what, reason }) => [id, minute(at), what, reason]),
  );
}

function describe({
  problems,
  messages,
  postsWaiting,
  paused,
  unanswered,
  approvals,
  topics,
  escalations,
  waiting,
  failures,
}: Status & { problems: string[] }): Reply {
  const counts = Object.entries(messages).map(([status, count]) => `${count} ${status}`);
  return [
    ...problems.map((problem) => say(`Problem: ${problem}.`)),
    say(`Messages: ${counts.join(", ")}\nPosts waiting: ${postsWaiting}`),
    ...(paused ? [say("Answering is paused.")] : []),
    ...(unanswered > 0 ? [say(`People waiting for an answer, with no ticket yet: ${unanswered}`)] : []),
    ...approvals.map(say),
    ...topics.map((topic) => say(`Waiting for a lead. ${topic}`)),
    ...table(
      "Open escalations",
      ["When (UTC)", "Ticket", "From", "Reason", "Card", "With"],
      escalations.map(({ at, ticket, person, reason, card, owner }) => [
        minute(at),
        ticket ? `#${ticket}` : "",
        person,
        reason,
        card,
        owner ?? "",
      ]),
    ),
    ...items("Waiting", waiting),
    ...items("Failures", failures),
    ...(failures.length > 0 ? [say("`deskhand retry` runs these again.")] : []),
  ];
}

export const status = new Command("status")
  .description("show what is wrong, what is waiting, what has failed, and the open escalations")
  .option("--json", "print JSON")
  .addHelpText("after", "\nExample:\n  deskhand status --demo")
  .action((options: { json?: boolean }, command: Command) =>
    withContext(command, {}, async ({ config, storage, log }) => {
      const { findProblems } = await import("../health/problems.ts");
      const current = {
        problems: await findProblems(
          storage.db,
          await openPlatforms(config, storage.db, log),
          Object.keys(config.policy.mcpServers),
          config.policy.procedures.map(({ name }) => name),
          Object.keys(config.policy.trackers),
        ),
        ...(await readStatus(storage.db)),
      };
      if (options.json) printJson(current);
      else printReply(describe(current));
    }),
  );
