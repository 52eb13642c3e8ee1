import { customerOfDomain } from "../customers/domains.ts";
import { accountName, accountNamed } from "../customers/naming.ts";
import { findCustomer } from "../customers/store.ts";
import type { Adapter, Adapters, Profile } from "../domain/adapter.ts";
import { profilesOfReaders, whenUnavailable } from "../domain/directory.ts";
import { Refused } from "../domain/errors.ts";
import type { Press } from "../domain/message.ts";
import type { Outcome } from "../domain/outcome.ts";
import { refuse } from "../domain/outcome.ts";
import type { Address } from "../domain/people.ts";
import { splitAddress } from "../domain/people.ts";
import type { Customer } from "../domain/records.ts";
import type { Button, Reply, ReplyPart } from "../domain/reply.ts";
import { say } from "../domain/reply.ts";
import { truncate } from "../domain/text.ts";
import type { Database, Sql, Transaction } from "../infra/postgres/database.ts";
import { maybeOne, transaction } from "../infra/postgres/database.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import { DETAILS_LEFT_OUT, staffPost } from "../messaging/outbox/staff-posts.ts";
import { link, linkedCustomers, lockLink } from "../people/links.ts";
import type { Roster } from "../people/roster.ts";
import { isStaffChannel, namedLeads } from "../people/roster.ts";
import type { Actor } from "../tickets/actor.ts";
import { requireLead } from "../tickets/actor.ts";
import type { HandlingCommands } from "../tickets/handling.ts";
import { proposeCustomer } from "./channel-list.ts";
import { channelState } from "./channels.ts";

// When the bot comes into a channel that is shared with another organisation, the leads are asked once whose it is.

interface Question {
  id: string;
  channel: Address;
  name: string | null;
  triage: Address | null;
  postId: string | null;
  isAnswered: boolean;
}

const COLUMNS = `id, channel, name, triage, post_id as "postId", is_answered as "isAnswered"`;

/** It only notes the channel. Whether there is anything to ask takes the platform, which a worker finds out. */
export async function askWhoseChannel(sql: Sql, channel: Address): Promise<void> {
  await sql.query(
    `insert into channel_questions (channel) select $1 where not exists (select from channel_questions where channel = $1)
     on conflict do nothing`,
    [channel],
  );
}

export async function renameInQuestion(sql: Sql, channel: Address, name: string): Promise<void> {
  await sql.query("update channel_questions set name = $2 where channel = $1", [channel, name]);
}

function titleOfChannel({ name, channel }: Pick<Question, "name" | "channel">): string {
  return name ? `#${name}` : channel;
}

/** By the domain of its people, where the platform vouches for that, and else by the channel's name. */
async function proposalFor(
  sql: Sql,
  name: string,
  outsiders: Profile[],
): Promise<{ customer: Customer; why: string } | null> {
  const domains = new Set(outsiders.flatMap(({ email }) => email?.split("@").at(-1) ?? []));
  const owners = await Promise.all([...domains].map((domain) => customerOfDomain(sql, domain)));
  const [only, ...others] = new Set(owners.filter((id) => id !== null));
  const byDomain = only !== undefined && others.length === 0 ? await findCustomer(sql, only) : null;
  if (byDomain) return { customer: byDomain, why: "its people's addresses" };
  const byName = await proposeCustomer(sql, name);
  return byName && { customer: byName, why: "its name" };
}

export interface ChannelQuestionOptions {
  db: Database;
  outbox: Outbox;
  adapters: Adapters;
  roster: Roster;
  handling: HandlingCommands;
}

export class ChannelQuestions {
  private readonly options: ChannelQuestionOptions;

  constructor(options: ChannelQuestionOptions) {
    this.options = options;
  }

  /** Asks about the channels that have been noted. One whose platform cannot be reached waits for the next run. */
  async askAll(): Promise<void> {
    const { db, adapters, roster } = this.options;
    if (!roster.triage) return;
    const { rows } = await db.query<Question>(
      `select ${COLUMNS} from channel_questions where triage is null and not is_answered order by id`,
      [],
    );
    for (const question of rows) {
      const adapter = adapters.get(splitAddress(question.channel).platform);
      if (adapter) await this.ask(adapter, question, roster.triage).catch(whenUnavailable(undefined));
    }
  }

  /** `id` is the question's, followed for a proposal by the customer's. Without that, `typed` names the customer. */
  async answer(tx: Transaction, actor: Actor, { action, id }: Press, typed: string): Promise<Outcome> {
    const lead = requireLead(actor);
    const [, questionId, customerId] = /^(\d{1,18})(?:-(\d{1,10}))?$/.exec(id) ?? [];
    const read = (): Promise<Question | null> =>
      maybeOne(tx, `select ${COLUMNS} from channel_questions where id = $1`, [questionId]);
    const unlocked = await read();
    if (unlocked) await lockLink(tx, unlocked.channel);
    const question = unlocked && (await read());
    if (!question) return refuse("I no longer know that channel, so I've done nothing.");
    if (question.isAnswered) return refuse("That has been answered already, so I've done nothing.");
    if (action === "leave_channel")
      await this.settle(tx, question.channel, `is no customer's, says ${lead.name}.`);
    else await this.link(tx, actor, question.channel, await accountNamed(tx, customerId ?? typed));
    return { text: "Noted.", quiet: true };
  }

  async link(tx: Transaction, actor: Actor, channel: Address, customer: Customer): Promise<void> {
    const { roster, handling } = this.options;
    const lead = requireLead(actor);
    if (isStaffChannel(roster, channel)) throw new Refused("That is a staff channel, so I've not linked it.");
    await lockLink(tx, channel);
    const linkedTo = (await linkedCustomers(tx, [channel])).get(channel) ?? customer.id;
    if (linkedTo !== customer.id)
      throw new Refused(
        "That channel belongs to another customer, so I've changed nothing. “deskhand link” can move it.",
      );
    await link(tx, handling, actor, { who: channel, customerId: customer.id });
    const { mode } = await channelState(tx, channel);
    await this.settle(
      tx,
      channel,
      `was linked to ${accountName(customer)} (customer ${customer.id}) by ${lead.name}. It is in ${mode} mode.`,
    );
  }

  private async settle(tx: Transaction, channel: Address, outcome: string): Promise<void> {
    const query = `update channel_questions set is_answered = true where channel = $1 returning ${COLUMNS}`;
    const question = await maybeOne<Question>(tx, query, [channel]);
    if (!question?.triage || !question.postId) return;
    const post = staffPost(question.triage, "update", [say(`${titleOfChannel(question)} ${outcome}`)]);
    await this.options.outbox.post(tx, { ...post, underPostId: question.postId });
  }

  private async ask(adapter: Adapter, { id, channel }: Question, triage: Address): Promise<void> {
    const { db, outbox, roster } = this.options;
    const isSpokenFor = isStaffChannel(roster, channel) || (await channelState(db, channel)).isLinked;
    const readers = isSpokenFor ? null : await adapter.readers(splitAddress(channel).id);
    const profiles = readers ? [...(await profilesOfReaders(adapter, readers)).values()] : [];
    const outsiders = profiles.filter(
      ({ standing, organisation }) => standing === "outsider" && organisation !== null,
    );
    // It is noted again if it is shared later.
    if (!readers?.shared && outsiders.length === 0)
      return void (await db.query("delete from channel_questions where id = $1", [id]));

    const name = readers?.name ?? null;
    const proposal = await proposalFor(db, name ?? "", outsiders);
    const heading: ReplyPart = {
      type: "mentions",
      people: namedLeads(roster),
      text: "I'm in a shared channel that is linked to no customer. Whose is it?",
    };
    const body: Reply = [
      heading,
      say(titleOfChannel({ name, channel })),
      ...(proposal ? proposing(id, proposal.customer, proposal.why) : []),
      otherAnswers(id, proposal !== null),
    ];
    await transaction(db, async (tx) => {
      const { rowCount } = await tx.query(
        "update channel_questions set triage = $2, name = $3 where id = $1 and triage is null",
        [id, triage, name],
      );
      if (!rowCount) return;
      const postId = await outbox.post(tx, staffPost(triage, "card", body, [heading, DETAILS_LEFT_OUT]));
      await tx.query("update channel_questions set post_id = $2 where id = $1", [id, postId]);
    });
  }
}

function proposing(id: string, customer: Customer, why: string): Reply {
  const name = accountName(customer);
  const button: Button = {
    label: `Link to ${truncate(name, 40)}`,
    press: { action: "link_channel", id: `${id}-${customer.id}` },
    primary: true,
  };
  return [
    say(
      `By ${why}, it may be ${name} (customer ${customer.id}). Once it is linked, the outsiders in it can see that customer's tickets.`,
    ),
    { type: "buttons", buttons: [button] },
  ];
}

function otherAnswers(id: string, hasProposal: boolean): ReplyPart {
  const form = { label: "The customer's name, id or email address", initial: "" };
  return {
    type: "buttons",
    buttons: [
      {
        label: hasProposal ? "Link to another" : "Link to a customer",
        press: { action: "link_channel", id },
        form,
      },
      { label: "No customer's", press: { action: "leave_channel", id } },
    ],
  };
}
