create table incidents (
  id integer primary key generated always as identity,
  -- For staff. Customers are told only what a lead has confirmed.
  title text not null,
  opened_by text not null,
  opened_at timestamptz not null default now(),
  resolved_at timestamptz
);
create index on incidents (id) where resolved_at is null;

-- A ticket is in at most one open incident, which its lock ensures.
create table incident_tickets (
  incident_id integer not null references incidents on delete cascade,
  ticket_id integer not null references tickets on delete cascade,
  -- The bot linked it by itself. New reports are not compared with it, so that one mistake leads to no others.
  is_automatic boolean not null,
  primary key (incident_id, ticket_id)
);
create index on incident_tickets (ticket_id);

-- What the leads are asked when several customers report the same problem.
create table incident_proposals (
  id integer primary key generated always as identity,
  triage text,
  card_id bigint references outbox on delete set null,
  -- Null while it waits. Once decided, `incident_id` is null if it was dismissed.
  decided_by text,
  incident_id integer references incidents on delete cascade,
  created_at timestamptz not null default now()
);
create index on incident_proposals (card_id);

-- Tickets that tell of something which many customers could meet at once.
create table incident_reports (
  ticket_id integer primary key references tickets on delete cascade,
  proposal_id integer references incident_proposals on delete set null,
  reported_at timestamptz not null default now()
);
create index on incident_reports (reported_at);
create index on incident_reports (proposal_id);

-- Words for many customers. A row is made for each preview, so a press sends only the words above its button.
create table broadcasts (
  id uuid primary key default gen_random_uuid(),
  kind text not null check (kind in ('update', 'resolution', 'announcement')),
  incident_id integer references incidents on delete cascade,
  -- For an announcement: whom the lead chose, in words, and the accounts that the preview listed.
  audience text,
  account_ids integer[] not null default '{}',
  words text not null,
  -- The same words with their formatting, if they have any.
  markdown text,
  status text not null default 'previewed' check (status in ('previewed', 'sent', 'discarded', 'outdated')),
  -- The address and name of the lead who pressed Send.
  sent_by jsonb,
  sent_at timestamptz,
  recipients integer not null default 0,
  created_at timestamptz not null default now(),
  check ((kind = 'announcement') = (incident_id is null))
);
create index on broadcasts (incident_id, sent_at);

-- One step of sending: posts that are held in the outbox and, for an incident, the ticket that they are for.
create table broadcast_steps (
  id bigint primary key generated always as identity,
  broadcast_id uuid not null references broadcasts on delete cascade,
  post_ids bigint[] not null,
  ticket_id integer references tickets on delete set null,
  is_done boolean not null default false
);
create index on broadcast_steps (broadcast_id);
create index on broadcast_steps (ticket_id);
create index on broadcast_steps (id) where not is_done;

-- For a reply under an announcement.
create index on outbox (platform_post_id) where kind = 'notice' and conversation_id is null;

create table account_tags (
  customer_id integer not null references customers on delete cascade,
  tag text not null,
  primary key (tag, customer_id)
);
create index on account_tags (customer_id);

create trigger notify after insert or update on incidents for each row execute function notify_subject('incidents');
create trigger notify after insert or update or delete on incident_tickets for each row execute function notify_subject('incidents');
create trigger notify after insert or update on incident_proposals for each row execute function notify_subject('incidents');
create trigger notify after update on incident_reports for each row execute function notify_subject('incidents');
create trigger notify after update on broadcasts for each row execute function notify_subject('incidents');
create trigger notify after update on broadcast_steps for each row execute function notify_subject('incidents');
create trigger notify_insert after insert on account_tags referencing new table as new_rows
  for each statement execute function notify_rows('accounts', 'customer_id');
create trigger notify_delete after delete on account_tags referencing old table as old_rows
  for each statement execute function notify_rows('accounts', 'customer_id');

create view reporting.incidents as
  select i.id, title, case when resolved_at is null then 'open' else 'resolved' end as status, opened_at, resolved_at,
         round(extract(epoch from coalesce(resolved_at, now()) - opened_at) / 60, 1) as duration_minutes,
         tickets, accounts, updates,
         round(extract(epoch from first_sent_at - opened_at) / 60, 1) as first_update_minutes
  from incidents i,
  lateral (
    select count(*)::int as tickets, count(distinct customer_id)::int as accounts
    from incident_tickets join tickets t on t.id = ticket_id where incident_id = i.id and not is_dismissed
  ) linked,
  lateral (
    select count(*)::int as updates, min(sent_at) as first_sent_at from broadcasts where incident_id = i.id and recipients > 0
  ) sent;

create view reporting.incident_tickets as select incident_id, ticket_id from incident_tickets;

comment on view reporting.incidents is 'Outages and other problems that many customers met at once, as a lead confirmed them';
comment on column reporting.incidents.id is 'The incident''s number';
comment on column reporting.incidents.title is 'What staff call it';
comment on column reporting.incidents.opened_at is 'When a lead opened it, which may be after the problem began';
comment on column reporting.incidents.resolved_at is 'When a lead resolved it; null while it is open';
comment on column reporting.incidents.status is 'open or resolved';
comment on column reporting.incidents.duration_minutes is 'Clock minutes from its opening until it was resolved, or until now. For a typical duration, take the resolved ones alone';
comment on column reporting.incidents.tickets is 'How many tickets are linked to it, apart from dismissed ones';
comment on column reporting.incidents.accounts is 'How many customers those tickets belong to; guests are not counted. A sum over incidents can count a customer twice';
comment on column reporting.incidents.updates is 'How many updates were sent to customers, counting the one that resolved it';
comment on column reporting.incidents.first_update_minutes is 'Clock minutes from its opening to the first update; null if none was sent';
comment on view reporting.incident_tickets is 'Which tickets are linked to which incident. Joins incidents.id and tickets.id';
comment on column reporting.incident_tickets.incident_id is 'Joins incidents.id';
comment on column reporting.incident_tickets.ticket_id is 'Joins tickets.id. A ticket can be in several incidents, one after another';
