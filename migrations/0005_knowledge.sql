-- A folder, file or site that help pages are synced from.
create table help_sources (
  name text primary key,
  internal boolean not null,
  -- Replaced whenever the source's pages change, so that workers know to rebuild their index.
  version uuid not null default gen_random_uuid(),
  synced_at timestamptz not null default now()
);

-- Passages and vectors live in their page's row, so they cannot outlast it.
create table help_pages (
  source text not null references help_sources on delete cascade,
  path text not null,
  title text not null,
  description text not null,
  url text,
  passages jsonb not null,
  hash text not null,
  embedding_model text,
  embedding_dimension integer,
  -- One vector of 32-bit floats for each passage, end to end.
  vectors bytea,
  primary key (source, path),
  check (num_nulls(embedding_model, embedding_dimension, vectors) in (0, 3)),
  check (octet_length(vectors) = 4 * embedding_dimension * jsonb_array_length(passages))
);
