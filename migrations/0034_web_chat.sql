alter table conversations
  -- A web chat's visitor has seen the posts that were delivered by this time.
  add column seen_at timestamptz not null default now(),
  -- The site's page on which they last chatted, for a mail's link.
  add column page text,
  -- When they were mailed about a reply that they have still not seen.
  add column mailed_at timestamptz;

-- The person proved it themselves, as with a mailed code. Otherwise someone else made the link.
alter table links add column is_proved boolean not null default false;

alter table ticket_participants
  -- A web chat's guest has signed in as this address, which gets their replies.
  add column carried_to text,
  -- This signed-in person is on the ticket only for such a guest.
  add column is_only_carried boolean not null default false;

-- The customers to whom a web chat's guest has been linked before. Their records may be in the conversation, so no
-- other customer's signed-in chat shows it. A row goes with the conversation, and outlasts the customer.
create table former_links (
  address text not null,
  customer_id integer not null,
  conversation_id uuid not null references conversations on delete cascade,
  primary key (address, customer_id)
);
create index on former_links (conversation_id);

insert into former_links
  select c.key, (ids ->> 'customer_id')::integer, c.id from audit_log join conversations c on c.key = subject
  where action = 'link' and c.key like 'web:guest-%' and ids ->> 'customer_id' is not null
  union
  select c.key, t.customer_id, c.id from tickets t join conversations c on c.key = t.requester
  where c.key like 'web:guest-%' and t.customer_id is not null;
