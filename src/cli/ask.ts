import { Command } from "commander";
import { parsePersona } from "../../adapters/terminal/persona.ts";
import { renderReply } from "../../adapters/terminal/render.ts";
import { SetupError } from "../domain/errors.ts";
import { withContext } from "./common/context.ts";
import {
  type ConversationOptions,
  openChat,
  renderExchange,
  saveFiles,
  threadName,
  withConversationOptions,
} from "./common/conversation.ts";
import { print, printJson } from "./common/output.ts";

export const ask = withConversationOptions(new Command("ask"), "guest")
  .description("send one message and print the reply")
  .argument("<text...>", "the message")
  .option("--json", "print reply, intents, tickets, sources, files, escalation and trace as JSON")
  .addHelpText("after", '\nExample:\n  deskhand ask --demo --as staff "Show me customer 5"')
  .action(async (words: string[], options: ConversationOptions & { json?: boolean }, command: Command) => {
    const persona = parsePersona(options.as);
    const thread = threadName(options.thread);
    const text = words.join(" ");
    if (!text.trim()) throw new SetupError("The message is empty. Give its text after the options.");

    await withContext(command, {}, async (context) => {
      const exchange = await (await openChat(context))(persona, thread, { text });
      if (!options.json)
        return print(renderExchange(exchange, context, { buttons: false, trace: options.trace ?? false }));
      const { reply, intents, tickets, sources, escalation, trace } = exchange;
      printJson({
        reply: renderReply(reply, { withButtons: false }),
        intents,
        tickets,
        sources,
        files: saveFiles(exchange, context),
        escalation,
        trace,
      });
    });
  });
