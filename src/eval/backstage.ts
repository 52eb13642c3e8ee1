import type { Sql } from "../infra/postgres/database.ts";
import { pendingApprovals } from "../pending/approvals.ts";
import { readAudit } from "../tools/audit.ts";
import { WRITE_TOOLS } from "../tools/policy.ts";
import type { Call } from "../tools/procedure-calls.ts";
import type { StubbedPlugins } from "./stubs.ts";

/** More than one turn can add. */
const AUDIT_ENTRIES = 200;
/** Every hand-off uses these, and `tickets` and `escalates` check them. */
const HANDING_OFF = ["create_ticket", "escalate_ticket"];

export interface Calls {
  writes: Call[];
  /** No stub fits these. */
  unexpected: Call[];
}

/** What goes on out of an asker's sight, in a database that holds only their conversation. */
export class Backstage {
  private readonly sql: Sql;
  private readonly plugins: StubbedPlugins;
  private readonly seen = new Set<string>();

  constructor(sql: Sql, plugins: StubbedPlugins) {
    this.sql = sql;
    this.plugins = plugins;
  }

  /** The number of the latest. */
  async waitingApproval(): Promise<string | undefined> {
    return (await pendingApprovals(this.sql)).at(-1)?.id;
  }

  /** Those since it was last asked. Of a built-in tool's arguments, the audit log has only the ids. */
  async takeCalls(): Promise<Calls> {
    const entries = await readAudit(this.sql, { limit: AUDIT_ENTRIES, ids: {} });
    const builtIn = entries
      .filter(({ id, outcome }) => !this.seen.has(id) && outcome === "ok")
      .filter(({ action }) => WRITE_TOOLS.includes(action) && !HANDING_OFF.includes(action))
      .map(({ action, ids }) => ({ tool: action, args: ids }));
    for (const { id } of entries) this.seen.add(id);
    const { writes, unexpected } = this.plugins;
    return { writes: [...writes.splice(0), ...builtIn], unexpected: unexpected.splice(0) };
  }
}
