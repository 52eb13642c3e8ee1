import type { ContactDetails } from "../../customers/contacts.ts";
import { addContact } from "../../customers/contacts.ts";
import { addDomain, removeDomain } from "../../customers/domains.ts";
import { accountName, accountNamed } from "../../customers/naming.ts";
import { ownerText } from "../../customers/owner.ts";
import { setOwner } from "../../customers/store.ts";
import { tagAccount, tagsOfAccount, untagAccount } from "../../customers/tags.ts";
import type { Adapters } from "../../domain/adapter.ts";
import { Refused } from "../../domain/errors.ts";
import { channelOf } from "../../domain/message.ts";
import type { Outcome } from "../../domain/outcome.ts";
import { refuse } from "../../domain/outcome.ts";
import type { Address, Person } from "../../domain/people.ts";
import { mayShowRecords, splitAddress } from "../../domain/people.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import type { Sql, Transaction, TransactionStep } from "../../infra/postgres/database.ts";
import { colleagueNamed } from "../../people/colleagues.ts";
import type { Identity } from "../../people/identity.ts";
import { link, linkedCustomers } from "../../people/links.ts";
import type { StaffDirectory } from "../../people/staff-directory.ts";
import { actorOf } from "../../tickets/actor.ts";
import type { HandlingCommands } from "../../tickets/handling.ts";
import { requireTag } from "../../tickets/tags.ts";
import type { ChannelQuestions } from "../channel-questions.ts";
import type { AccountCommand } from "./command.ts";
import { tagsIn } from "./ticket-edits.ts";
import { assigning } from "./ticket-forms.ts";

const ADDRESS = /<?([^\s<>(),]+@[^\s<>(),]+)>?/;

/** As in "Dana Lee <dana@acme.com>", or a mention of her. */
function contactIn(text: string, mentioned: Pick<Person, "name"> | undefined): ContactDetails {
  const name = text.replace(ADDRESS, "").replace(/[(),]/g, " ").replace(/\s+/g, " ").trim();
  return { name: mentioned?.name ?? name, email: ADDRESS.exec(text)?.[1] };
}

/** What staff can change both in a chat and in the console. */
export type AccountChange =
  | { name: "account_owner"; who: string; mentions: Address[] }
  | { name: "add_domain" | "remove_domain"; domain: string }
  | { name: "tag_account" | "untag_account"; tags: string }
  | { name: "add_contact"; details: ContactDetails };

/** `title` is what the answer calls the account. A refusal is thrown. */
export async function changeAccount(
  tx: Transaction,
  asker: Person,
  { id, title }: { id: number; title: string },
  change: AccountChange,
): Promise<Outcome> {
  switch (change.name) {
    case "account_owner": {
      const isNobody = assigning(change.who).name === "unassign";
      const owner = isNobody ? null : await colleagueNamed(tx, change.who, change.mentions, asker);
      await setOwner(tx, id, owner && ownerText(owner));
      return { text: `${owner?.name ?? "Nobody"} now looks after ${title}.` };
    }
    case "add_domain":
      return { text: `I've added ${await addDomain(tx, id, change.domain)} to ${title}.` };
    case "remove_domain":
      return { text: `I've removed ${await removeDomain(tx, id, change.domain)} from ${title}.` };
    case "tag_account":
    case "untag_account": {
      const apply = change.name === "tag_account" ? tagAccount : untagAccount;
      await apply(tx, id, tagsIn(change.tags).map(requireTag));
      const tags = await tagsOfAccount(tx, id);
      return { text: tags.length > 0 ? `${title} is tagged ${tags.join(", ")}.` : `${title} has no tags.` };
    }
    case "add_contact": {
      const { name, email, phone } = await addContact(tx, id, change.details);
      return { text: `${name ?? email ?? phone} is a contact of ${title}.` };
    }
  }
}

export interface AccountCommandOptions {
  handling: HandlingCommands;
  adapters: Adapters;
  identity: Identity;
  staff: StaffDirectory;
  channels: ChannelQuestions;
}

/** What staff type to say who belongs to an account, and who looks after it. A refusal is thrown. */
export class AccountCommands {
  private readonly options: AccountCommandOptions;

  constructor(options: AccountCommandOptions) {
    this.options = options;
  }

  /** The platform is asked about anyone who is named here, since that cannot be done in a transaction. */
  async prepare(message: TurnMessage, command: AccountCommand): Promise<TransactionStep<Outcome>> {
    const { mentions = [] } = message.content;
    if (command.name === "account_owner") await this.options.staff.refreshWith(mentions);
    const mentioned =
      command.name === "add_contact" && mentions[0] ? await this.personAt(mentions[0]) : undefined;
    return (tx) => this.run(tx, message, command, mentioned);
  }

  private async personAt(id: Address): Promise<Mentioned | undefined> {
    const { adapters, identity } = this.options;
    const adapter = adapters.get(splitAddress(id).platform);
    if (!adapter) return undefined;
    const { name } = await adapter.profile(splitAddress(id).id);
    return { id, name, isOutsider: await identity.isOutsider(adapter, id) };
  }

  private async run(
    tx: Transaction,
    message: TurnMessage,
    command: AccountCommand,
    mentioned: Mentioned | undefined,
  ): Promise<Outcome> {
    const { caller, content, place } = message;
    const isHidden = !mayShowRecords(caller);
    // A refusal can list other customers, and a success names this one.
    const account = await accountNamed(tx, command.account).catch((error) => {
      throw isHidden && error instanceof Refused
        ? new Refused("I can't find exactly one such customer, so I've changed nothing. Give its id.")
        : error;
    });
    const title = isHidden ? `customer ${account.id}` : `${accountName(account)} (customer ${account.id})`;
    const subject = { id: account.id, title };
    switch (command.name) {
      case "account_owner":
        return changeAccount(tx, caller.person, subject, { ...command, mentions: content.mentions ?? [] });
      case "add_domain":
      case "remove_domain":
        return changeAccount(tx, caller.person, subject, command);
      case "tag_account":
      case "untag_account": {
        const outcome = await changeAccount(tx, caller.person, subject, command);
        return isHidden ? { text: "Done." } : outcome;
      }
      case "add_contact": {
        const details = contactIn(command.contact, mentioned);
        if (!mentioned) return changeAccount(tx, caller.person, subject, { name: command.name, details });
        await refuseUnlessFree(tx, mentioned, account.id);
        const contact = await addContact(tx, account.id, details);
        await link(tx, this.options.handling, actorOf(message), {
          who: mentioned.id,
          customerId: account.id,
          contactId: contact.id,
        });
        return { text: `${contact.name ?? contact.email} is a contact of ${title}, and is linked to it.` };
      }
      case "link_channel":
        if (place.kind === "direct") return refuse("Say that in the channel that you mean.");
        await this.options.channels.link(tx, actorOf(message), channelOf(place), account);
        return { text: "This channel is linked." };
    }
  }
}

interface Mentioned extends Pick<Person, "id" | "name"> {
  isOutsider: boolean;
}

/** A link decides whose records a person sees, so a passing command never moves one. */
async function refuseUnlessFree(
  sql: Sql,
  { id, name, isOutsider }: Mentioned,
  customerId: number,
): Promise<void> {
  if (!isOutsider)
    throw new Refused(`${name} is not known to be from outside our workspace, so I've changed nothing.`);
  const linkedTo = (await linkedCustomers(sql, [id])).get(id) ?? customerId;
  if (linkedTo !== customerId)
    throw new Refused(`${name} is linked to customer ${linkedTo}, so I've changed nothing.`);
}
