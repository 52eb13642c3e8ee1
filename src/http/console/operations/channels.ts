import { Router } from "express";
import { z } from "zod";
import type { ChannelPage, ChannelRow } from "../../../../adapters/web/operations-types.ts";
import { accountName } from "../../../customers/naming.ts";
import { requireCustomer } from "../../../customers/store.ts";
import { factsOf } from "../../../desk/channel-life/store.ts";
import { describeChannels, type ListedChannel, namedChannels } from "../../../desk/channel-list.ts";
import { setMode } from "../../../desk/channels.ts";
import { MODES, modeProblem } from "../../../domain/modes.ts";
import { type Address, splitAddress } from "../../../domain/people.ts";
import { platformName } from "../../../domain/platform-names.ts";
import type { Customer } from "../../../domain/records.ts";
import { isStaffChannel } from "../../../people/roster.ts";
import { Refusal } from "../../browser-rules.ts";
import { channelsOf } from "../channel-lists.ts";
import { answerFor, refuseUnlessLead, runCommand } from "../commands.ts";
import { read, recordId } from "../input.ts";
import type { ConsoleOptions } from "../options.ts";
import { paged } from "./paging.ts";

type Options = Pick<ConsoleOptions, "db" | "adapters" | "roster" | "channels">;

const channelId = z.string().regex(/^\w+:[!-~]{1,200}$/);
const listQuery = z.object({
  q: z.string().trim().max(200, "That name is too long to look for.").default(""),
});

/** One platform that does not answer hides no other's channels. */
async function knownChannels({
  db,
  adapters,
}: Options): Promise<{ named: [Address, string][]; unreachable: string[] }> {
  const unreachable: string[] = [];
  const patient = [...adapters.values()].map((adapter) => ({
    platform: adapter.platform,
    async channels() {
      const listed = await channelsOf(adapter).catch(() => null);
      if (listed === null) unreachable.push(platformName(adapter.platform));
      return listed ?? [];
    },
  }));
  return { named: await namedChannels(db, patient), unreachable };
}

function accountOf(customer: Customer | null): ChannelRow["account"] {
  return customer && { id: customer.id, name: accountName(customer) };
}

async function rowOf({ db, roster }: Options, listed: ListedChannel): Promise<ChannelRow> {
  const { channel, mode, linkedTo, proposed } = listed;
  const { platform, id } = splitAddress(channel);
  return {
    id: channel,
    name: listed.name || (await factsOf(db, channel))?.name || `Unnamed channel (${id})`,
    platform: platformName(platform),
    mode,
    isForStaff: isStaffChannel(roster, channel),
    account: accountOf(linkedTo),
    proposed: accountOf(proposed),
  };
}

export function channelRoutes(options: Options): Router {
  const { db, roster, channels } = options;
  return Router()
    .get("/channels/list", async ({ query }, response) => {
      const wanted = read(listQuery, query).q.replace(/^#/, "").toLowerCase();
      const { named, unreachable } = await knownChannels(options);
      const found = named.filter(([, name]) => name.toLowerCase().includes(wanted));
      const page = await paged(query.page, found.length, async (start, end) => {
        const listed = await describeChannels(db, found.slice(start, end));
        return Promise.all(listed.map((one) => rowOf(options, one)));
      });
      response.json({ ...page, unreachable } satisfies ChannelPage);
    })
    .post("/channels", async ({ body }, response) => {
      const { id, mode } = read(z.object({ id: channelId, mode: z.enum(MODES) }), body);
      await refuseUnlessLead(db, response.locals.person, "mode");
      const problem = modeProblem(mode, roster.triage);
      if (problem) throw new Refusal(409, problem);
      await setMode(db, id, mode, response.locals.person);
      response.json({ text: `That channel is now in ${mode} mode.` });
    })
    .post("/channels/link", async ({ body }, response) => {
      const { id, accountId } = read(z.object({ id: channelId, accountId: recordId }), body);
      const { person } = response.locals;
      await refuseUnlessLead(db, person, "link_channel");
      // A person has an address of the same shape, and a link would show them the account.
      if (!(await knownChannels(options)).named.some(([channel]) => channel === id))
        throw new Refusal(404, "The bot is not in that channel, or its platform did not answer.");
      const outcome = await runCommand(db, person, { action: "link_channel" }, async (tx) => {
        const account = await requireCustomer(tx, accountId);
        await channels.link(tx, { person, origin: "console" }, id, account);
        return { text: `That channel is linked to ${accountName(account)}.` };
      });
      response.json(answerFor(outcome));
    });
}
