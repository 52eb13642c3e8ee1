-- What analytics may read. The comments are its data dictionary.
create schema reporting;

create view reporting.customers as
  select id, name, company, tier, status, created_at from customers;

create view reporting.tickets as
  select t.id, t.customer_id, c.name as customer_name, c.tier as customer_tier, issue, topic, t.status, priority, assignee,
         t.created_at, resolved_at, round(extract(epoch from resolved_at - t.created_at) / 3600, 2) as resolution_hours
  from tickets t left join customers c on c.id = t.customer_id;

create view reporting.escalations as
  select e.id, ticket_id, customer_id, c.name as customer_name, c.tier as customer_tier, reason, priority, e.status,
         owner ->> 'name' as assignee, opened_at, responded_at, closed_at, respond_by, resolve_by,
         round(extract(epoch from responded_at - opened_at) / 60, 1) as response_minutes,
         coalesce(responded_at, closed_at, now()) > respond_by as missed_response,
         coalesce(closed_at, now()) > resolve_by as missed_resolution, rating
  from escalations e left join customers c on c.id = e.customer_id;

create view reporting.conversations as
  select c.id, platform, c.created_at as started_at, messages,
         case when escalation = 'resolved' then 'resolved by staff'
              when escalation in ('open', 'claimed') then 'waiting for staff'
              when escalation = 'handed_back' or taken_at is not null then 'handled by staff'
              when last_status = 'failed' then 'failed'
              when exists (select from tickets where conversation_id = c.id) then 'ticket opened'
              when help = 'helpful' then 'confirmed helpful'
              when help is not null then 'not answered'
              else 'no feedback' end as outcome
  from conversations c,
  lateral (
    select count(*)::int as messages, (array_agg(status order by id desc))[1] as last_status from inbox where conversation_id = c.id
  ) said,
  lateral (
    select (select status from escalations where conversation_ids @> array[c.id] order by id desc limit 1) as escalation,
           (select outcome from help_questions q join turns t on t.id = turn_id where t.conversation_id = c.id order by q.id desc limit 1) as help
  ) ended
  where exists (select from turns where conversation_id = c.id and report -> 'intents' <> '[]' and not (report ->> 'fromStaff')::boolean)
     or last_status = 'failed';

create view reporting.model_use as
  select day, model, calls, tokens from model_usage;

comment on view reporting.customers is 'One row for each customer account';
comment on column reporting.customers.id is 'The customer''s id';
comment on column reporting.customers.name is 'The contact''s name';
comment on column reporting.customers.company is 'Their company, if known';
comment on column reporting.customers.tier is 'Their plan in lower case, such as standard or premium';
comment on column reporting.customers.status is 'active or disabled';
comment on column reporting.customers.created_at is 'When they signed up';

comment on view reporting.tickets is 'One row for each support ticket: volume, backlog and resolution times';
comment on column reporting.tickets.id is 'The ticket''s number';
comment on column reporting.tickets.customer_id is 'Joins customers.id; null for a guest';
comment on column reporting.tickets.customer_name is 'The customer''s name';
comment on column reporting.tickets.customer_tier is 'The customer''s tier today';
comment on column reporting.tickets.issue is 'The problem, as free text';
comment on column reporting.tickets.topic is 'The router''s label, such as billing_dispute.double_charge; null unless opened in chat';
comment on column reporting.tickets.status is 'open, in_progress or resolved. The backlog is all that is not resolved';
comment on column reporting.tickets.priority is 'low, medium or high';
comment on column reporting.tickets.assignee is 'Who has it; null if nobody';
comment on column reporting.tickets.created_at is 'When it was opened';
comment on column reporting.tickets.resolved_at is 'When it was resolved, if it is';
comment on column reporting.tickets.resolution_hours is 'Clock hours from opening to resolution';

comment on view reporting.escalations is 'One row for each hand-off to staff: response times, deadlines and ratings';
comment on column reporting.escalations.id is 'The escalation''s number';
comment on column reporting.escalations.ticket_id is 'Joins tickets.id';
comment on column reporting.escalations.customer_id is 'Joins customers.id; null for a guest';
comment on column reporting.escalations.customer_name is 'The customer''s name';
comment on column reporting.escalations.customer_tier is 'The customer''s tier today';
comment on column reporting.escalations.reason is 'asked, billing, urgent, repeated, request, judgement, failure or unanswered';
comment on column reporting.escalations.priority is 'low, medium or high';
comment on column reporting.escalations.status is 'open, claimed, resolved or handed_back';
comment on column reporting.escalations.assignee is 'The member of staff who has or had it';
comment on column reporting.escalations.opened_at is 'When it was handed off';
comment on column reporting.escalations.responded_at is 'When a person first answered the asker';
comment on column reporting.escalations.closed_at is 'When it was resolved or handed back';
comment on column reporting.escalations.respond_by is 'The deadline for a first response';
comment on column reporting.escalations.resolve_by is 'The deadline for a resolution';
comment on column reporting.escalations.response_minutes is 'Clock minutes to a person''s first response';
comment on column reporting.escalations.missed_response is 'The first-response deadline passed unmet';
comment on column reporting.escalations.missed_resolution is 'The resolution deadline passed unmet';
comment on column reporting.escalations.rating is 'The asker''s verdict, good or bad; null if they gave none';

comment on view reporting.conversations is 'One row for each conversation with a customer or guest, and how it ended. A whole direct chat is one conversation';
comment on column reporting.conversations.id is 'The conversation''s id';
comment on column reporting.conversations.platform is 'Where it took place';
comment on column reporting.conversations.started_at is 'When its first message came';
comment on column reporting.conversations.messages is 'How many messages people wrote in it';
comment on column reporting.conversations.outcome is 'resolved by staff, waiting for staff, handled by staff, failed, ticket opened, confirmed helpful, not answered, or no feedback. No feedback means that the asker fell silent, and does not count as resolved';

comment on view reporting.model_use is 'Calls and tokens for each model and day';
comment on column reporting.model_use.day is 'The day, in UTC';
comment on column reporting.model_use.model is 'The model''s name';
comment on column reporting.model_use.calls is 'Answered calls';
comment on column reporting.model_use.tokens is 'Prompt and completion tokens together';

-- The password of the login that can read only these views. It holds one row.
create table reporting_login (
  single boolean primary key default true check (single),
  password text not null default gen_random_uuid()
);

-- The SQL that answered a question, for when it is asked again.
create table remembered_queries (
  question text primary key,
  plan jsonb not null,
  created_at timestamptz not null default now()
);
