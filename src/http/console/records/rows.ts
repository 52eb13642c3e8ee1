import type { Paged } from "../../../../adapters/web/paged.ts";
import type {
  FoundContact,
  FoundConversation,
  FoundCustomer,
  FoundTicket,
  Quotation,
} from "../../../../adapters/web/record-types.ts";
import type { ContactHit, CustomerHit, NamedAccounts } from "../../../customers/search.ts";
import { customersById } from "../../../customers/search.ts";
import { capitalised } from "../../../domain/capitalised.ts";
import { fromFirstMatch, hasMatch } from "../../../domain/search-marks.ts";
import { truncate } from "../../../domain/text.ts";
import type { ConversationHit } from "../../../messaging/search.ts";
import { WAITING_ON_NAMES } from "../../../tickets/history.ts";
import type { TicketHit } from "../../../tickets/search.ts";
import { type NameSources, Names } from "../names.ts";
import { placeInWords } from "./places.ts";

// Records as the rows of a list. `search` is what was typed, and is empty on a page that is no search.

const EXCERPT_LENGTH = 200;
/** An import can bring a field of any length. */
const FIELD_LENGTH = 120;

const NAMED_BY = { own: null, contact: "Found by one of its contacts", link: "Linked to that chat address" };

function field<Text extends string | null>(text: Text): Text | string {
  return text && truncate(text, FIELD_LENGTH);
}

function excerpt(text: string, search: string): string {
  return truncate(fromFirstMatch(text, search), EXCERPT_LENGTH);
}

function quotation(said: TicketHit["said"], names: Names, search: string): Quotation | null {
  if (!said) return null;
  const author = said.author ? names.of(said.author) : "The desk";
  return { author, text: excerpt(said.text, search), at: new Date(said.at).toISOString() };
}

function byExternalId(id: string | null | undefined, search: string): string | null {
  return id && hasMatch(id.replace(/^0+/, ""), search.replace(/^0+/, "")) ? `External id ${field(id)}` : null;
}

export function customerRows(
  page: Paged<CustomerHit>,
  search: string,
  named: NamedAccounts,
): Paged<FoundCustomer> {
  const rows = page.rows.map(
    ({ id, name, company, email, phone, tier, status, isExact, domain, external_id }) => ({
      id,
      name: field(name),
      company: field(company),
      email: field(email),
      phone: field(phone),
      tier: field(tier),
      isDisabled: status === "disabled",
      isExact,
      why:
        NAMED_BY[named.get(id) ?? "own"] ??
        byExternalId(external_id, search) ??
        (domain && `Domain ${domain}`),
    }),
  );
  return { ...page, rows };
}

export function contactRows(page: Paged<ContactHit>, search = ""): Paged<FoundContact> {
  const rows = page.rows.map(
    ({ id, name, email, phone, customer_id, account_name, isExact, external_id }) => ({
      id,
      name: field(name),
      email: field(email),
      phone: field(phone),
      account: { id: customer_id, name: field(account_name) },
      isExact,
      why: byExternalId(external_id, search),
    }),
  );
  return { ...page, rows };
}

function stateOf({ status, merged_into, waiting_on }: TicketHit): string {
  if (merged_into !== null) return `Merged into #${merged_into}`;
  return status === "resolved" ? "Resolved" : capitalised(WAITING_ON_NAMES[waiting_on]);
}

export async function ticketRows(
  sources: NameSources,
  page: Paged<TicketHit>,
  search = "",
): Promise<Paged<FoundTicket>> {
  const accounts = await customersById(
    sources.db,
    page.rows.flatMap(({ customer_id }) => customer_id ?? []),
  );
  const names = await Names.find(
    sources,
    page.rows.flatMap(({ said }) => said?.author ?? []),
  );
  const rows = page.rows.map((ticket): FoundTicket => {
    const account = ticket.customer_id === null ? undefined : accounts.get(ticket.customer_id);
    return {
      id: ticket.id,
      subject: excerpt(ticket.issue, search),
      asker: field(ticket.asker),
      account: account
        ? { id: account.id, name: field(account.name), company: field(account.company) }
        : null,
      state: stateOf(ticket),
      isResolved: ticket.status === "resolved",
      isUrgent: ticket.priority === "high",
      openedAt: ticket.created_at.toISOString(),
      said: quotation(ticket.said, names, search),
      isExact: ticket.isExact,
      why: ticket.isExact ? byExternalId(ticket.external_id, search) : null,
    };
  });
  return { ...page, rows };
}

function whyFound({ rank, said }: ConversationHit, startedBy: string, search: string): string | null {
  if (!search || hasMatch(`${startedBy} ${said?.text ?? ""}`, search)) return null;
  return rank === 0 ? "Found by its id, its ticket or a chat address" : "Found by its account or its people";
}

export async function conversationRows(
  sources: NameSources,
  page: Paged<ConversationHit>,
  search = "",
): Promise<Paged<FoundConversation>> {
  const names = await Names.find(
    sources,
    page.rows.flatMap(({ startedBy, said }) => [startedBy, said?.author ?? startedBy]),
  );
  const rows = page.rows.map(async (hit) => ({
    id: hit.id,
    startedBy: names.of(hit.startedBy),
    where: await placeInWords(sources, hit),
    lastAt: hit.lastAt.toISOString(),
    said: quotation(hit.said, names, search),
    isExact: search !== "" && hit.rank === 0,
    why: whyFound(hit, names.of(hit.startedBy), search),
  }));
  return { ...page, rows: await Promise.all(rows) };
}
