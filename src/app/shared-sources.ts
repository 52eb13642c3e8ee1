import { isDeepStrictEqual } from "node:util";
import type { ToolSource } from "../tools/tool.ts";

interface Entry {
  key: unknown;
  source: ToolSource;
  users: number;
}

/** Keeps a source of tools running from one policy to the next, until the last gateway that uses it closes. */
export class SharedSources {
  private readonly entries = new Set<Entry>();

  /** `key` is all that the source is made from. Only a new key starts one. */
  async open(key: unknown, start: () => Promise<ToolSource>): Promise<ToolSource> {
    const running = [...this.entries].find((entry) => isDeepStrictEqual(entry.key, key));
    const entry = running ?? { key, source: await start(), users: 0 };
    this.entries.add(entry);
    entry.users++;
    const { source } = entry;
    return {
      name: source.name,
      tools: () => source.tools(),
      starting: () => source.starting?.() ?? null,
      problem: () => source.problem(),
      close: async () => {
        if (--entry.users > 0) return;
        this.entries.delete(entry);
        await source.close();
      },
    };
  }
}
