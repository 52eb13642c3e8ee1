-- A ticket's owner, turn and clocks live on the ticket. Its participants, cards and escalations have a table each.
alter table tickets
  -- What the policy's rules match on.
  add column intents text[] not null default '{}',
  add column assignee_name text,
  -- While it is claimed, the bot leaves its participants' words to the owner.
  add column ownership text not null default 'unclaimed' check (ownership in ('unclaimed', 'claimed', 'handed_back')),
  add column handed_back_at timestamptz,
  -- Set while it is escalated.
  add column escalation_id bigint,
  add column waiting_on text not null default 'us' check (waiting_on in ('us', 'customer', 'third_party', 'snoozed')),
  add column snoozed_until timestamptz,
  add column nudged_at timestamptz,
  -- Null for a ticket with no card and no clock.
  add column clocks_started_at timestamptz,
  -- Set while the customer has the turn. Earlier rests add up in rested_ms, as business time.
  add column resting_since timestamptz,
  add column rested_ms double precision not null default 0,
  add column resolve_by timestamptz,
  -- Both null while nobody waits for a reply.
  add column response_owed_since timestamptz,
  add column respond_by timestamptz,
  -- The first reply since it was last escalated or reopened.
  add column responded_at timestamptz,
  -- For reports. Nothing starts these afresh.
  add column first_clocks_started_at timestamptz,
  add column first_respond_by timestamptz,
  add column first_responded_at timestamptz,
  add column resolved_by jsonb,
  -- It was resolved because the customer stopped answering.
  add column is_abandoned boolean not null default false,
  add column rating text check (rating in ('good', 'bad'));
create index on tickets (id) where clocks_started_at is not null and status <> 'resolved';
create index on tickets (id) where escalation_id is not null;

-- The id is the event's place in the sequence. Older events have none of these.
alter table ticket_events
  add column type text,
  -- Ids and values from fixed lists. People's words are only in `text`.
  add column change jsonb,
  add column origin text,
  add column turn_id uuid,
  -- The person whose own words these are, or in whose private chat they were said.
  add column private_to text;
create index on ticket_events (turn_id) where turn_id is not null;
create index on ticket_events (ticket_id) where kind = 'message';

-- One row for each person and conversation.
create table ticket_participants (
  id bigint primary key generated always as identity,
  ticket_id integer not null references tickets on delete cascade,
  person jsonb not null,
  conversation_id uuid not null references conversations on delete cascade,
  place jsonb,
  -- Who could read the place when they last wrote there. Null if that is not known.
  audience text,
  -- True in one of a person's conversations.
  gets_replies boolean not null check (place is not null or not gets_replies),
  wrote_at timestamptz not null default clock_timestamp(),
  -- When the last reply that reached them was written.
  answered_at timestamptz,
  -- Of the last reply, until it arrives.
  delivery text check (delivery in ('sending', 'failed')),
  -- How often they were told of a resolve. Each starts their conversation afresh.
  resolutions integer not null default 0,
  rating_asked_at timestamptz,
  has_rated boolean not null default false
);
create unique index on ticket_participants (ticket_id, (person ->> 'id'), conversation_id);
create index on ticket_participants (conversation_id);
create index on ticket_participants ((person ->> 'id'));

create table cards (
  id bigint primary key generated always as identity,
  ticket_id integer not null references tickets on delete cascade,
  -- A card is replaced when an escalation takes its ticket to another channel. Its thread still takes replies.
  is_current boolean not null default true,
  -- Null when no triage channel is set.
  channel text,
  post_id bigint references outbox on delete set null,
  leads text[] not null,
  -- To the conversation. It is kept for processes that cannot ask the platform.
  url text,
  -- The words that escalated it, what the bot had tried, and a model's summary.
  request text not null default '',
  tried text not null default '',
  brief jsonb
);
create unique index on cards (ticket_id) where is_current;
create index on cards (ticket_id);
create index on cards (post_id);

-- A request for a person whose ticket could not be written. It goes once that has been done.
create table ticketless_alerts (
  -- The number of the escalation that it will become.
  id bigint primary key,
  actor jsonb not null,
  handoff jsonb not null
);

-- Stored escalations become tickets. One that had no ticket gets one.
create temporary table new_tickets on commit drop as
  select id as escalation_id, nextval(pg_get_serial_sequence('tickets', 'id')) as id
  from (select id from escalations where ticket_id is null order by id) ticketless;
insert into tickets (id, customer_id, requester, issue, issue_is_internal, status, priority, assignee, conversation_id,
                     created_at, updated_at, resolved_at)
  select n.id, customer_id, asker ->> 'id', coalesce(nullif(request, ''), '(No words were kept.)'),
         asker ->> 'role' in ('staff', 'lead'),
         case status when 'open' then 'open' when 'claimed' then 'in_progress' else 'resolved' end,
         priority, owner ->> 'id', conversation_ids[cardinality(conversation_ids)],
         coalesce(first_opened_at, opened_at), coalesce(closed_at, opened_at), closed_at
  from escalations e join new_tickets n on n.escalation_id = e.id;
update escalations e set ticket_id = n.id from new_tickets n where n.escalation_id = e.id;

create temporary table latest_escalations on commit drop as
  select distinct on (ticket_id) *, status in ('open', 'claimed') as is_active from escalations
  order by ticket_id, status in ('open', 'claimed') desc, id desc;

-- Someone still waits for an escalation that was open on a resolved ticket.
update tickets t set status = case e.status when 'claimed' then 'in_progress' else 'open' end, resolved_at = null
  from latest_escalations e where e.ticket_id = t.id and is_active and t.status = 'resolved';

update tickets t set
    intents = e.intents,
    assignee = coalesce(assignee, case when e.status <> 'resolved' then owner ->> 'id' end),
    assignee_name = case when coalesce(assignee, owner ->> 'id') = owner ->> 'id' then owner ->> 'name' end,
    ownership = case when e.status in ('claimed', 'handed_back') and t.status <> 'resolved' then e.status else 'unclaimed' end,
    handed_back_at = case when e.status = 'handed_back' then closed_at end,
    escalation_id = case when is_active then e.id end,
    -- One whose escalation has ended while it is still open had no deadlines, and gets none.
    clocks_started_at = case when is_active or t.status = 'resolved' then opened_at end,
    resolve_by = case when is_active or t.status = 'resolved' then e.resolve_by end,
    response_owed_since = case when is_active and e.responded_at is null then opened_at end,
    respond_by = case when is_active and e.responded_at is null then e.respond_by end,
    responded_at = e.responded_at,
    first_clocks_started_at = coalesce(e.first_opened_at, opened_at),
    first_respond_by = case when e.status <> 'handed_back' or e.responded_at is not null
                            then coalesce(e.first_respond_by, e.respond_by) end,
    first_responded_at = coalesce(e.first_responded_at, e.responded_at),
    resolved_by = case when e.status = 'resolved' and t.status = 'resolved' then owner end,
    rating = e.rating
  from latest_escalations e where e.ticket_id = t.id;

insert into cards (ticket_id, is_current, channel, post_id, leads, request, tried, brief)
  select ticket_id, id in (select id from latest_escalations), triage, card_id, leads, request, tried, brief
  from escalations order by id;

-- Whoever raised an escalation takes part in its ticket, unless they are staff who only escalated it.
insert into ticket_participants (ticket_id, person, conversation_id, place, gets_replies, wrote_at, answered_at, resolutions,
                                 rating_asked_at, has_rated)
  select distinct on (ticket_id, asker ->> 'id', c.id)
         ticket_id, asker, c.id, case when is_last then place end,
         is_last and place is not null and e.id = max(e.id) over person,
         opened_at, e.responded_at,
         count(*) filter (where e.status = 'resolved') over (partition by ticket_id, asker ->> 'id', c.id),
         max(rating_asked_at) over person, bool_or(e.rating is not null) over person
  from escalations e join tickets t on t.id = ticket_id
  join conversations c on c.id = any(conversation_ids),
  lateral (select c.id = conversation_ids[cardinality(conversation_ids)] as is_last) placed
  where asker ->> 'role' not in ('staff', 'lead') or asker ->> 'id' = requester
  window person as (partition by ticket_id, asker ->> 'id')
  order by ticket_id, asker ->> 'id', c.id, e.id desc;

-- So does whoever opened a ticket in a chat, in the place where they did. Their name was not kept.
with openings as (
  select ticket_id::int, turns.id as turn_id from turns, jsonb_array_elements_text(report -> 'tickets') ticket_id
), messages as (
  select t.id as ticket_id, inbox.id, inbox.conversation_id, place, true as opened_it
  from tickets t join openings on ticket_id = t.id join inbox on inbox.turn_id = openings.turn_id and sender = requester
  union all
  select t.id, inbox.id, inbox.conversation_id, place, false
  from tickets t join inbox on inbox.conversation_id = t.conversation_id and sender = requester
  where t.status <> 'resolved'
)
insert into ticket_participants (ticket_id, person, conversation_id, place, gets_replies, wrote_at)
  select distinct on (t.id) t.id,
         jsonb_build_object('id', requester, 'name', coalesce(customer.name, requester), 'customerId',
           case when not issue_is_internal then t.customer_id end,
           'role', case when issue_is_internal then 'staff' when t.customer_id is null then 'guest' else 'customer' end),
         messages.conversation_id, place, true, t.created_at
  from tickets t join messages on ticket_id = t.id
  left join links on address = requester left join customers customer on customer.id = links.customer_id
  where not exists (select from ticket_participants where ticket_id = t.id and person ->> 'id' = requester)
  order by t.id, opened_it desc, messages.id desc;

-- What is left of an escalation is its number and, for reports, how it began and ended.
alter table escalations add column ending text check (ending in ('resolved', 'handed_back')), add column assignee_name text,
  alter column respond_by drop not null, alter column resolve_by drop not null, alter column priority drop not null,
  alter column ticket_id set not null;
update escalations set
  opened_at = coalesce(first_opened_at, opened_at),
  respond_by = case when closed_at is not null or coalesce(first_responded_at, responded_at) is not null
                    then coalesce(first_respond_by, respond_by) end,
  responded_at = coalesce(first_responded_at, responded_at),
  ending = case when status in ('resolved', 'handed_back') then status end,
  assignee_name = case when closed_at is not null then owner ->> 'name' end,
  priority = case when closed_at is not null then priority end,
  resolve_by = case when closed_at is not null then resolve_by end;

-- While an escalation lasts, its priority, owner and deadlines are the ticket's.
create or replace view reporting.escalations as
  select e.id, ticket_id, t.customer_id, c.name as customer_name, c.tier as customer_tier, reason,
         coalesce(e.priority, t.priority) as priority,
         coalesce(ending, case when ownership = 'claimed' then 'claimed' else 'open' end) as status,
         case when ending is not null then e.assignee_name
              when ownership = 'claimed' then coalesce(t.assignee_name, t.assignee) end as assignee,
         opened_at, e.responded_at, closed_at, due.respond_by, due.resolve_by,
         round(extract(epoch from e.responded_at - opened_at) / 60, 1) as response_minutes,
         coalesce(coalesce(e.responded_at, closed_at, now()) > due.respond_by, false) as missed_response,
         coalesce(closed_at, resting_since, now()) > due.resolve_by as missed_resolution, e.rating
  from escalations e join tickets t on t.id = ticket_id left join customers c on c.id = t.customer_id,
  lateral (
    select coalesce(e.respond_by, case when ending is null then t.respond_by end) as respond_by,
           coalesce(e.resolve_by, t.resolve_by) as resolve_by
  ) due;

create or replace view reporting.conversations as
  select c.id, platform, c.created_at as started_at, messages,
         case when is_abandoned then 'closed with no answer'
              when escalation = 'resolved' then 'resolved by staff'
              when escalation = 'active' then 'waiting for staff'
              when escalation = 'handed_back' or taken_at is not null then 'handled by staff'
              when last_status = 'failed' then 'failed'
              when is_resolved_by_staff then 'resolved by staff'
              when has_ticket or exists (select from tickets where conversation_id = c.id) then 'ticket opened'
              when help = 'helpful' then 'confirmed helpful'
              when help is not null then 'not answered'
              else 'no feedback' end as outcome
  from conversations c
  left join lateral (
    select true as has_ticket, is_abandoned, status = 'resolved' and resolutions > 0 as is_resolved_by_staff
    from ticket_participants p join tickets t on t.id = ticket_id where p.conversation_id = c.id order by p.id desc limit 1
  ) last_ticket on true,
  lateral (
    select count(*)::int as messages, (array_agg(status order by id desc))[1] as last_status from inbox where conversation_id = c.id
  ) said,
  lateral (
    select (select coalesce(ending, 'active') from escalations e join ticket_participants using (ticket_id)
            where conversation_id = c.id order by e.id desc limit 1) as escalation,
           (select outcome from help_questions q join turns t on t.id = turn_id where t.conversation_id = c.id order by q.id desc limit 1) as help
  ) ended
  where exists (select from turns where conversation_id = c.id and report -> 'intents' <> '[]' and not (report ->> 'fromStaff')::boolean)
     or last_status = 'failed';

create or replace view reporting.tickets as
  select t.id, t.customer_id, c.name as customer_name, c.tier as customer_tier, issue, topic, t.status, priority, assignee,
         t.created_at, resolved_at, round(extract(epoch from resolved_at - t.created_at) / 3600, 2) as resolution_hours,
         case when t.status <> 'resolved' then waiting_on end as waiting_on,
         exists (select from escalations where ticket_id = t.id) as was_escalated,
         first_clocks_started_at as clock_started_at, first_respond_by as respond_by, first_responded_at as responded_at, resolve_by,
         round(extract(epoch from first_responded_at - first_clocks_started_at) / 60, 1) as response_minutes,
         coalesce(first_responded_at, resolved_at, now()) > first_respond_by as missed_response,
         coalesce(resolved_at, resting_since, now()) > resolve_by as missed_resolution,
         t.status = 'resolved' and is_abandoned as closed_with_no_answer, rating
  from tickets t left join customers c on c.id = t.customer_id;

alter table escalations
  drop column status, drop column conversation_ids, drop column place, drop column asker, drop column customer_id,
  drop column intents, drop column request, drop column tried, drop column triage, drop column leads, drop column card_id,
  drop column owner, drop column brief, drop column rating_asked_at,
  drop column first_opened_at, drop column first_respond_by, drop column first_responded_at;

comment on column reporting.tickets.waiting_on is 'Whose turn it is: us, customer, third_party or snoozed; null once resolved';
comment on column reporting.tickets.was_escalated is 'The leads were called to it at some time';
comment on column reporting.tickets.clock_started_at is 'When it first got deadlines; null if it has none, as imported tickets do not';
comment on column reporting.tickets.respond_by is 'The deadline for a first response';
comment on column reporting.tickets.responded_at is 'When a person''s first reply reached the asker';
comment on column reporting.tickets.resolve_by is 'The deadline for a resolution. Time spent waiting on the customer moves it on';
comment on column reporting.tickets.response_minutes is 'Clock minutes to a person''s first response';
comment on column reporting.tickets.missed_response is 'The first-response deadline passed unmet; null with no deadline';
comment on column reporting.tickets.missed_resolution is 'The resolution deadline passed unmet; null with no deadline';
comment on column reporting.tickets.closed_with_no_answer is 'It was closed because the customer fell silent. That does not count as confirmed';
comment on column reporting.tickets.rating is 'The asker''s verdict, good or bad; null if they gave none';

comment on column reporting.conversations.outcome is 'resolved by staff, waiting for staff, handled by staff, failed, ticket opened, confirmed helpful, not answered, closed with no answer, or no feedback. No feedback means that the asker fell silent, and does not count as resolved';
