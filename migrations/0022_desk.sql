alter table tickets
  add column tags text[] not null default '{}',
  -- It was closed in favour of this ticket, which has its participants now.
  add column merged_into integer references tickets on delete set null,
  -- Staff closed it as no request at all.
  add column is_dismissed boolean not null default false,
  -- A contact raised it in private, so the rest of their account is not shown it.
    add column is_private boolean not null default false,
  -- It was made of a message that nobody answered, and may be no request.
  add column was_unanswered boolean not null default false,
  -- Its deadlines run outside business hours too.
  add column is_around_the_clock boolean not null default false;
create index on tickets using gin (tags) where tags <> '{}';
create index on tickets (merged_into) where merged_into is not null;

-- The links that exist keep their reach: all of the account's tickets. New ones are made without it.
alter table links add column sees_all boolean not null default true;

-- The colleague who looks after the account: a chat address, a name or an email address.
alter table customers add column owner text;
create index on customers (id) where owner is not null;

-- The staff whom the chat platforms have named, so that a ticket can be given to one without asking the platform.
create table colleagues (
  address text primary key,
  name text not null,
  email text,
  -- They are given tickets in turn, or by their load.
  takes_tickets boolean not null default false,
  away_until timestamptz,
  assigned_at timestamptz
);

-- Askers who wrote while their platform would not say who they are.
create index on ticket_participants (id) where person ? 'isUnnamed';

alter table outbox
  -- Its last attempt failed for another reason than a rate limit.
  add column is_failing boolean not null default false,
  -- A held post that is released once this one has been sent.
  add column follows_id bigint references outbox on delete cascade;
create index on outbox (follows_id) where follows_id is not null;
create index on outbox (id) where follows_id is not null and status = 'held';

alter table inbox
  -- It is kept only to be watched. The bot says nothing to it.
  add column is_overheard boolean not null default false,
  -- A top-level message that went to the thread of its writer's last one.
  add column is_fragment boolean not null default false;

-- A customer's message that has had no answer. It goes when one comes, or when it becomes a ticket.
create table watches (
  id bigint primary key generated always as identity,
  conversation_id uuid not null references conversations on delete cascade,
    turn_id uuid not null references turns on delete cascade,
  channel text not null,
  asker text not null,
  actor jsonb not null,
  words text not null,
  mentions text[] not null,
  -- Its topic and priority, and why the leads would be called.
  reading jsonb not null,
  -- The bot has replied, but with nothing that settles it.
  had_reply boolean not null,
  -- The answer that waits for staff to send it.
  draft_post_id bigint references outbox on delete set null
);
create index on watches (conversation_id);
create index on watches (channel);
create index on watches (turn_id);

-- The shared channels whose owner the leads have been, or will be, asked for.
create table channel_questions (
  id bigint primary key generated always as identity,
  channel text not null unique,
  name text,
  -- Null until it has been asked.
  triage text,
  post_id bigint references outbox on delete set null,
  is_answered boolean not null default false
);

alter table help_questions add column from_staff boolean not null default false;
update help_questions set from_staff = true from turns where turns.id = turn_id and report ->> 'fromStaff' = 'true';

-- For the tickets of a channel that is being linked.
create index on ticket_participants (((place ->> 'platform') || ':' || (place ->> 'channel')));
