-- What staff have pinned to an account.
create table account_notes (
  id bigint primary key generated always as identity,
  customer_id integer not null references customers on delete cascade,
  -- Both are null once the author has been erased.
  author text,
  author_name text,
  -- Null for the console.
  place jsonb,
  text text not null,
  created_at timestamptz not null default now()
);
create index on account_notes (customer_id);

create trigger notify_insert after insert on account_notes referencing new table as new_rows
  for each statement execute function notify_rows('accounts', 'customer_id');
create trigger notify_delete after delete on account_notes referencing old table as old_rows
  for each statement execute function notify_rows('accounts', 'customer_id');

-- The turns that can be recalled. Their words stay in the transcript, and a row goes when its turn does.
create table remembered_turns (
  id bigint primary key generated always as identity,
  turn_id uuid not null unique references turns on delete cascade,
  kind text not null check (kind in ('conversation', 'finding')),
  -- The account that the person acted for then.
  customer_id integer references customers on delete cascade,
  person text not null,
  person_name text not null,
  place jsonb not null,
  audience text not null,
  topic text,
  -- The post that held the answer. Null when the bot had none.
  post_id bigint,
  -- Of a finding: what it takes to run its report again.
  report jsonb
);
create index on remembered_turns (customer_id);
create index on remembered_turns (person);

-- The tickets that staff have taken out of memory. They stay on record.
create table forgotten_tickets (
  ticket_id integer primary key references tickets on delete cascade
);

-- src/customers: all that is remembered, with the words from the transcript and the tickets.
create view memory_items as
  select 'note' as kind, id, customer_id, author as person, author_name as person_name, place, 'staff' as audience,
         created_at as at, text as words, null::text as topic, null::text as status, null::jsonb as answer, null::jsonb as report,
         false as account_may_read, null::jsonb as sources
  from account_notes
  union all
  select r.kind, r.id, r.customer_id, r.person, r.person_name, r.place, r.audience,
         said.at, coalesce(r.report ->> 'question', said.words), r.topic,
         case when post.id is null then 'unanswered' else 'answered' end, post.body, r.report,
         coalesce(r.audience = 'customer:' || r.customer_id, false), (select report -> 'sources' from turns where id = r.turn_id)
  from remembered_turns r
  cross join lateral (
    select min(received_at) as at, string_agg(content ->> 'text', ' ' order by id) as words, (array_agg(conversation_id))[1] as conversation_id
    from inbox where turn_id = r.turn_id) said
  left join outbox post on post.id = r.post_id and post.status = 'sent'
  -- A matter that went on to become a ticket is remembered as that ticket.
  where said.words <> '' and not exists (
    select from ticket_participants p join tickets t on t.id = p.ticket_id
    where p.conversation_id = said.conversation_id and t.created_at >= said.at and position(said.words in t.issue) > 0)
  union all
  select 'ticket', t.id, t.customer_id, t.requester, raiser.person ->> 'name', raiser.place,
         case when t.issue_is_internal then 'staff'
              when t.is_private then 'private'
              when t.conversation_id is null then coalesce('customer:' || t.customer_id, 'private')
              else coalesce(raiser.audience, 'private') end,
         t.created_at, t.issue, t.topic, t.status, null, null,
         t.customer_id is not null and not t.is_private and not t.issue_is_internal, null
  from tickets t
  left join lateral (
    select person, place, audience from ticket_participants
    where ticket_id = t.id and person ->> 'id' = t.requester order by id limit 1) raiser on true
  where not t.is_dismissed and t.merged_into is null and not exists (select from forgotten_tickets where ticket_id = t.id);
