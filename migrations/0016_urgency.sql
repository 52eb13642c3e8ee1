alter table outbox
  -- A platform's rate limit is for a whole channel, so the next post is chosen among all that have this key.
  add column channel_key text generated always as (
    platform || ':' || coalesce(destination ->> 'channel', destination ->> 'user')
  ) stored,
  -- Posts with one ordering key are sent one at a time, oldest first. `lane` is now only the key of the destination.
  add column ordering_key text generated always as (
    case when kind = 'update' and under_id is not null then 'updates of ' || under_id::text
         when under_id is not null then 'thread of ' || under_id::text
         when kind = 'card' then 'thread of ' || id::text
         else lane end
  ) stored,
  -- 0 is ordinary, 1 escalated and 2 urgent.
  add column urgency smallint not null default 0,
  -- Posts with one fairness key share a turn. It is a hash of the asker, or of a guest's network.
  add column fairness_key text,
  -- When the attempt that is under way began.
  add column taken_at timestamptz,
  -- The platform asked for the pause in `busy_until`, which therefore holds for the whole channel.
  add column pauses_channel boolean not null default false,
  -- If its text is too long for one post, it goes as a file. Older posts keep their pages, since some may have gone.
  add column attaches_long_text boolean not null default false,
  add column upload_failures integer not null default 0,
  -- Why its upload was given up. Words are sent in the file's place.
  add column upload_problem text;

drop index outbox_lane_id_idx;
create index on outbox (channel_key, ordering_key, id) include (urgency) where status = 'pending';
create index on outbox (channel_key, busy_until) where status = 'pending';
create index on outbox (channel_key, fairness_key, finished_at) where status = 'sent' and fairness_key is not null;
create index on outbox (id) where status = 'pending' and notices <> '[]';

alter table inbox
  -- A press, a command or a request for a person. Such messages have workers of their own.
  add column is_quick boolean not null default false,
  -- The same for guests who write from one network address. It is too short to give the address away.
  add column network text;

update inbox set is_quick = true where status = 'pending' and content ? 'press';
