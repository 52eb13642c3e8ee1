import { Command } from "commander";
import { parsePersona } from "../../adapters/terminal/persona.ts";
import { isolated } from "../app/config.ts";
import { DEMO_PEOPLE } from "../demo/examples.ts";
import { withContext } from "./common/context.ts";
import { openChat, renderExchange, threadName } from "./common/conversation.ts";
import { print } from "./common/output.ts";

export const demo = new Command("demo")
  .description("play the example requests with their traces, on a throwaway copy of the sample data")
  .addHelpText("after", "\nExample:\n  deskhand demo")
  .action((_options: object, command: Command) =>
    withContext(command, { data: () => "scratch" }, async (real) => {
      const context = { ...real, config: isolated(real.config) };
      const chat = await openChat(context);
      for (const { as, examples } of DEMO_PEOPLE) {
        for (const text of examples) {
          const exchange = await chat(parsePersona(as), threadName(undefined), { text });
          print(`${as}> ${text}\n\n${renderExchange(exchange, context, { buttons: true, trace: true })}\n`);
        }
      }
    }),
  );
