import type { Address, Person } from "../domain/people.ts";
import type { Customer } from "../domain/records.ts";
import { type Reply, say } from "../domain/reply.ts";
import { truncate } from "../domain/text.ts";
import type { Handoff, HandoffReason } from "../domain/turn.ts";

const REQUEST_LENGTH = 1500;

const REASONS: Record<HandoffReason, string> = {
  asked: "They asked for a person",
  billing: "Billing dispute",
  urgent: "Urgent problem",
  repeated: "Three or more unresolved tickets",
  request: "A request that needs a person",
  judgement: "Escalated for a lead to look at",
  failure: "The bot failed on this message",
};

export interface CardFacts {
  handoff: Handoff;
  person: Person;
  customer: Customer | null;
  leads: Address[];
  link: string | null;
}

export function subjectOf(ticketId: number | null): string {
  return ticketId === null ? "A request" : `Ticket #${ticketId}`;
}

export function escalationCard({ handoff, person, customer, leads, link }: CardFacts): Reply {
  const account =
    customer && [`${customer.name} (#${customer.id})`, customer.tier, customer.email].filter(Boolean);
  return [
    { type: "mentions", people: leads, text: `${subjectOf(handoff.ticketId)} needs a person.` },
    {
      type: "fields",
      title: REASONS[handoff.reason],
      fields: [
        ["From", `${person.name} (${person.id}, ${person.role})`],
        ["Customer", account?.join(", ") ?? "Not linked"],
        ["Priority", handoff.priority],
      ],
    },
    say(`“${truncate(handoff.request, REQUEST_LENGTH)}”`),
    ...(link ? [{ type: "link" as const, label: "Open the conversation", url: link }] : []),
  ];
}

/** Goes under an existing card. The leads are mentioned again only when someone asks for them again. */
export function followUpNote({ handoff, person, leads, link }: CardFacts): Reply {
  return [
    {
      type: "mentions",
      people: handoff.reason === "asked" ? leads : [],
      text: `${person.name} wrote again:`,
    },
    say(`“${truncate(handoff.request, REQUEST_LENGTH)}”`),
    ...(link ? [{ type: "link" as const, label: "Open the conversation", url: link }] : []),
  ];
}

/** For a triage channel that someone other than staff may be reading. */
export function cardWithoutDetails({ handoff, leads }: CardFacts): Reply {
  return [
    { type: "mentions", people: leads, text: `${subjectOf(handoff.ticketId)} needs a person.` },
    say(
      "I left out the details, because I can't be sure that only staff read this channel. Ask me in a direct message.",
    ),
  ];
}
