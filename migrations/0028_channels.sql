-- What the platforms have said of the channels that the bot is or was in.
create table channels (
  address text primary key,
  name text,
  -- With another organisation. Null until that is known.
  is_shared boolean,
  -- It is archived or deleted, or the bot was removed from it.
  is_closed boolean not null default false,
  -- Its new address, to which late messages are sent on.
  moved_to text,
  changed_at timestamptz not null default now()
);
