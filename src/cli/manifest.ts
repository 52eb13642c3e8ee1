import { writeFile } from "node:fs/promises";
import { Argument, Command } from "commander";
import { PLATFORMS } from "../../adapters/platforms.ts";
import { readPolicy } from "../app/config.ts";
import { SetupError } from "../domain/errors.ts";
import { errorText } from "../domain/text.ts";
import { readEnvironment } from "../infra/config/environment.ts";
import { PACKAGE } from "../infra/package-path.ts";
import { print } from "./common/output.ts";

const DESCRIPTION = "Answers support questions, opens tickets and fetches a person.";
const names = [...PLATFORMS.keys()];

export const manifest = new Command("manifest")
  .description("write what a platform's admin uploads to create the app")
  .addArgument(new Argument("<platform>").choices(names))
  .option("--url <address>", "the public https address of this service")
  .option("-o, --out <file>", "where to write it (default: text is printed, a package is saved here)")
  .addHelpText("after", `\nExample:\n  deskhand manifest ${names[0]}`)
  .action(async (platform: string, { url, out }: { url?: string; out?: string }) => {
    if (url !== undefined && !(URL.canParse(url) && url.startsWith("https://"))) {
      throw new SetupError("--url must be an https address, such as https://support.example.com.");
    }
    const environment = readEnvironment();
    const { name } = readPolicy(environment).bot;
    const options = {
      name,
      description: DESCRIPTION,
      version: PACKAGE.version,
      publicUrl: url?.replace(/\/+$/, ""),
    };
    const made = await PLATFORMS.get(platform)?.manifest(options, environment);
    if (!made) return;
    const path = out ?? ("fileName" in made ? made.fileName : undefined);
    if (path === undefined) return print(String(made.content).trimEnd());
    await writeFile(path, made.content).catch((error) => {
      throw new SetupError(`Cannot write ${path}: ${errorText(error)}`);
    });
    print(`Wrote ${path}. Next, follow docs/${platform}.md.`);
  });
