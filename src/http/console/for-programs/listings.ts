import type { Listing } from "../../../../adapters/web/page-types.ts";
import { listChannels } from "../../../desk/channel-list.ts";
import { findGaps } from "../../../desk/help-gaps.ts";
import type { Adapters } from "../../../domain/adapter.ts";
import { minute, truncate } from "../../../domain/text.ts";
import type { Readiness } from "../../../health/readiness.ts";
import { readStatus } from "../../../health/status.ts";
import type { Sql } from "../../../infra/postgres/database.ts";

const GAP_DAYS = 30;

export async function gapListings(sql: Sql): Promise<Listing[]> {
  const rows = (await findGaps(sql, GAP_DAYS)).map(({ question, variants, unanswered, unhelpful }) => ({
    cells: [truncate([question, ...variants].join(" · "), 300), String(unanswered), String(unhelpful)],
  }));
  return [
    {
      title: `Questions that the help pages missed in the last ${GAP_DAYS} days`,
      columns: ["Asked as", "Unanswered", "Not helpful"],
      rows,
    },
  ];
}

export async function failureListings(sql: Sql): Promise<Listing[]> {
  const { failures, waiting } = await readStatus(sql);
  const columns = ["What", "Why", "When (UTC)"];
  return [
    {
      title: "Failed",
      columns,
      rows: failures.map(({ id, what, reason, at }) => ({ id, cells: [what, reason, minute(at)] })),
    },
    {
      title: "Waiting",
      columns,
      rows: waiting.map(({ what, reason, at }) => ({ cells: [what, reason, minute(at)] })),
    },
  ];
}

export async function channelListings(sql: Sql, adapters: Adapters): Promise<Listing[]> {
  const rows = (await listChannels(sql, [...adapters.values()])).map(({ channel, name, linkedTo, mode }) => ({
    id: channel,
    cells: [name || channel, linkedTo?.name ?? "", mode],
  }));
  return [{ title: "Channels", columns: ["Channel", "Linked to", "Mode"], rows }];
}

export function healthListings({ status, checks }: Readiness, isPaused = false): Listing[] {
  const rows = Object.entries({ model: "none is configured", ...checks }).map((cells) => ({ cells }));
  const title = `The service is ${status}${isPaused ? ", and the bot is paused" : ""}`;
  return [{ title, columns: ["Part", "State"], rows }];
}
