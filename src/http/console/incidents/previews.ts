import { z } from "zod";
import { isChannelAddress } from "../../../../adapters/platforms.ts";
import type { BroadcastPreview } from "../../../../adapters/web/incident-types.ts";
import { withLinksAsMarkdown } from "../../../domain/links-in-text.ts";
import type { Outcome } from "../../../domain/outcome.ts";
import { type Person, splitAddress } from "../../../domain/people.ts";
import { platformName } from "../../../domain/platform-names.ts";
import type { Preview } from "../../../incidents/broadcasts/previews.ts";
import type { Transaction } from "../../../infra/postgres/database.ts";
import type { Actor } from "../../../tickets/actor.ts";
import { Refusal } from "../../browser-rules.ts";
import { refuseUnlessLead, runCommand } from "../commands.ts";
import { recordId, typedWords } from "../input.ts";
import { addressesIn, type NameSources, Names } from "../names.ts";
import type { ConsoleOptions } from "../options.ts";
import { bodyOf } from "./lists.ts";

type Options = Pick<ConsoleOptions, "db" | "adapters" | "incidents">;

/** As the audit log calls them in a chat. */
const ACTIONS = { update: "incident_update", resolution: "incident_resolve", announcement: "announce" };

const common = z.object({ text: typedWords });

export const previewRequest = z.discriminatedUnion(
  "kind",
  [
    common.extend({ kind: z.enum(["update", "resolution"]), incidentId: recordId }),
    common.extend({
      kind: z.literal("announcement"),
      audience: typedWords.pipe(z.string().min(1, "Say whom it is for.").max(300)),
    }),
  ],
  "Only an update, a resolution or an announcement can be sent.",
);

type PreviewRequest = z.infer<typeof previewRequest>;

function prepare(
  { incidents: { previews } }: Options,
  tx: Transaction,
  actor: Actor,
  request: PreviewRequest,
): Promise<Preview> {
  const words = { words: request.text, markdown: withLinksAsMarkdown(request.text) };
  if (request.kind === "announcement")
    return previews.ofAnnouncement(tx, actor, { ...words, audience: request.audience });
  const { incidentId, kind } = request;
  return previews.ofUpdate(tx, actor, { ...words, incidentId, resolves: kind === "resolution" });
}

/** A chat shows a person, or a channel whose name is not known, by its address. */
async function withNames(sources: NameSources, lines: string[]): Promise<string[]> {
  const people = lines.flatMap(addressesIn).filter((address) => !isChannelAddress(address));
  const names = await Names.find(sources, people);
  return lines.map((line) => {
    const channel = addressesIn(line).find(isChannelAddress);
    const otherwise = channel && `a ${platformName(splitAddress(channel).platform)} channel`;
    return names.inPlaceOfAddresses(line, otherwise);
  });
}

/** Stores the words, and says who would get them. A refusal is thrown. */
export async function previewFor(
  options: Options,
  person: Person,
  request: PreviewRequest,
): Promise<BroadcastPreview> {
  const { db } = options;
  const action = ACTIONS[request.kind];
  await refuseUnlessLead(db, person, action);
  const args = "incidentId" in request ? { incident_id: request.incidentId } : {};
  const { text, preview }: Outcome & { preview?: BroadcastPreview } = await runCommand(
    db,
    person,
    // With no key, since a second preview does no harm, and a stored answer would keep the recipients' names.
    { action, args },
    async (tx) => {
      const { broadcast, ...shown } = await prepare(options, tx, { person, origin: "console" }, request);
      return { text: shown.summary, preview: { ...shown, id: broadcast.id, body: bodyOf(broadcast) } };
    },
  );
  if (!preview) throw new Refusal(409, text);
  return { ...preview, recipients: await withNames(options, preview.recipients) };
}
