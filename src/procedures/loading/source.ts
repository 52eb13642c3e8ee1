import { isMap, isPair, isScalar, visit } from "yaml";
import type { z } from "zod";
import { suggest } from "../../domain/slips.ts";
import { type Fault, FileMistake, type Path, safeKey, YamlFile } from "../../infra/config/yaml-file.ts";

/** Why a line that looks right is not YAML, by what it holds. */
const HINTS: [RegExp, string][] = [
  [/^ *\t/, "Indent with spaces, not tabs"],
  [/^ *[^\S ]|[:-][^\S \t]/, "Use ordinary spaces. This line has another kind, such as a no-break space"],
  [/^```/, "Remove the lines of backticks around it"],
  [
    /^[\s-]*(?!with:|options:)\w+: +[{!*&@`%"']/,
    "Put the whole value in quotes, or on the next line after >",
  ],
  [/\w\{|\} *\w|\w \{/, "Put a value that has braces in quotes"],
  [/: .*:(?: |$)/, "Put a value that has a colon in quotes"],
];

/** As in a postcode, a phone number or a long id. */
const CHANGED_NUMBER = /^(?:0[\dxo]|\+|\d{16}|\d+e\d)/i;

/** These hold sentences. Where one is unfinished, a # is as likely to be more of it as a comment. */
const KEYS_OF_SENTENCES = ["ask", "confirm", "approve", "receipt", "say", "hand_off"];

/** A procedure's file, with the mistakes that have been found in it. */
export class Source {
  private readonly yaml: YamlFile;
  private readonly text: string;
  private readonly faults: Fault[] = [];

  constructor(file: string, text: string) {
    this.text = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
    this.yaml = new YamlFile(file, this.text);
  }

  /** Throws a `FileMistake` if the file is not YAML, or if YAML reads it otherwise than a person would. */
  values(): unknown {
    let values: unknown;
    try {
      values = this.yaml.values();
    } catch (error) {
      throw error instanceof FileMistake
        ? new FileMistake(error.faults.map((one) => this.hinted(one)))
        : error;
    }
    this.findMisreadings();
    this.throwIfRefused();
    return values;
  }

  lineOf(path: Path, key?: string): number {
    return this.yaml.lineOf(path, key);
  }

  /** `safeText` is for places that anyone may read. */
  refuse(path: Path, text: string, safeText = text): void {
    this.add(this.lineOf(path), text, safeText);
  }

  refuseKey(path: Path, key: string, words: string): void {
    this.add(this.lineOf(path, key), `${key} ${words}`, `${safeKey(key)} ${words}`);
  }

  /** The value at `path` as the schema reads it. Null if it was refused. */
  read<Value>(schema: z.ZodType<Value>, written: unknown, path: Path): Value | null {
    const { data, error } = schema.safeParse(written);
    for (const issue of error?.issues ?? []) {
      const at = [...path, ...issue.path];
      if (issue.code !== "unrecognized_keys") {
        const subject = issue.path.findLast((key) => typeof key === "string") ?? "the file";
        this.refuse(at, `${subject} ${issue.message}`);
        continue;
      }
      for (const key of issue.keys) {
        const advice = suggest(key, issue.message.split(", "), `The keys here are ${issue.message}`);
        this.refuseKey(at, key, `is not a key here. ${advice}`);
      }
    }
    return data ?? null;
  }

  get isRefused(): boolean {
    return this.faults.length > 0;
  }

  mistake(): FileMistake {
    return new FileMistake(this.faults.toSorted((a, b) => a.line - b.line));
  }

  throwIfRefused(): void {
    if (this.isRefused) throw this.mistake();
  }

  private add(line: number, text: string, safeText = text): void {
    if (this.faults.some((fault) => fault.line === line && fault.text === text)) return;
    this.faults.push({ file: this.yaml.name, line, text, safeText });
  }

  private hinted(fault: Fault): Fault {
    const line = this.text.split("\n")[fault.line - 1] ?? "";
    const hint = HINTS.find(([shape]) => shape.test(line))?.[1];
    return hint
      ? { ...fault, text: `${fault.text}. ${hint}`, safeText: `${fault.safeText}. ${hint}` }
      : fault;
  }

  /** Each of these is valid YAML, which drops or changes part of what was meant. */
  private findMisreadings(): void {
    visit(this.yaml.document, {
      Node: (_, node, ancestors) => {
        const [start = 0, end = 0] = node.range ?? [];
        const refuse = (text: string): void => this.add(this.yaml.lineAt(start), text);
        if (node.tag && !node.tag.startsWith("tag:yaml.org,2002:str"))
          refuse("YAML drops a word that starts with !. Put the whole value in quotes");
        if (isMap(node) && node.flow && node.items.some((pair) => pair.value === null))
          refuse(
            'YAML does not read this as text. Put a value that has braces or commas in quotes, as in "{name}"',
          );
        if (!isScalar(node) || node.type !== "PLAIN") return;
        if (/^[“‘][^“”]*[”’]$/.test(node.source ?? ""))
          refuse('YAML keeps curly quotes as part of the value. Write straight ones (")');
        const pair = ancestors.at(-1);
        const isSentence = isPair(pair) && KEYS_OF_SENTENCES.includes(String(pair.key));
        const isUnfinished = isSentence && !/[.?!]$/.test(node.source ?? "");
        if ((isUnfinished ? /^[ \t]+#/ : /^[ \t]+#(?:\S| [\d{])/).test(this.text.slice(end)))
          refuse("YAML drops what follows a #. Put the whole value in quotes, or a comment on its own line");
        if (
          typeof node.value === "number" &&
          (CHANGED_NUMBER.test(node.source ?? "") || !Number.isFinite(node.value))
        )
          refuse("YAML would change this number. Put it in quotes");
      },
    });
  }
}
