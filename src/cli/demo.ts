import { Command } from "commander";
import { parsePersona } from "../../adapters/terminal/persona.ts";
import { isolated } from "../app/config.ts";
import { hasOwnPolicy, withDemoShop } from "../app/demo-shop.ts";
import { DEMO_PEOPLE, DEMO_PROCEDURE } from "../demo/examples.ts";
import { withContext } from "./common/context.ts";
import { openChat, renderExchange, threadName } from "./common/conversation.ts";
import { print } from "./common/output.ts";

export const demo = new Command("demo")
  .description("play the example requests with their traces, on a throwaway copy of the sample data")
  .addHelpText("after", "\nExample:\n  deskhand demo")
  .action((_options: object, command: Command) =>
    withContext(command, { data: () => "scratch" }, async (real) => {
      const hasShop = !hasOwnPolicy(real.config);
      const config = hasShop ? await withDemoShop(isolated(real.config)) : isolated(real.config);
      const context = { ...real, config };
      const chat = await openChat(context);
      const play = async (as: string, texts: string[]): Promise<void> => {
        const thread = threadName(undefined);
        for (const text of texts) {
          const exchange = await chat(parsePersona(as), thread, { text });
          print(`${as}> ${text}\n\n${renderExchange(exchange, context, { buttons: true, trace: true })}\n`);
        }
      };
      for (const { as, examples } of DEMO_PEOPLE) for (const text of examples) await play(as, [text]);
      if (hasShop) await play(DEMO_PROCEDURE.as, [DEMO_PROCEDURE.request, ...DEMO_PROCEDURE.answers]);
    }),
  );
