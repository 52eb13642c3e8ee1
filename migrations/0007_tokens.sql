-- For MCP and A2A clients.
create table tokens (
  id integer primary key generated always as identity,
  hash bytea not null unique,
  name text not null,
  role text not null check (role in ('lead', 'staff', 'customer')),
  customer_id integer references customers on delete cascade check ((customer_id is not null) = (role = 'customer')),
  requests_a_minute integer not null,
  -- The minute of its latest request, and how many it made then.
  used_in timestamptz,
  uses integer not null default 0,
  created_at timestamptz not null default now(),
  revoked_at timestamptz
);
