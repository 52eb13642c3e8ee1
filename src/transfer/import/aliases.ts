import { LINK_COLUMNS, type RecordKind } from "../own-columns.ts";

// Each field with the column names that mean it, best first. Case, spaces and punctuation do not count.

const EMAIL = "email, email address, primary email, work email, mail";
const PHONE = "phone, phone number, telephone, tel, work phone, mobile, mobile phone, mobile phone number";
const COMPANY =
  "company, company name, organization, organisation, organization name, organisation name, associated company, account name, business name";

const SHARED = {
  deskhand_id: "deskhand id",
  first_name: "first name, given name, forename",
  last_name: "last name, surname, family name",
  created_at:
    "created at, created, create date, created date, created time, created on, date created, creation date, " +
    "date time opened, date opened, opened date, opened at, opened, signup date, customer since",
  updated_at:
    "updated at, updated, last updated, last update time, updated date, updated time, last modified date, " +
    "last modified, modified at, date time last modified",
  deleted: "is deleted, deleted, fivetran deleted",
};

const CUSTOMER = {
  ...SHARED,
  external_id: "id, record id, customer id, contact id, user id, customer number, vid, external id",
  name: "name, full name, customer name, contact name, display name, customer, contact",
  email: `${EMAIL}, customer email, contact email`,
  phone: `${PHONE}, customer phone, contact phone`,
  company: COMPANY,
  tier: "tier, customer tier, plan, plan name",
  status: "status, customer status, account status",
  active: "active, is active, enabled",
  suspended: "suspended, blocked, disabled",
  domains:
    "domains, domain, domain names, domain name, company domain name, company domain, company domains, " +
    "domains for this company, email domains",
  owner:
    "owner, account owner, company owner, owner name, owner email, account manager, customer success manager, csm, " +
    "contact owner",
};

const CONTACT = {
  ...SHARED,
  external_id: "contact id, id, record id, user id, vid, external id",
  name: "name, full name, contact name, display name, contact",
  email: `${EMAIL}, contact email`,
  phone: `${PHONE}, contact phone`,
  deskhand_customer_id: "deskhand customer id",
  customer_id:
    "customer id, account id, organization id, organisation id, company id, primary associated company id, " +
    "associated company id, associated company ids, customer external id, account external id",
  company: `${COMPANY}, account, customer name, customer`,
};

const TICKET = {
  ...SHARED,
  external_id:
    "ticket id, case number, ticket number, id, case id, record id, issue key, number, external id",
  subject: "subject, ticket subject, ticket name, case subject, title, summary, issue, problem",
  description: "description, ticket description, case description, content, body, details, message",
  status: "status, ticket status, case status, state",
  priority: "priority, ticket priority, case priority, urgency, severity",
  assignee:
    "assignee, assignee name, agent, agent name, assigned to, ticket owner, case owner, owner, owner name, " +
    "assignee email, assignee id, owner id, hubspot owner id",
  resolved_at:
    "resolved at, solved at, resolved time, resolved date, resolved, closed at, close date, closed date, " +
    "closed time, date time closed, date closed, resolution date, time to resolution",
  issue_is_internal: "issue is internal, is internal, internal",
  public: "is public",
  is_private: "is private",
  tags: "tags, ticket tags, tag, labels",
  merged_into: "",
  topic: "",
  chat_address: "",
  deskhand_customer_id: "deskhand customer id",
  customer_id: "customer id, requester id, contact id, user id, associated contact ids",
  name:
    "customer name, requester name, contact name, supplied name, full name, requester, associated contact, " +
    "customer, contact, reporter, web name, name",
  email: `customer email, requester email, contact email, supplied email, web email, ${EMAIL}`,
  phone: `customer phone, requester phone, contact phone, supplied phone, ${PHONE}`,
  company: `${COMPANY}, supplied company`,
};

const LINKS = Object.fromEntries(
  LINK_COLUMNS.map(({ platform, column }) => [
    column,
    ["id", "user id", "member id", "channel id"].map((ending) => `${platform} ${ending}`).join(", "),
  ]),
);

export type Field = keyof typeof CUSTOMER | keyof typeof TICKET | (typeof LINK_COLUMNS)[number]["column"];
export type Aliases = Partial<Record<Field, string>>;

export const ALIASES: Record<RecordKind, Aliases> = {
  customers: { ...CUSTOMER, ...LINKS },
  contacts: { ...CONTACT, ...LINKS },
  tickets: TICKET,
};

/** In a file of people these are their employer's, so they count only in a file of companies. */
export const COMPANY_ALIASES = {
  domains: "website, website url",
  external_id: "account id, company id, organization id, organisation id",
};

/** The columns that mean something else in Deskhand's own export. */
export const OWN_ALIASES: Record<RecordKind, Aliases> = {
  customers: { deskhand_id: "id", external_id: "external id" },
  contacts: {
    deskhand_id: "id",
    external_id: "external id",
    deskhand_customer_id: "customer id",
    customer_id: "",
  },
  tickets: {
    deskhand_id: "id",
    external_id: "external id",
    deskhand_customer_id: "customer id",
    customer_id: "",
    chat_address: "requester",
    topic: "topic",
    merged_into: "merged into",
  },
};

/** A name or a word without its case, accents, spaces and punctuation. */
export function bare(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}
