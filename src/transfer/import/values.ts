import { readAddress } from "../../../adapters/platforms.ts";
import { SetupError } from "../../domain/errors.ts";
import { type Address, address } from "../../domain/people.ts";
import { maskSecrets } from "../../domain/secrets.ts";
import { sha256 } from "../../infra/hashing.ts";
import { LINK_COLUMNS } from "../own-columns.ts";
import type { Field } from "./aliases.ts";
import type { Cells } from "./cells.ts";
import { contactOf, personKey } from "./contact.ts";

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

function linksOf(cells: Cells): Address[] {
  return LINK_COLUMNS.flatMap(({ platform, column }) =>
    (cells.code(column)?.match(/[^\s,]{1,254}/g) ?? []).flatMap((id) => {
      try {
        return readAddress(id.startsWith(`${platform}:`) ? id : address(platform, id), column);
      } catch (error) {
        if (!(error instanceof SetupError)) throw error;
        return cells.note("warning", `${column} is not an id, and is not linked`, id) ?? [];
      }
    }),
  );
}

export function customerValues(cells: Cells): Values | undefined {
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

export function ticketValues(cells: Cells): Values | undefined {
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
    damaged: damagedColumns(cells),
  };
}
