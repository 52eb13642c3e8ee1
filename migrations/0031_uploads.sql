-- A file from a browser is stored before its message is. It belongs to its uploader until a message or a ticket takes it.
alter table files
  alter turn_id drop not null,
  alter conversation_id drop not null,
  add uploaded_by text,
  add uploaded_at timestamptz,
  -- For a guest's: two bytes of a hash of their network address.
  add guest_network text,
  -- The same for every try at one upload.
  add upload_key text,
  -- Of the visitor's message that carries it. That message's turn then takes it as it does any attachment.
  add message_key text,
  -- For a reply or a note that was written in the console.
  add ticket_id integer references tickets on delete cascade,
  add is_note boolean not null default false,
  add constraint files_have_an_owner check (turn_id is not null or uploaded_by is not null) not valid;

create unique index on files (uploaded_by, upload_key) where upload_key is not null;
create index on files (message_key) where message_key is not null;
create index on files (ticket_id) where ticket_id is not null;
create index on files (uploaded_at) where turn_id is null and not is_note;
