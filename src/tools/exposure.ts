import { type Caller, mayShowRecords } from "../domain/people.ts";
import { pluginOf, type ToolArguments, type ToolResult } from "../domain/tools.ts";
import type { ToolPolicy } from "./tool.ts";

/** Stands for Deskhand's own records, internal pages and the history, beside the names of plug-ins. */
const OWN = "";

function holdsInternalPage({ data }: Record<string, unknown>): boolean {
  return Array.isArray(data) && data.some((passage) => passage?.internal === true);
}

/** What a turn has read. A model obeys what it reads, so all that it writes from then on may hold any of it. */
export class Exposure {
  /** Something that only leads may see. */
  hasLeadsOnly = false;
  /** How many values the model has sent to plug-ins, with nobody asked, since it read something that is news to them. */
  valuesSentUnasked = 0;
  private hasRecords = false;
  /** Where anything that is not public came from. */
  private readonly sources = new Set<string>();
  /** By plug-in, what it was sent and what it returned. */
  private readonly exchanges = new Map<string, unknown[]>();

  noteCall(tool: string, policy: ToolPolicy, args: ToolArguments | null, result: ToolResult): void {
    const plugin = pluginOf(tool);
    // "Not found" counts too: it tells what exists.
    if (!policy.isPublic) this.hasRecords = true;
    if (policy.access === "lead") this.noteLeadsOnly();
    else if (plugin) this.exchanges.set(plugin, [...this.knownTo(plugin), args, result]);
    if (!policy.isPublic || (!plugin && holdsInternalPage({ ...result }))) this.sources.add(plugin ?? OWN);
  }

  noteRecords(): void {
    this.hasRecords = true;
    this.sources.add(OWN);
  }

  noteLeadsOnly(): void {
    this.hasLeadsOnly = true;
    this.sources.add(OWN);
  }

  /** The history holds only what this place has seen, so it makes no answer private. */
  noteHistory(): void {
    this.sources.add(OWN);
  }

  /** Whether some of it may not be shown where the caller asked. */
  isTooMuchFor(caller: Caller): boolean {
    return (
      (this.hasRecords && !mayShowRecords(caller)) ||
      (this.hasLeadsOnly && caller.audience.kind !== "private")
    );
  }

  /** Whether any of it is neither public nor from this plug-in. */
  isNewsTo(plugin: string): boolean {
    return [...this.sources].some((source) => source !== plugin);
  }

  knownTo(plugin: string): unknown[] {
    return this.exchanges.get(plugin) ?? [];
  }
}
