-- Web processes listen on the channel deskhand_changes, and tell open pages what to load again. A notice holds a
-- subject and ids, and is sent when its transaction commits. Null ids stand for many.

create function notify_change(subject text, ids text[]) returns void language plpgsql as $$
declare
  so_far integer := coalesce(nullif(current_setting('deskhand.notices', true), ''), '0');
begin
  perform set_config('deskhand.notices', (so_far + 1)::text, true);
  -- Postgres sends a transaction's equal notices once, so one that changes many rows raises few.
  -- It refuses a notice of 8,000 bytes.
  if so_far >= 200 or cardinality(ids) > 50 or octet_length(to_json(ids)::text) > 7000 then
    ids := null;
  end if;
  perform pg_notify('deskhand_changes', json_build_object('subject', subject, 'ids', ids)::text);
end $$;

-- For a row. Its argument is a subject that has no ids.
create function notify_subject() returns trigger language plpgsql as $$
begin
  perform notify_change(tg_argv[0], null);
  return null;
end $$;

-- For a statement, since these tables are also written in bulk. Its arguments are a subject and the column of its ids.
create function notify_rows() returns trigger language plpgsql as $$
declare
  touched text := case tg_op
    when 'INSERT' then 'table new_rows'
    when 'DELETE' then 'table old_rows'
    else 'table new_rows union all table old_rows' end;
  ids text[];
begin
  execute format(
    'select array_agg(id order by id) from (select distinct %1$I::text as id from (%2$s) touched where %1$I is not null limit 51) few',
    tg_argv[1], touched) into ids;
  if ids is not null then
    perform notify_change(tg_argv[0], ids);
  end if;
  return null;
end $$;

do $$
declare
  watched record;
begin
  for watched in
    select * from (values
      ('tickets', 'tickets', 'id'),
      ('ticket_events', 'tickets', 'ticket_id'),
      ('ticket_participants', 'tickets', 'ticket_id'),
      ('cards', 'tickets', 'ticket_id'),
      ('customers', 'accounts', 'id'),
      ('contacts', 'accounts', 'customer_id'),
      ('customer_domains', 'accounts', 'customer_id'),
      ('links', 'accounts', 'customer_id')
    ) as tables (name, subject, id_column),
    (values
      ('insert', 'new table as new_rows'),
      ('update', 'new table as new_rows old table as old_rows'),
      ('delete', 'old table as old_rows')
    ) as operations (operation, transition)
  loop
    execute format(
      'create trigger %I after %s on %I referencing %s for each statement execute function notify_rows(%L, %L)',
      'notify_' || watched.operation, watched.operation, watched.name, watched.transition, watched.subject, watched.id_column);
  end loop;
end $$;

create trigger notify after insert or update or delete on approvals for each row execute function notify_subject('decisions');
create trigger notify after insert or update or delete on drafts for each row execute function notify_subject('decisions');
create trigger notify after insert or update or delete on pause for each row execute function notify_subject('desk');
create trigger notify after insert or update or delete on channel_modes for each row execute function notify_subject('desk');
create trigger notify after insert or delete on channels for each row execute function notify_subject('desk');
create trigger notify_update after update on channels for each row
  when ((old.name, old.is_shared, old.is_closed, old.moved_to) is distinct from (new.name, new.is_shared, new.is_closed, new.moved_to))
  execute function notify_subject('desk');
create trigger notify after insert or delete on colleagues for each row execute function notify_subject('desk');
create trigger notify_update after update on colleagues for each row
  when ((old.name, old.takes_tickets, old.away_until) is distinct from (new.name, new.takes_tickets, new.away_until))
  execute function notify_subject('desk');

create trigger notify_failure after update of status on inbox for each row
  when ((old.status = 'failed') <> (new.status = 'failed')) execute function notify_subject('failures');
create trigger notify_failure_gone after delete on inbox for each row
  when (old.status = 'failed') execute function notify_subject('failures');
create trigger notify_failure after update of status, is_failing on outbox for each row
  when ((old.status = 'failed') <> (new.status = 'failed') or old.is_failing <> new.is_failing
        or new.is_failing and old.status <> new.status)
  execute function notify_subject('failures');
create trigger notify_failure_gone after delete on outbox for each row
  when (old.status = 'failed') execute function notify_subject('failures');

-- A commit that notifies waits for every other such commit. So only a web chat, or a conversation that is on a ticket,
-- raises a notice. It does so whether or not a page is open.
create function notify_conversation(conversation uuid) returns void language plpgsql as $$
declare
  chat_key text;
  ticket_ids text[];
begin
  select (select key from conversations where id = conversation and platform = 'web'),
         (select array_agg(distinct ticket_id::text) from ticket_participants where conversation_id = conversation)
  into chat_key, ticket_ids;
  if chat_key is not null then
    perform notify_change('chats', array[chat_key]);
  end if;
  if ticket_ids is not null then
    perform notify_change('tickets', ticket_ids);
  end if;
  if chat_key is not null or ticket_ids is not null then
    perform notify_change('conversations', array[conversation::text]);
  end if;
end $$;

create function notify_said() returns trigger language plpgsql as $$
begin
  perform notify_conversation(new.conversation_id);
  return null;
end $$;

create trigger notify_insert after insert on inbox for each row
  when (new.conversation_id is not null) execute function notify_said();
create trigger notify_update after update of status, content, conversation_id on inbox for each row
  when (new.conversation_id is not null) execute function notify_said();
create trigger notify_update after update of status, body, conversation_id on outbox for each row
  when (new.status = 'sent' and new.kind in ('reply', 'notice') and new.conversation_id is not null)
  execute function notify_said();

-- A reply that is tried again, or is slow to arrive, changes no row of its ticket.
create function notify_delivery() returns trigger language plpgsql as $$
begin
  perform notify_change('tickets', array[new.delivery_ref ->> 'ticketId']);
  return null;
end $$;

create trigger notify_delivery after update of status, is_failing on outbox for each row
  when (new.delivery_ref ? 'ticketId' and (old.status, old.is_failing) <> (new.status, new.is_failing))
  execute function notify_delivery();

create function notify_writing() returns trigger language plpgsql as $$
begin
  perform notify_change('chats', array[key]) from conversations where id = new.conversation_id and platform = 'web';
  return null;
end $$;

create trigger notify_writing after update of stream on turns for each row
  when (old.stream ->> 'text' is distinct from new.stream ->> 'text') execute function notify_writing();
create trigger notify_writing after update of stream, status on outbox for each row
  when (old.stream ->> 'text' is distinct from new.stream ->> 'text' or new.stream is not null and old.status <> new.status)
  execute function notify_writing();

-- A web chat shows who is answering.
create function notify_owner() returns trigger language plpgsql as $$
begin
  perform notify_change('chats', array[key]) from conversations
  where platform = 'web' and id in (select conversation_id from ticket_participants where ticket_id = new.id);
  return null;
end $$;

create trigger notify_owner after update on tickets for each row
  when ((old.assignee, old.assignee_name, old.ownership, old.status, old.waiting_on, old.escalation_id, old.clocks_started_at)
        is distinct from
        (new.assignee, new.assignee_name, new.ownership, new.status, new.waiting_on, new.escalation_id, new.clocks_started_at))
  execute function notify_owner();

-- It also shows whether replies come to it.
create function notify_participant() returns trigger language plpgsql as $$
begin
  perform notify_change('chats', array[key]) from conversations
  where platform = 'web' and id in (old.conversation_id, new.conversation_id);
  return null;
end $$;

create trigger notify_chat after insert or update of ticket_id, gets_replies or delete on ticket_participants for each row
  execute function notify_participant();

-- A signed-in chat shows the conversations of its customer's guests.
create function notify_link() returns trigger language plpgsql as $$
begin
  if starts_with(coalesce(new.address, old.address), 'web:guest-') then
    perform notify_change('chats', array_remove(array['web:customer-' || old.customer_id, 'web:customer-' || new.customer_id], null));
  end if;
  return null;
end $$;

create trigger notify_chat after insert or update or delete on links for each row execute function notify_link();

create function notify_chat() returns trigger language plpgsql as $$
begin
  perform notify_change('chats', array_remove(array[old.key, nullif(new.key, old.key)], null));
  perform notify_change('conversations', array[old.id::text]);
  return null;
end $$;

create trigger notify after update of key, taken_at or delete on conversations for each row
  when (old.platform = 'web') execute function notify_chat();

create function notify_sign_out() returns trigger language plpgsql as $$
begin
  perform notify_change('sessions', array[old.person ->> 'id']);
  return null;
end $$;

create trigger notify after update or delete on sign_ins for each row
  when (old.kind = 'session') execute function notify_sign_out();
