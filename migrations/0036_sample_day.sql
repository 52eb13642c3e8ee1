-- It belongs to the demo's day, so staff hear of it in the console alone.
alter table tickets add column is_sample boolean not null default false;

-- How far each scene of the demo's day has been played. Empty outside the demo.
create table sample_scenes (
  visitor text primary key,
  steps_played integer not null default 0,
  is_over boolean not null default false,
  -- The last is the one that its next step acts on.
  ticket_ids integer[] not null default '{}',
  -- The time, among its rows' times, that stands for the demo's opening.
  opens_at timestamptz not null
);
