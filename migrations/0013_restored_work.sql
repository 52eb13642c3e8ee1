-- A database goes on working after its backup is taken. What waited in the backup may therefore have been done.

alter table outbox
  -- Set by a restore: the platform is searched for each page of the post, from this time on, before the page is sent.
  add column maybe_sent_since timestamptz,
  -- When such a post was first tried again. Its age counts from then, however old the backup was.
  add column resumed_at timestamptz;

-- The traces of the work that waited in a backup. The posts that it makes get `maybe_sent_since` from here.
create table restored_work (
  trace_id text primary key,
  waiting_since timestamptz not null
);
