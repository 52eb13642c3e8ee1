-- An ISO 639-1 code. Null is English, or whatever the operator's templates are written in.
alter table conversations add column language text;
alter table drafts add column language text;

-- The bot's own lines, as a model translated them. They hold nobody's words or data.
create table translations (
  language text not null,
  name text not null,
  -- Of the wording that was translated, so that a reworded line is translated again.
  source_hash text not null,
  text text not null,
  created_at timestamptz not null default now(),
  primary key (language, name, source_hash)
);
