-- Each faulty save of the policy file, so that triage hears of it once however many processes read it.
create table policy_mistakes (
  -- A hash of what was saved.
  fingerprint text primary key,
  -- It quotes no value from the file.
  problem text not null,
  found_at timestamptz not null default clock_timestamp(),
  mended_at timestamptz
);

-- The mode was set for all channels at once, so the next such change takes this channel along.
-- The row with the address '*' holds the mode of linked channels that have none of their own.
alter table channel_modes add column follows_all boolean not null default false;
