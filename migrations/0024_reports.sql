-- The policy's `hours`, copied here so that SQL can count in them. With no row, the desk is always open.
create table business_hours (
  single boolean primary key default true check (single),
  zone text not null,
  -- Each is {weekday, from, to}: Monday is 1, and the times are minutes after midnight.
  spans integer[] not null,
  holidays date[] not null
);

-- The same sum as businessTimeBetween in src/tickets/hours.ts. It runs as its owner, since a reader cannot see the table.
create function reporting.business_minutes(since timestamptz, until timestamptz) returns numeric
language plpgsql stable strict parallel safe security definer set search_path = pg_catalog, pg_temp as $$
declare
  hours record;
  span integer[];
  first_day date;
  last_day date;
  day date;
  total interval := '0';
begin
  select zone, spans, holidays into hours from public.business_hours;
  if not found then
    return greatest(extract(epoch from until - since), 0) / 60;
  end if;
  first_day := since at time zone hours.zone;
  last_day := until at time zone hours.zone;
  foreach span slice 1 in array hours.spans loop
    day := first_day + (span[1] - date_part('isodow', first_day)::integer + 7) % 7;
    while day <= last_day loop
      if day <> all (hours.holidays) then
        total := total + greatest(interval '0',
          least(until, (day + make_interval(mins => span[3])) at time zone hours.zone)
          - greatest(since, (day + make_interval(mins => span[2])) at time zone hours.zone));
      end if;
      day := day + 7;
    end loop;
  end loop;
  return extract(epoch from total) / 60;
end $$;

create or replace view reporting.customers as
  select id, name, company, tier, status, created_at, owner from customers;

create or replace view reporting.tickets as
  select t.id, t.customer_id, c.name as customer_name, c.tier as customer_tier, issue, topic, t.status, priority, assignee,
         t.created_at, resolved_at, round(extract(epoch from resolved_at - t.created_at) / 3600, 2) as resolution_hours,
         case when t.status <> 'resolved' then waiting_on end as waiting_on,
         exists (select from escalations where ticket_id = t.id) as was_escalated,
         first_clocks_started_at as clock_started_at, first_respond_by as respond_by, first_responded_at as responded_at, resolve_by,
         round(extract(epoch from first_responded_at - first_clocks_started_at) / 60, 1) as response_minutes,
         coalesce(first_responded_at, resolved_at, now()) > first_respond_by as missed_response,
         coalesce(resolved_at, resting_since, now()) > resolve_by as missed_resolution,
         t.status = 'resolved' and is_abandoned as closed_with_no_answer, rating,
         tags, merged_into, is_dismissed as dismissed, c.company as customer_company,
         coalesce(nullif(trim(c.company), ''), c.name) || ' (' || c.id || ')' as account,
         case when topic = 'report_problem.access' then 'Problem: signing in'
              when topic = 'report_problem.outage' then 'Problem: outage'
              when topic = 'report_problem.fault' then 'Problem: something is broken'
              when topic = 'report_problem.again' then 'Problem: came back'
              when topic = 'report_problem.security' then 'Security report'
              when topic ^@ 'report_problem.' then 'Problem: other'
              when topic ^@ 'billing_dispute.' then 'Billing: ' || replace(split_part(topic, '.', 2), '_', ' ')
              when topic = 'change_plan.leaving' then 'Plan: may leave'
              when topic ^@ 'change_plan.' then 'Plan: ' || split_part(topic, '.', 2)
              when topic = 'account_info.privacy' then 'Privacy request'
              when topic ^@ 'account_info.' then 'Account details'
              when topic ^@ 'update_contact.' then 'Change of details'
              when topic ^@ 'ticket_status.' then 'Asked about a ticket'
              when topic ^@ 'human.' then 'Asked for a person'
              when topic = 'question.suggestion' then 'Suggestion'
              when topic ^@ 'question.' then 'Question'
              when topic ^@ 'small_talk.' or topic ^@ 'report.' then 'Other'
              else nullif(topic, '') end as topic_name,
         round(reporting.business_minutes(first_clocks_started_at, first_responded_at), 1) as response_business_minutes,
         round(reporting.business_minutes(t.created_at, resolved_at) / 60, 2) as resolution_business_hours
  from tickets t left join customers c on c.id = t.customer_id;

-- A ticket that was dismissed or merged does not decide how its conversation ended.
create or replace view reporting.conversations as
  with requests as not materialized (select * from tickets where not is_dismissed and merged_into is null)
  select c.id, platform, c.created_at as started_at, messages,
         case when is_abandoned then 'closed with no answer'
              when escalation = 'resolved' then 'resolved by staff'
              when escalation = 'active' then 'waiting for staff'
              when escalation = 'handed_back' or taken_at is not null then 'handled by staff'
              when last_status = 'failed' then 'failed'
              when is_resolved_by_staff then 'resolved by staff'
              when has_ticket or exists (select from tickets where conversation_id = c.id and not is_dismissed) then 'ticket opened'
              when help = 'helpful' then 'confirmed helpful'
              when help is not null then 'not answered'
              else 'no feedback' end as outcome
  from conversations c
  left join lateral (
    select true as has_ticket, is_abandoned, status = 'resolved' and resolutions > 0 as is_resolved_by_staff
    from ticket_participants p join requests t on t.id = ticket_id where p.conversation_id = c.id order by p.id desc limit 1
  ) last_ticket on true,
  lateral (
    select count(*)::int as messages, (array_agg(status order by id desc))[1] as last_status from inbox where conversation_id = c.id
  ) said,
  lateral (
    select (select coalesce(ending, 'active') from escalations e join ticket_participants p using (ticket_id)
            join requests t on t.id = ticket_id where p.conversation_id = c.id order by e.id desc limit 1) as escalation,
           (select outcome from help_questions q join turns t on t.id = turn_id where t.conversation_id = c.id order by q.id desc limit 1) as help
  ) ended
  where exists (select from turns where conversation_id = c.id and report -> 'intents' <> '[]' and not (report ->> 'fromStaff')::boolean)
     or last_status = 'failed';

comment on column reporting.customers.owner is 'The colleague who looks after the account; null if nobody';

comment on column reporting.tickets.tags is 'Its tags, in lower case with hyphens for spaces; empty if it has none';
comment on column reporting.tickets.merged_into is 'The ticket that it was closed as a duplicate of. Leave such tickets out of those resolved, of missed deadlines and of times';
comment on column reporting.tickets.dismissed is 'Staff closed it as not a request. Leave such tickets out of every figure';
comment on column reporting.tickets.customer_company is 'The customer''s company, if known';
comment on column reporting.tickets.account is 'The customer''s company, or else name, with the id. Group by this for accounts; null for a guest';
comment on column reporting.tickets.topic_name is 'The topic in plain words, such as Billing: double charge';
comment on column reporting.tickets.response_business_minutes is 'Minutes to a person''s first response, counting only the desk''s business hours';
comment on column reporting.tickets.resolution_business_hours is 'Hours from opening to resolution, counting only the desk''s business hours';

comment on column reporting.escalations.ticket_id is 'Joins tickets.id, which says whether it was dismissed or merged';
comment on column reporting.escalations.response_minutes is 'Clock minutes to a person''s first response. In business hours it is reporting.business_minutes(opened_at, responded_at)';
