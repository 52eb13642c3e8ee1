import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import { SetupError } from "../../domain/errors.ts";
import { errorText } from "../../domain/text.ts";

const MOST_IN_A_SUMMARY = 5;
/** A key that looks otherwise may be a secret which has slipped out of its place. */
const PLAIN_KEY = /^(?:\d{1,4}|[a-z][a-z_-]{0,29}\d{0,2}|mcpServers)$/;

/** The keys and positions that lead to a value. */
export type Path = PropertyKey[];

export interface Fault {
  file: string;
  line: number;
  text: string;
  /** The same, quoting no value that may be a secret. */
  safeText: string;
}

export function atLine(file: string, line: number, text: string): string {
  return `${file}, line ${line}: ${text}`;
}

export function safeKey(key: string): string {
  return PLAIN_KEY.test(key) ? key : "…";
}

/** Its message is for the operator's terminal, and may quote the file. */
export class FileMistake extends SetupError {
  readonly faults: Fault[];
  /** For logs, health checks and chat. */
  readonly summary: string;

  constructor(faults: Fault[]) {
    super(faults.map(({ file, line, text }) => atLine(file, line, text)).join("\n"));
    this.faults = faults;
    const first = faults
      .slice(0, MOST_IN_A_SUMMARY)
      .map(({ file, line, safeText }) => atLine(file, line, safeText));
    const more = faults.length - first.length;
    this.summary = [...first, ...(more > 0 ? [`and ${more} more`] : [])].join("\n");
  }
}

/** A file that a person wrote, which can say on which line each of its values stands. */
export class YamlFile {
  readonly name: string;
  readonly document: Document;
  private readonly lines = new LineCounter();

  constructor(name: string, text: string) {
    this.name = name;
    this.document = parseDocument(text, { lineCounter: this.lines, prettyErrors: false, logLevel: "error" });
  }

  /** Throws a `FileMistake` if the file is not YAML. */
  values(): unknown {
    const [broken] = this.document.errors;
    if (broken)
      throw this.notYaml(broken.pos[0], broken.message, broken.code.toLowerCase().replaceAll("_", " "));
    this.checkAliases();
    try {
      return this.document.toJS();
    } catch (error) {
      throw this.notYaml(0, errorText(error), "bad alias");
    }
  }

  lineAt(offset: number): number {
    return this.lines.linePos(offset).line;
  }

  /** The line of a value or of one of its keys. For a missing value, that of the nearest thing around it. */
  lineOf(path: Path, key?: string): number {
    const { document } = this;
    for (let depth = path.length; depth >= 0; depth--) {
      const node = depth === 0 ? document.contents : document.getIn(path.slice(0, depth), true);
      const keyNode = isMap(node)
        ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)?.key
        : undefined;
      const found = keyNode ?? node;
      if (isNode(found) && found.range) return this.lineAt(found.range[0]);
    }
    return this.lineAt(0);
  }

  /** The parser does not say where an alias has no anchor, and lets one stand inside its own anchor. */
  private checkAliases(): void {
    visit(this.document, {
      Alias: (_, alias, around) => {
        const anchored = alias.resolve(this.document);
        if (anchored && !around.includes(anchored)) return;
        const why = anchored
          ? `*${alias.source} stands inside &${alias.source}, so it would never end. Write out what it stands for`
          : `Unresolved alias (the anchor must be set before the alias): ${alias.source}`;
        throw this.notYaml(alias.range?.[0] ?? 0, why, "bad alias");
      },
    });
  }

  private notYaml(offset: number, text: string, kind: string): FileMistake {
    const safeText = `this is not valid YAML (${kind})`;
    return new FileMistake([{ file: this.name, line: this.lineAt(offset), text, safeText }]);
  }
}
