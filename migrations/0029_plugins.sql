-- What `deskhand tools login` got from a plug-in's authorisation server.
create table plugin_logins (
  plugin text primary key,
  -- New with each login. A refresh keeps it.
  id uuid not null default gen_random_uuid(),
  -- Of the address that the login was made for. The address itself may hold a key.
  url_hash bytea not null,
  -- The authorisation server and our client there. A client secret from the policy file is not copied here.
  registration jsonb not null,
  -- Null once the authorisation server has ended the login.
  access_token text,
  refresh_token text,
  refresh_at timestamptz,
  -- A lease: until then, one process is spending the refresh token and the others wait.
  refreshing_until timestamptz,
  -- The plug-in refused this token when it was new. Until then, another refusal is no reason to refresh.
  refresh_paused_until timestamptz
);

-- Why a plug-in last failed, for `deskhand status`. The row goes when the plug-in works again.
create table plugin_problems (
  plugin text primary key,
  problem text not null,
  seen_at timestamptz not null default now()
);
