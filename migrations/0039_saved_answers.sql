-- Each time a lead published an answer in place of one of the bot's.
create table corrected_turns (
  turn_id uuid primary key references turns on delete cascade,
  created_at timestamptz not null default now()
);

create view answer_corrections as select turn_id, created_at from corrected_turns;
