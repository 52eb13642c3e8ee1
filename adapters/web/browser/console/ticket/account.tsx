import { Check, Circle } from "lucide-preact";
import { Fragment, type VNode } from "preact";
import type { AccountSummary, TicketDetail } from "../../../inbox-types.ts";
import { Avatar, EmailAddress } from "../../ui/blocks.tsx";
import { hrefOf } from "../address.ts";

function People({ id, contacts, contactCount }: AccountSummary): VNode | null {
  if (contactCount === 0) return null;
  return (
    <section aria-label="People">
      <h3>People</h3>
      {contacts.map(({ name, email }, place) => (
        <p key={place} class="one-line" title={email ?? undefined}>
          {name} <span class="quiet small">{email}</span>
        </p>
      ))}
      {contactCount > contacts.length && <a href={`#customers/${id}`}>All {contactCount} people</a>}
    </section>
  );
}

export function Account({ ticket: { customer, guests } }: { ticket: TicketDetail }): VNode {
  if (!customer)
    return (
      <section aria-label="Account">
        <h3>Account</h3>
        <p class="quiet">
          {guests.length > 0 ? "None. The asker is a guest, and has not proved who they are." : "None."}
        </p>
      </section>
    );
  const { id, name, company, email, phone, tier, isDisabled, owner } = customer;
  const facts = Object.entries({
    Email: email && <EmailAddress address={email} />,
    Phone: phone,
    Owner: owner,
  }).filter(([, value]) => value);
  return (
    <>
      <section aria-label="Account">
        <h3>Account</h3>
        <div class="line">
          <Avatar name={name} />
          <div class="grows">
            <a href={`#customers/${id}`}>{name}</a>
            {company !== name && <p class="quiet small one-line">{company}</p>}
          </div>
          <span class="badge tier">{tier}</span>
        </div>
        {isDisabled && <p class="notice alarm">This account is disabled.</p>}
        <dl class="facts small">
          {facts.map(([label, value]) => (
            <Fragment key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </Fragment>
          ))}
        </dl>
      </section>
      <People {...customer} />
    </>
  );
}

interface OthersProps {
  ticket: TicketDetail;
  hrefWith(id: number): string;
}

export function OtherTickets({ ticket: { others, customer }, hrefWith }: OthersProps): VNode {
  return (
    <section aria-label="Other tickets">
      <h3>Other tickets</h3>
      {others.total === 0 && <p class="quiet">None.</p>}
      {others.rows.map(({ id, subject, isResolved }) => (
        <a key={id} class="line other" href={hrefWith(id)} title={subject}>
          {isResolved ? <Check role="img" aria-label="Resolved" /> : <Circle role="img" aria-label="Open" />}
          <span class="one-line grows">{subject}</span>
          <span class="quiet small">#{id}</span>
        </a>
      ))}
      {customer && others.total > others.rows.length && (
        <a href={hrefOf("inbox/all", { account: customer.id, status: "any", sort: "newest" })}>
          All {(others.total + 1).toLocaleString()} tickets
        </a>
      )}
    </section>
  );
}
