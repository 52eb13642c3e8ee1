import { factsOf } from "../../../desk/channel-life/store.ts";
import { capitalised } from "../../../domain/capitalised.ts";
import { platformName } from "../../../domain/platform-names.ts";
import { failureInWords } from "../../../domain/send-failures.ts";
import { truncate } from "../../../domain/text.ts";
import type { Broadcast } from "../../../incidents/broadcasts/store.ts";
import { broadcastKindsOf } from "../../../incidents/for-console.ts";
import type { Work } from "../../../messaging/failures.ts";
import { Names } from "../names.ts";
import type { ConsoleOptions } from "../options.ts";

const REASON_LENGTH = 300;

const FOR_STAFF: Partial<Record<Work["kind"], string>> = {
  card: "A card for staff",
  note: "A note under a card",
  update: "An update of a card",
  alert: "An alert for staff",
};

/** A platform's own code, such as `msg_too_long`, is read as words where we have none for it. */
export function reasonInWords(reason: string): string {
  const words = failureInWords(reason)
    .replace(/\bI am\b/, "the bot is")
    .replace("let me", "let the bot");
  const text = /^[a-z_]+$/.test(words) ? words.replaceAll("_", " ") : words;
  return capitalised(truncate(text, REASON_LENGTH)) || "No reason was recorded";
}

function whatItIs(
  { kind, ticketId }: Work,
  name: string | undefined,
  broadcast: Broadcast["kind"] | undefined,
): string {
  if (broadcast === "announcement") return name ? `An announcement to ${name}` : "An announcement";
  if (broadcast) return `An update on an incident to ${name ?? "someone"}`;
  if (kind === "message") return `A message from ${name ?? "someone"}`;
  if (kind === "reply") return `The bot's answer to ${name ?? "someone"}`;
  return FOR_STAFF[kind] ?? `A ${ticketId === null ? "notice" : "reply"} to ${name ?? "someone"}`;
}

/** By id, what each one is, such as "A reply to Gil Novak in #billing". */
export async function workInWords(
  { db, adapters }: Pick<ConsoleOptions, "db" | "adapters">,
  work: Work[],
): Promise<Map<string, string>> {
  const names = await Names.find(
    { db, adapters },
    work.flatMap(({ person }) => person ?? []),
  );
  const broadcasts = await broadcastKindsOf(
    db,
    work.flatMap(({ kind, id }) => (kind === "notice" ? id.slice(1) : [])),
  );
  async function inWords(one: Work): Promise<string> {
    if (one.kind === "mail") return "An email";
    if (one.kind === "event") return `An event for the webhook “${one.channel?.replace(/^\w+:/, "")}”`;
    const channelName = one.channel && (await factsOf(db, one.channel))?.name;
    const where = channelName ? `#${channelName}` : platformName(one.platform);
    const broadcast = one.kind === "notice" ? broadcasts.get(one.id.slice(1)) : undefined;
    return `${whatItIs(one, names.get(one.person ?? ""), broadcast)} in ${where}`;
  }
  return new Map(await Promise.all(work.map(async (one) => [one.id, await inWords(one)] as const)));
}
