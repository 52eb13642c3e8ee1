import { inject } from "vitest";
import { combineFindings } from "../../../graphs/support/findings.ts";
import { serveRecords } from "../../../graphs/support/records/serve.ts";
import { readDetails } from "../../../graphs/support/understand/details.ts";
import { loadConfig } from "../../../src/app/config.ts";
import { createCore } from "../../../src/app/core.ts";
import { replyAsText, say } from "../../../src/domain/reply.ts";
import { outsideCall } from "../../../src/domain/tools.ts";
import { createWording } from "../../../src/domain/wording.ts";
import { silentLog, testDatabase } from "../../support/servers.ts";

/** Look-ups on the demo's records, with the request given, so that no classifier has a say. */
export async function recordsDesk(templates = {}) {
  const { db, rows } = await testDatabase();
  const config = loadConfig({ DATA_DIR: inject("dataDir") });
  const { gateway } = await createCore({ config, db, adapters: [], wake: async () => {}, log: silentLog });
  const wording = createWording("Deskhand", templates);

  /** `who` is a role, or a customer's id. `label` is `intent.topic`. */
  async function ask(who, label, text) {
    const customerId = typeof who === "number" ? who : null;
    const context = outsideCall({
      id: "test:sam",
      name: "Sam",
      role: customerId ? "customer" : who,
      customerId,
    });
    const turn = {
      input: { caller: context.caller, content: { text } },
      tools: { call: (tool, args) => gateway.call(tool, args, context) },
      character: { wording, formatTime: (time) => time.toISOString() },
      analytics: { timeZone: "UTC" },
      line: (...template) => say(wording(...template)),
    };
    const [intent, topic] = label.split(".");
    const served = await serveRecords([{ intent, topic }], readDetails(text), { focus: null }, turn);
    const { records, lines, obstacle } = combineFindings(served);
    return replyAsText([...records, ...lines]) || obstacle;
  }
  return { ask, rows };
}
