-- A row for each tracker of the policy file that has been used.
create table trackers (
  name text primary key,
  -- The tracker's own mark of how far its changes have been read.
  cursor text,
  poll_at timestamptz not null default now(),
  -- No call is made before this, after a rate limit or a refused token.
  paused_until timestamptz not null default '-infinity',
  problem text,
  failing_since timestamptz,
  -- Staff have been told of the problem.
  is_reported boolean not null default false
);

-- The issues that tickets are linked to, as they were last read.
create table tracker_issues (
  id bigint primary key generated always as identity,
  tracker text not null,
  remote_id text not null,
  key text not null,
  url text not null,
  title text not null,
  state text not null check (state in ('open', 'in_progress', 'done', 'cancelled', 'gone')),
  state_name text not null,
  -- Set while it is done, cancelled or gone.
  ended_at timestamptz,
  -- The comments that have been passed on, or were there before it was linked.
  seen_comments text[] not null,
  -- What the last poll said of it. Another value means that it has changed.
  stamp text,
  due_at timestamptz not null default now(),
  -- Grows with each read that begins, so that a slow one cannot undo a later one.
  reads integer not null default 0,
  -- How many reads in a row have failed while the tracker itself worked.
  failures integer not null default 0,
  problem text,
  unique (tracker, remote_id)
);
create index on tracker_issues (tracker, due_at);

create table ticket_issues (
  ticket_id integer not null references tickets on delete cascade,
  issue_id bigint not null references tracker_issues on delete cascade,
  -- Who is told when the issue ends, if the ticket has no owner.
  linked_by text,
  -- The reply that is suggested once the issue has ended, until staff have replied.
  draft text,
  primary key (ticket_id, issue_id)
);
create index on ticket_issues (issue_id);

-- An issue that is to be filed. An edit makes a new row, so a press files only the words above its button.
create table issue_filings (
  id uuid primary key default gen_random_uuid(),
  -- It marks the issue in the tracker, so that a lost answer can be made good.
  marker uuid not null default gen_random_uuid(),
  ticket_id integer not null references tickets on delete cascade,
  -- Those that its preview offers. Once it is confirmed, the one that was chosen.
  trackers text[] not null,
  title text not null,
  text text not null,
  status text not null default 'previewed' check (status in ('previewed', 'edited', 'discarded', 'waiting', 'filed', 'failed')),
  filed_by text,
  due_at timestamptz,
  -- When a request to create it last went out, unless the tracker is known not to have carried that out.
  sent_at timestamptz,
  -- How many such requests got no clear answer, and how many calls of any kind failed while the tracker itself worked.
  attempts integer not null default 0,
  failures integer not null default 0,
  problem text,
  created_at timestamptz not null default now()
);
create index on issue_filings (ticket_id);
create index on issue_filings (due_at) where status = 'waiting';
