-- A message that is shown while its turn still runs. The turn holds it until its commit, and then the post that will
-- take its place, until that has gone.
alter table turns add column stream jsonb;
alter table outbox add column stream jsonb;
