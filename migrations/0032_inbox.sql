-- The console's views, which are of the unresolved tickets.
create index on tickets (assignee) where status <> 'resolved';

-- A reply's files are posts of their own.
create index on outbox (conversation_id) where file_id is not null;

-- Set for those who use only the console. No platform says when they have left, so they are forgotten when they stay away.
alter table colleagues add column in_console_at timestamptz;

-- How it ended, as staff were told.
alter table approvals add column outcome text;
