alter table conversations
  -- A web chat's visitor has seen the posts that were delivered by this time.
  add column seen_at timestamptz not null default now(),
  -- The site's page on which they last chatted, for a mail's link.
  add column page text,
  -- When they were mailed about a reply that they have still not seen.
  add column mailed_at timestamptz;

-- The person proved it themselves, as with a mailed code. Otherwise someone else made the link.
alter table links add column is_proved boolean not null default false;
