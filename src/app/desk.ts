import { createWebAdapter } from "../../adapters/web/adapter.ts";
import { createWebhooks } from "../../adapters/webhook/adapter.ts";
import type { Desk } from "../desk/desk.ts";
import { publishTicket } from "../desk/events.ts";
import { workOn } from "../desk/work.ts";
import type { Adapter } from "../domain/adapter.ts";
import { createWording } from "../domain/wording.ts";
import { publicUrlOf } from "../infra/config/settings.ts";
import type { Log } from "../infra/log.ts";
import type { Database } from "../infra/postgres/database.ts";
import type { Wake } from "../infra/queue.ts";
import { Outbox } from "../messaging/outbox/outbox.ts";
import { Identity } from "../people/identity.ts";
import type { Roster } from "../people/roster.ts";
import type { Config } from "./config.ts";
import { records } from "./records.ts";

export async function createDesk(
  { settings, policy, mail }: Config,
  db: Database,
  chats: Adapter[],
  wake: Wake,
  log: Log,
): Promise<Desk> {
  const roster: Roster = {
    triage: settings.DESKHAND_TRIAGE ?? null,
    leads: settings.DESKHAND_LEADS,
    staff: settings.DESKHAND_STAFF,
    rules: policy.routing,
  };
  const adapters = [
    ...chats,
    createWebAdapter(async (id) => (await records.customer(db, id))?.name, settings.PUBLIC_URL),
    ...(mail ? [await mail()] : []),
    ...(Object.keys(policy.webhooks).length > 0 ? [createWebhooks(policy.webhooks)] : []),
  ];
  const desk: Desk = {
    db,
    outbox: new Outbox(wake),
    policy,
    roster,
    log,
    publicUrl: publicUrlOf(settings),
    records: {
      ...records,
      async changeTicket(sql, id, by, change) {
        await records.changeTicket(sql, id, by, change);
        await publishTicket(desk, workOn(sql, desk.outbox), "ticket.updated", id);
      },
    },
    wording: createWording(policy.bot.name, policy.templates),
    adapters: new Map(adapters.map((adapter) => [adapter.platform, adapter])),
    identity: new Identity(db, roster),
  };
  return desk;
}
