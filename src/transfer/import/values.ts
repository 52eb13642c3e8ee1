import { maskSecrets } from "../../domain/secrets.ts";
import { sha256 } from "../../infra/hashing.ts";
import type { RecordKind } from "../own-columns.ts";
import type { Field } from "./aliases.ts";
import type { Cells } from "./cells.ts";
import { contactOf, personKey } from "./contact.ts";
import { domainsOf, linksOf, tagsOf } from "./lists.ts";

/** A row of a staging table. Rows with the same key are the same record. */
export interface Values {
  key: string;
  [column: string]: unknown;
}

/** The columns that are made of other fields than their own. */
const COLUMN_OF: Partial<Record<Field, string>> = {
  first_name: "name",
  last_name: "name",
  subject: "issue",
  description: "issue",
  chat_address: "requester",
  active: "status",
  suspended: "status",
};

function damagedColumns({ damaged }: Cells): string[] | undefined {
  return damaged.size > 0 ? [...damaged].map((field) => COLUMN_OF[field] ?? field) : undefined;
}

/** A refused row shows no warnings, so its reason names the damage too. */
function refuseFor(cells: Cells, reason: string): undefined {
  const cause = cells.notes.find((note) => note.kind === "warning" && cells.damaged.size > 0);
  return cells.note("refused", cause ? `${reason}: ${cause.reason}` : reason, cause?.value);
}

function customerValues(cells: Cells): Values | undefined {
  if (cells.flag("deleted")) return cells.note("skipped", "it is marked as deleted");
  const id = cells.ownId("deskhand_id");
  const external_id = cells.sourceId("external_id");
  const contact = contactOf(cells);
  const key = personKey(id, external_id, contact);
  if (!key) return refuseFor(cells, "it has no name, email address or id");
  const [active, suspended] = [cells.flag("active"), cells.flag("suspended")];
  const flagged = suspended || active === false ? "disabled" : "active";
  return {
    key,
    id,
    external_id,
    ...contact,
    tier: cells.text("tier")?.normalize("NFKC").toLowerCase().replace(/\.$/, ""),
    status:
      cells.word("status", cells.layout.words.status) ??
      ((active ?? suspended) === undefined ? undefined : flagged),
    created_at: cells.date("created_at"),
    updated_at: cells.date("updated_at"),
    owner: cells.text("owner"),
    domains: domainsOf(cells),
    links: linksOf(cells),
    damaged: damagedColumns(cells),
  };
}

function contactValues(cells: Cells): Values | undefined {
  if (cells.flag("deleted")) return cells.note("skipped", "it is marked as deleted");
  const id = cells.ownId("deskhand_id");
  const external_id = cells.sourceId("external_id");
  const customer_id = cells.ownId("deskhand_customer_id");
  const customer_external_id = cells.sourceId("customer_id");
  const contact = contactOf(cells);
  // Namesakes at two accounts are two people.
  const account = [customer_id, customer_external_id, contact.company].join("\n");
  const key = personKey(id, external_id, {
    ...contact,
    name: contact.name ?? contact.phone,
    company: account,
  });
  if (!key) return refuseFor(cells, "it has no name, email address, phone number or id");
  return {
    key,
    id,
    external_id,
    customer_id,
    customer_external_id,
    ...contact,
    created_at: cells.date("created_at"),
    updated_at: cells.date("updated_at"),
    links: linksOf(cells),
    damaged: damagedColumns(cells),
  };
}

function issueOf(cells: Cells): string | undefined {
  const issue = [...new Set([cells.longText("subject"), cells.longText("description")])]
    .filter(Boolean)
    .join("\n\n");
  return (cells.layout.header.isOwn ? issue : maskSecrets(issue)) || undefined;
}

/** Stands in for the id of a ticket that has none, so that the next import knows it again. */
function fingerprint(...parts: (string | undefined)[]): string {
  return `row:${sha256(parts.join("\0")).toString("hex").slice(0, 20)}`;
}

function ticketValues(cells: Cells): Values | undefined {
  const status = cells.word("status", cells.layout.words.status);
  if (status === "deleted" || cells.flag("deleted")) return cells.note("skipped", "it is marked as deleted");
  const customer_id = cells.ownId("deskhand_customer_id");
  const customer_external_id = cells.sourceId("customer_id");
  const contact = contactOf(cells);
  const person_key = personKey(customer_id, customer_external_id, contact);
  const issue = issueOf(cells);
  const [created_at, resolved_at] = [cells.date("created_at"), cells.date("resolved_at")];
  const id = cells.ownId("deskhand_id");
  const sourceId = cells.sourceId("external_id");
  if (id === undefined && cells.damaged.has("external_id")) return refuseFor(cells, "it has no usable id");
  const notesBefore = cells.notes.length;
  const is_private = cells.flag("is_private");
  // Left out, it would show the ticket to the whole account.
  if (is_private === undefined && cells.notes.length > notesBefore)
    return cells.note("refused", "is_private is neither true nor false", cells.notes.at(-1)?.value);
  const external_id = sourceId ?? (id === undefined ? fingerprint(person_key, issue, created_at) : undefined);
  return {
    key: id === undefined ? `source ${external_id}` : `id ${id}`,
    id,
    external_id,
    person_key,
    customer_id,
    customer_external_id,
    ...contact,
    requester: cells.text("chat_address"),
    issue,
    issue_is_internal: cells.flag("issue_is_internal") ?? (cells.flag("public") === false || undefined),
    topic: cells.text("topic"),
    status: status ?? (resolved_at && "resolved"),
    priority: cells.word("priority", cells.layout.words.priority),
    assignee: cells.text("assignee"),
    created_at,
    updated_at: cells.date("updated_at"),
    resolved_at,
    tags: tagsOf(cells),
    merged_into: cells.ownId("merged_into"),
    is_private,
    damaged: damagedColumns(cells),
  };
}

export const VALUES_OF: Record<RecordKind, (cells: Cells) => Values | undefined> = {
  customers: customerValues,
  contacts: contactValues,
  tickets: ticketValues,
};
