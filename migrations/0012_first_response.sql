-- Reopening starts an escalation's clocks afresh. Reports still need the response that it first had.
alter table escalations
  add column first_opened_at timestamptz,
  add column first_respond_by timestamptz,
  add column first_responded_at timestamptz;

create or replace view reporting.escalations as
  select e.id, ticket_id, customer_id, c.name as customer_name, c.tier as customer_tier, reason, priority, e.status,
         owner ->> 'name' as assignee, first.opened_at, first.responded_at, closed_at, first.respond_by, resolve_by,
         round(extract(epoch from first.responded_at - first.opened_at) / 60, 1) as response_minutes,
         coalesce(first.responded_at, closed_at, now()) > first.respond_by as missed_response,
         coalesce(closed_at, now()) > resolve_by as missed_resolution, rating
  from escalations e left join customers c on c.id = e.customer_id,
  lateral (
    select coalesce(first_opened_at, e.opened_at) as opened_at, coalesce(first_respond_by, e.respond_by) as respond_by,
           coalesce(first_responded_at, e.responded_at) as responded_at
  ) first;
