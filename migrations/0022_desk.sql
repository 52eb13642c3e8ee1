alter table tickets
  add column tags text[] not null default '{}',
  -- It was closed in favour of this ticket, which has its participants now.
  add column merged_into integer references tickets on delete set null,
  -- Staff closed it as no request at all.
  add column is_dismissed boolean not null default false,
  -- A contact raised it in private, so the rest of their account is not shown it.
  add column is_private boolean not null default false;
create index on tickets using gin (tags) where tags <> '{}';
create index on tickets (merged_into) where merged_into is not null;

-- The links that exist keep their reach: all of the account's tickets. New ones are made without it.
alter table links add column sees_all boolean not null default true;

-- The colleague who looks after the account: a chat address, a name or an email address.
alter table customers add column owner text;
