import { isChannelAddress } from "../../../../adapters/platforms.ts";
import type { Account } from "../../../../adapters/web/record-types.ts";
import { domainsOf } from "../../../customers/domains.ts";
import { readOwner } from "../../../customers/owner.ts";
import { findCustomer } from "../../../customers/store.ts";
import { tagsOfAccount } from "../../../customers/tags.ts";
import type { Person } from "../../../domain/people.ts";
import type { Customer } from "../../../domain/records.ts";
import { truncate } from "../../../domain/text.ts";
import type { Sql } from "../../../infra/postgres/database.ts";
import { type Approval, pendingApprovals } from "../../../pending/approvals.ts";
import { addressesOfAccount } from "../../../people/account-links.ts";
import { type Colleague, colleaguesCalled, listColleagues } from "../../../people/colleagues.ts";
import { Refusal } from "../../browser-rules.ts";
import type { NameSources } from "../names.ts";
import { channelInWords } from "./places.ts";

const DETAILS = { name: "name", email: "email address", phone: "phone number" };
const AND = new Intl.ListFormat("en-GB");

export async function requireAccount(sql: Sql, id: number): Promise<Customer> {
  const customer = await findCustomer(sql, id);
  if (!customer) throw new Refusal(404, `There is no customer ${id}.`);
  return customer;
}

function ownerOf({ owner }: Customer, colleagues: Colleague[]): Account["owner"] {
  if (!owner) return null;
  const [only, ...others] = colleaguesCalled(colleagues, owner);
  if (only && others.length === 0) return { id: only.id, name: only.name };
  return readOwner(owner);
}

function wishOf({ tool, args }: Approval): string {
  if (tool === "create_ticket") return "open a ticket";
  if (tool === "add_contact") return "add a contact";
  const wishes = Object.entries(DETAILS).flatMap(([key, label]) =>
    key in args ? `change its ${label} to ${truncate(String(args[key]), 80)}` : [],
  );
  if ("status" in args) wishes.unshift(`${args.status === "disabled" ? "disable" : "enable"} this account`);
  return AND.format(wishes) || "change this account";
}

export async function accountFor(sources: NameSources, reader: Person, id: number): Promise<Account> {
  const { db } = sources;
  const customer = await requireAccount(db, id);
  const [domains, tags, addresses, colleagues, approvals] = await Promise.all([
    domainsOf(db, id),
    tagsOfAccount(db, id),
    addressesOfAccount(db, id),
    listColleagues(db),
    pendingApprovals(db),
  ]);
  const channels = addresses
    .filter(isChannelAddress)
    .map(async (channel) => ({ id: channel, name: await channelInWords(sources, channel) }));
  const { name, company, email, phone, tier } = customer;
  const choices = new Map(
    [reader, ...colleagues].map((person) => [person.id, { id: person.id, name: person.name }]),
  );
  return {
    id,
    name,
    company,
    email,
    phone,
    tier,
    domains,
    tags,
    isDisabled: customer.status === "disabled",
    externalId: customer.external_id ?? null,
    createdAt: new Date(customer.created_at).toISOString(),
    owner: ownerOf(customer, colleagues),
    colleagues: [...choices.values()].sort((a, b) => a.name.localeCompare(b.name)),
    channels: await Promise.all(channels),
    approvals: approvals
      .filter(({ args }) => Number(args.customer_id) === id)
      .map((approval) => ({
        id: approval.id,
        changesStatus: "status" in approval.args,
        text: `${approval.asker.name} has asked to ${wishOf(approval)}.`,
      })),
  };
}
