-- A `question` is a procedure's request for a value.
alter table confirmations drop constraint confirmations_kind_check;
alter table confirmations add constraint confirmations_kind_check check (kind in ('change', 'offer', 'choice', 'question'));

-- `words` say what a change does, and are shown in place of its arguments.
-- With a `procedure`, only that procedure may act on the answer. Its progress is in the conversation's checkpoint.
alter table confirmations add column words text, add column procedure text;
alter table approvals add column words text, add column procedure text;

alter table approvals drop constraint approvals_status_check;
alter table approvals add constraint approvals_status_check
  check (status in ('pending', 'approved', 'declined', 'expired', 'withdrawn'));

-- It has been decided or has expired, and the procedure's turn has yet to deal with that.
alter table approvals add column awaits_procedure boolean not null default false;

-- `decline_reason` is the lead's own words, for the asker. All three are null for what the first release decided.
alter table approvals add column decline_reason text, add column decided_at timestamptz, add column decided_by_name text;
