import { z } from "zod";
import type {
  InboxChoices,
  InboxCounts,
  InboxPage,
  InboxQuery,
  Named,
  TicketRow,
} from "../../../../adapters/web/inbox-types.ts";
import { SORTS, STATUSES, VIEWS } from "../../../../adapters/web/inbox-types.ts";
import { customersById } from "../../../customers/search.ts";
import { findCustomer } from "../../../customers/store.ts";
import type { Person } from "../../../domain/people.ts";
import { PRIORITIES } from "../../../domain/records.ts";
import { cleanText, truncate } from "../../../domain/text.ts";
import type { Sql } from "../../../infra/postgres/database.ts";
import { waitingDecisions } from "../../../pending/decisions.ts";
import { listColleagues } from "../../../people/colleagues.ts";
import { ownersOfOpenTickets } from "../../../tickets/owners.ts";
import { asTag } from "../../../tickets/tags.ts";
import type { TicketSummary } from "../../../tickets/views.ts";
import { countViews, PAGE_SIZE, pageOfView, summariesOf, tagsInUse } from "../../../tickets/views.ts";
import { pageNumber, recordId } from "../input.ts";
import { type NameSources, Names } from "../names.ts";

const SUBJECT_LENGTH = 140;
const NAME_LENGTH = 80;
const MOST_OWNERS_OFFERED = 200;
const NOBODY = "nobody";

const filterText = z.string().max(300).transform(cleanText).optional();

export const inboxQuery = z.preprocess(
  // A form sends an empty value for a filter that is not set.
  (query) => Object.fromEntries(Object.entries(query as object).filter(([, value]) => value !== "")),
  z.object({
    view: z.enum(VIEWS).default("all"),
    status: z.enum(STATUSES).default("open"),
    sort: z.enum(SORTS).default("pressing"),
    page: pageNumber,
    account: recordId.optional(),
    tag: filterText,
    priority: z.enum(PRIORITIES).optional(),
    assignee: filterText,
  }),
);

function startOf(text: string): string {
  return truncate(text.replace(/\s+/g, " ").trim(), SUBJECT_LENGTH);
}

export function subjectOf({ issueStart }: TicketSummary): string {
  return startOf(issueStart);
}

export function peopleOn({ asker, owner }: TicketSummary): (string | null | undefined)[] {
  return [asker, owner?.name];
}

export function rowOf(summary: TicketSummary, names: Names, company: string | null = null): TicketRow {
  const { issueStart: _, dueAt, isDueToRespond, ...ticket } = summary;
  const { asker, account, owner, unanswered } = ticket;
  return {
    ...ticket,
    subject: subjectOf(summary),
    asker: (asker && names.of(asker, "")) || null,
    account: account && {
      ...account,
      name: truncate(account.name, NAME_LENGTH),
      company: company && truncate(company, NAME_LENGTH),
    },
    owner: owner && { id: owner.id, name: names.ofOwner(owner) },
    snoozedUntil: ticket.snoozedUntil?.toISOString() ?? null,
    due: dueAt && { what: isDueToRespond ? "Respond" : "Resolve", at: dueAt.toISOString() },
    unanswered: unanswered && { text: startOf(unanswered.text), at: new Date(unanswered.at).toISOString() },
    openedAt: ticket.openedAt.toISOString(),
    updatedAt: ticket.updatedAt.toISOString(),
  };
}

async function rowsOf(sources: NameSources, tickets: TicketSummary[]): Promise<TicketRow[]> {
  const names = await Names.find(sources, tickets.flatMap(peopleOn));
  const accounts = await customersById(
    sources.db,
    tickets.flatMap((ticket) => ticket.account?.id ?? []),
  );
  return tickets.map((ticket) =>
    rowOf(ticket, names, ticket.account && accounts.get(ticket.account.id)?.company),
  );
}

export async function rowsOfTickets(sources: NameSources, ids: number[]): Promise<TicketRow[]> {
  return rowsOf(sources, await summariesOf(sources.db, ids));
}

export async function inboxPage(sources: NameSources, me: Person, query: InboxQuery): Promise<InboxPage> {
  const { db } = sources;
  const { account, tag, assignee } = query;
  const filters = { tag: tag && (asTag(tag) ?? tag), assignee: assignee === NOBODY ? null : assignee };
  const { tickets, total, page } = await pageOfView(db, { ...query, ...filters }, me.id);
  const accountName = account === undefined ? null : ((await findCustomer(db, account))?.name ?? null);
  return {
    rows: await rowsOf(sources, tickets),
    total,
    page,
    pageSize: PAGE_SIZE,
    accountName,
  };
}

export async function inboxCounts(sql: Sql, me: Person): Promise<InboxCounts> {
  const [counts, { length: decisions }] = await Promise.all([
    countViews(sql, me.id),
    waitingDecisions(sql, me),
  ]);
  return { ...counts, decisions, needSomeone: counts.needSomeone + decisions };
}

/** Sorted by name. Of two with the same id, the later is kept. */
function distinct<One extends Named>(people: One[]): One[] {
  const byId = new Map(people.map((person) => [person.id, person]));
  return [...byId.values()].sort((a, b) => a.name.localeCompare(b.name) || a.id.localeCompare(b.id));
}

export async function inboxChoices(sources: NameSources, me: Person): Promise<InboxChoices> {
  const { db } = sources;
  const [known, allOwners, tags] = await Promise.all([
    listColleagues(db),
    ownersOfOpenTickets(db),
    tagsInUse(db),
  ]);
  const owners = allOwners.sort((a, b) => b.count - a.count).slice(0, MOST_OWNERS_OFFERED);
  const names = await Names.find(
    sources,
    owners.map(({ name }) => name),
  );
  const colleagues = distinct([{ ...me, isAway: false }, ...known]);
  const named = owners.map((owner) => ({ id: owner.id, name: names.ofOwner(owner) }));
  return {
    colleagues: colleagues.map(({ id, name, isAway }) => ({ id, name, isAway })),
    assignees: distinct([...named, ...colleagues]).map(({ id, name }) => ({ id, name })),
    tags,
  };
}
