import { createInterface } from "node:readline";
import { Command } from "commander";
import { parsePersona } from "../../adapters/terminal/persona.ts";
import { dim } from "../../adapters/terminal/render.ts";
import { SetupError } from "../domain/errors.ts";
import type { Content } from "../domain/message.ts";
import { type Button, buttonsIn } from "../domain/reply.ts";
import { type Context, withContext } from "./common/context.ts";
import {
  type ConversationOptions,
  openChat,
  renderExchange,
  threadName,
  withConversationOptions,
} from "./common/conversation.ts";
import { print } from "./common/output.ts";

const HELP = "/as customer:5 changes who you are, /1 presses a button, /trace shows each step, /quit leaves.";

async function chatUntilQuit(context: Context, options: ConversationOptions): Promise<void> {
  const thread = threadName(options.thread);
  let who = options.as;
  let persona = parsePersona(who);
  let trace = options.trace ?? false;
  let buttons: Button[] = [];
  /** The button whose form the next line fills. */
  let filling: Button | null = null;
  const chat = await openChat(context);

  async function send(content: Content): Promise<void> {
    const exchange = await chat(persona, thread, content);
    buttons = buttonsIn(exchange.reply);
    print(`\n${renderExchange(exchange, context, { buttons: true, trace })}\n`);
  }

  async function press(button: Button, words: string): Promise<void> {
    if (!button.form && words) return print(dim(`${button.label} takes no words, so nothing was pressed.`));
    if (!button.form || words) return send({ text: words, press: button.press });
    filling = button;
    print(`${button.form.label}\n${dim("Type it on the next line, or /cancel.")}`);
  }

  async function handle(line: string): Promise<void> {
    const waiting = filling;
    filling = null;
    const [, number, words = ""] = /^\/(\d+)(?:\s+(.*))?$/.exec(line) ?? [];
    const button = buttons[Number(number) - 1];
    if (button) return press(button, words);
    if (number) return print(dim(`There is no button ${number}.`));
    if (!/^\/(?:as .*|\w+)$/.test(line)) return waiting ? press(waiting, line) : send({ text: line });
    const [name, argument = ""] = line.slice(1).split(/\s+/);
    if (name === "as") {
      persona = parsePersona(argument);
      who = argument;
      buttons = [];
    } else if (name === "trace") {
      trace = !trace;
      print(dim(`The trace is ${trace ? "on" : "off"}.`));
    } else print(dim(HELP));
  }

  print(dim(HELP));
  const input = createInterface({ input: process.stdin, output: process.stdout });
  let open = true;
  input.once("close", () => {
    open = false;
  });
  void context.interrupted.then(() => input.close());
  const prompt = (): void => {
    input.setPrompt(`${who}> `);
    if (open) input.prompt();
  };

  prompt();
  for await (const typed of input) {
    const line = typed.trim();
    if (line === "/quit" || line === "/exit") break;
    if (line) {
      await handle(line).catch((error) => {
        if (!(error instanceof SetupError)) throw error;
        print(error.message);
      });
    }
    prompt();
  }
  input.close();
}

export const chat = withConversationOptions(new Command("chat"), "staff")
  .description("talk to the bot in this terminal")
  .addHelpText("after", "\nExample:\n  deskhand chat --demo --as customer:12345")
  .action((options: ConversationOptions, command: Command) =>
    withContext(command, { stopsItself: true }, (context) => chatUntilQuit(context, options)),
  );
