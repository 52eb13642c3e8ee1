-- What `deskhand tools login` got from a plug-in's authorisation server.
create table plugin_logins (
  plugin text primary key,
  -- Of the address that the login was made for. The address itself may hold a key.
  url_hash bytea not null,
  -- The authorisation server and our client there. A client secret from the policy file is not copied here.
  registration jsonb not null,
  -- Null once the authorisation server has ended the login.
  access_token text,
  refresh_token text,
  refresh_at timestamptz,
  -- A lease: until then, one process is spending the refresh token and the others wait.
  refreshing_until timestamptz
);

-- Why a plug-in last failed, for `deskhand status`. The row goes when the plug-in works again.
create table plugin_problems (
  plugin text primary key,
  problem text not null,
  seen_at timestamptz not null default now()
);
