import { stripVTControlCharacters } from "node:util";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { maskSecrets } from "../../domain/secrets.ts";
import { truncate } from "../../domain/text.ts";
import { packagePath } from "../../infra/package-path.ts";
import { hideSecrets, quote, secretsOf } from "./failures.ts";
import type { PluginSettings } from "./settings.ts";

const KEPT_LENGTH = 16_000;
const LINES_SHOWN = 4;
const LINE_LENGTH = 200;

/** How `scripts/child-guard.js` reports the command's end, since the SDK does not give the exit code. */
const ENDING = /^child-guard: (exited|cannot run) (.+)$/m;

/** A plug-in's process, and what it says on standard error. */
export class Child extends StdioClientTransport {
  private readonly settings: PluginSettings;
  private stderrText = "";
  private hasBeenCalled = false;

  constructor(command: string, settings: PluginSettings) {
    const { args, cwd, env } = settings;
    // The SDK adds only PATH, HOME and the like to `env`.
    const guarded = [packagePath("scripts", "child-guard.js"), command, ...args];
    super({ command: process.execPath, args: guarded, cwd, env, stderr: "pipe" });
    this.settings = settings;
    this.stderr?.on("data", (chunk: Buffer) => this.keep(chunk.toString()));
  }

  override send(message: Parameters<StdioClientTransport["send"]>[0]): Promise<void> {
    if ("method" in message && message.method === "tools/call") this.hasBeenCalled = true;
    return super.send(message);
  }

  /** Why it has ended, and the remedy. Null while it runs. */
  ending(): string | null {
    const [, kind, detail = ""] = ENDING.exec(this.stderrText) ?? [];
    if (!kind) return null;
    if (kind === "exited")
      return `it exited with ${detail}${this.lastWords()}. Run its command by hand to see more`;
    const command = quote(this.settings.command, secretsOf(this.settings));
    return detail === "ENOENT"
      ? `cannot run ${command}: it was not found. Install it, or give its full path as command, with its arguments under args`
      : `cannot run ${command} (${detail}). Check that it is a program that Deskhand's user may run`;
  }

  /** To end a sentence with. Once it has been called, it may have logged a customer's data, so nothing is repeated. */
  lastWords(): string {
    if (this.hasBeenCalled) return "";
    const secrets = secretsOf(this.settings);
    const lines = maskSecrets(hideSecrets(stripVTControlCharacters(this.stderrText), secrets))
      .split(/[\r\n]+/)
      .filter((line) => line.trim() && !ENDING.test(line));
    // Of Node's stack trace, the line that names the error comes first.
    const named = lines.findLast((line) => /^\w*Error\b/.test(line));
    const shown = (named ? [named] : lines.slice(-LINES_SHOWN)).map((line) =>
      truncate(quote(line, secrets), LINE_LENGTH),
    );
    return shown.length > 0 ? `, after saying "${shown.join(" / ")}"` : "";
  }

  private keep(text: string): void {
    const all = this.stderrText + text;
    // By whole lines, since half of a secret would not be recognised.
    this.stderrText = all.length > KEPT_LENGTH ? all.slice(-KEPT_LENGTH).replace(/^.*/, "") : all;
  }
}
