import { seededRandom } from "../domain/random.ts";
import type { Priority, TicketStatus } from "../domain/records.ts";
import { DAY_MS, HOUR_MS } from "../infra/time.ts";
import { DEMO_LEAD, JONAS, MEI } from "./staff.ts";

// Every person, company and ticket here is invented.

const CUSTOMERS: [id: number, name: string, company: string, tier: string, status: string][] = [
  [1, "Amara Okafor", "Brightwater Logistics", "premium", "active"],
  [2, "Ben Lindqvist", "Fjord Outfitters", "standard", "active"],
  [3, "Carmen Reyes", "Sol y Sal Catering", "standard", "disabled"],
  [4, "Dmitri Volkov", "Ironleaf Studio", "premium", "active"],
  [5, "Dana Whitfield", "Harbor Dental", "premium", "active"],
  [6, "Farah Haddad", "Cedar Books", "standard", "active"],
  [7, "Gustavo Lima", "Verde Cycles", "standard", "active"],
  [8, "Hana Sato", "Kumo Design", "premium", "active"],
  [9, "Ivan Petrov", "Northgate Tools", "standard", "disabled"],
  [10, "Jade Thompson", "Maple Street Vets", "standard", "active"],
  [11, "Kofi Mensah", "Goldcoast Imports", "premium", "active"],
  [12, "Leila Nasser", "Atlas Tutoring", "standard", "active"],
  [13, "Marco Bianchi", "Forno Bianchi", "standard", "disabled"],
  [14, "Nora Quinn", "Quinn & Daughters", "standard", "active"],
  [15, "Omar Siddiqui", "Lantern Travel", "premium", "active"],
  [16, "Zoë Marchand", "Atelier Marchand", "standard", "active"],
  [12345, "Priya Raman", "Tidewell Software", "standard", "active"],
];

// Topics, as the router names them.
const ACCESS = "report_problem.access";
const FAULT = "report_problem.fault";
const QUESTION = "question.general";
const SUGGESTION = "question.suggestion";

type SampleTicket = [
  customerId: number,
  daysAgo: number,
  issue: string,
  priority: Priority,
  topic: string,
  status: TicketStatus,
];

const EVERYDAY_ISSUES: [issue: string, priority: Priority, topic: string][] = [
  ["Password reset email never arrives", "medium", ACCESS],
  ["Dashboard is slow to load in the morning", "medium", FAULT],
  ["CSV export is missing the last row", "medium", FAULT],
  ["Needs a copy of last month's invoice", "low", QUESTION],
  ["Invoice shows the old company address", "low", "update_contact.other"],
  ["Cannot invite a new team member", "medium", FAULT],
  ["Mobile app closes when a photo is attached", "medium", FAULT],
  ["Asks how to schedule a weekly report", "low", QUESTION],
  ["Notifications arrive twice", "low", FAULT],
  ["Calendar sync stopped working", "medium", FAULT],
  ["Card was declined at renewal", "high", "billing_dispute.question"],
  ["Whole team is locked out", "high", ACCESS],
  ["Wants a dark theme", "low", SUGGESTION],
  ["Search does not find accented names", "low", FAULT],
];

/** The spike: a release broke single sign-on, five weeks ago. */
const SPIKE = {
  daysAgo: 36,
  days: 4,
  tickets: 48,
  issues: [
    "Single sign-on loops back to the login page since release 4.2",
    "Single sign-on fails with 'invalid state' after release 4.2",
    "Nobody can use single sign-on since the 4.2 update",
  ],
};

/** At most one each for most customers, so that a first report in the demo is not yet their third. */
const UNRESOLVED: SampleTicket[] = [
  [1, 0, "Scheduled shipments report is empty", "high", FAULT, "open"],
  [1, 6, "API returns 500 for large date ranges", "high", FAULT, "in_progress"],
  [2, 2, "Logo looks blurred on invoices", "low", FAULT, "open"],
  [3, 12, "Asks to have the account enabled again", "medium", ACCESS, "open"],
  [4, 1, "Webhook deliveries are an hour late", "high", FAULT, "in_progress"],
  [5, 3, "Appointment reminders use the wrong time zone", "medium", FAULT, "open"],
  [8, 4, "Shared links expire too early", "medium", FAULT, "in_progress"],
  [10, 5, "Cannot remove a former employee", "medium", FAULT, "open"],
  [11, 1, "Currency totals differ between two reports", "high", FAULT, "open"],
  [14, 9, "Wants to merge two workspaces", "low", QUESTION, "open"],
];

const DAYS_COVERED = 182;
const EVERYDAY_TICKETS = 260;
const ASSIGNEES = [DEMO_LEAD, JONAS, MEI].map(({ name }) => name);

export function sampleCustomers(now: number): object[] {
  return CUSTOMERS.map(([id, name, company, tier, status], index) => ({
    id,
    name,
    company,
    tier,
    status,
    email: `${name
      .normalize("NFD")
      .toLowerCase()
      .replace(" ", ".")
      .replace(/[^a-z.]/g, "")}@example.com`,
    phone: `+1-202-555-01${String(index + 1).padStart(2, "0")}`,
    created_at: new Date(now - (DAYS_COVERED + 20 * (CUSTOMERS.length - index)) * DAY_MS),
  }));
}

/** The same tickets every time, oldest first, over the six months up to `now`. */
export function sampleTickets(now: number): object[] {
  const random = seededRandom();
  const pick = <Item>(items: Item[]): Item => items[random(items.length)] as Item;
  const someoneWithin = (fromDaysAgo: number, days: number): [number, number] => [
    pick(CUSTOMERS)[0],
    fromDaysAgo - random(days * 24) / 24,
  ];

  const tickets: SampleTicket[] = [
    ...Array.from(
      { length: EVERYDAY_TICKETS },
      (): SampleTicket => [
        ...someoneWithin(DAYS_COVERED, DAYS_COVERED - 2),
        ...pick(EVERYDAY_ISSUES),
        "resolved",
      ],
    ),
    ...Array.from(
      { length: SPIKE.tickets },
      (): SampleTicket => [
        ...someoneWithin(SPIKE.daysAgo, SPIKE.days),
        pick(SPIKE.issues),
        "high",
        ACCESS,
        "resolved",
      ],
    ),
    ...UNRESOLVED,
  ];
  return tickets
    .sort(([, aDaysAgo], [, bDaysAgo]) => bDaysAgo - aDaysAgo)
    .map(([customer_id, daysAgo, issue, priority, topic, status], index) => {
      const created = now - daysAgo * DAY_MS;
      const hoursToResolve = 1 + random(priority === "high" ? 12 : 46);
      return {
        id: index + 1,
        customer_id,
        issue,
        priority,
        topic,
        status,
        assignee: status === "open" ? null : pick(ASSIGNEES),
        created_at: new Date(created),
        resolved_at: status === "resolved" ? new Date(created + hoursToResolve * HOUR_MS) : null,
      };
    });
}
