import { Command } from "commander";
import { SetupError } from "../domain/errors.ts";
import { plural } from "../domain/text.ts";
import { failedIn, retryFailed } from "../messaging/retry.ts";
import { withContext } from "./common/context.ts";
import { print } from "./common/output.ts";

export const retry = new Command("retry")
  .description("run failed messages and posts again; what they had already done is not done twice")
  .argument("[ids...]", "as `deskhand status` shows them; with none, all that failed")
  .addHelpText("after", "\nExample:\n  deskhand retry m41 p97")
  .action((ids: string[], _options: object, command: Command) =>
    withContext(command, {}, async ({ storage }) => {
      const only = ids.length > 0 ? failedIn(ids) : null;
      const { messageIds, postIds } = await retryFailed(storage.db, only);
      print(
        `${plural(messageIds.length, "message")} and ${plural(postIds.length, "post")} now wait for a worker.`,
      );
      const missed = ids.filter((id) => !(id[0] === "m" ? messageIds : postIds).includes(id.slice(1)));
      if (missed.length > 0)
        throw new SetupError(
          `Not failed, or not something that can be retried: ${missed.join(", ")}. \`deskhand status\` shows the ids.`,
        );
    }),
  );
