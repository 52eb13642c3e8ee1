-- The console's views, which are of the unresolved tickets.
create index on tickets (assignee) where status <> 'resolved';

-- A reply's files are posts of their own.
create index on outbox (conversation_id) where file_id is not null;

-- Set for those who use only the console. No platform says when they have left, so they are forgotten when they stay away.
alter table colleagues add column in_console_at timestamptz;

-- How it ended, as staff were told.
alter table approvals add column outcome text;

-- An assignee is any text: an address from the desk, and a name or an email address from an import or a program.
-- One name on two platforms is taken for one person. Namesakes on one platform are told apart by their ids,
-- except in the terminal, where the id is only the name and a role.
create view reporting.assignees as
  with written as (
    select assignee, max(assignee_name) as given_name from tickets where assignee is not null group by assignee
    union select assignee_name, null from escalations where assignee_name is not null
  ), known as (
    select address, name, email from colleagues where name <> address
    union all select assignee, given_name, null from written
      where given_name <> assignee and assignee not in (select address from colleagues where name <> address)
  ), people as (
    select address, name, email, substring(address from ':(.*)') as id,
           count(*) over (partition by lower(name), split_part(address, ':', 1)) > 1 as has_namesake
    from known
  ), spellings as (
    select spelling, case when has_namesake and address not like 'terminal:%'
                          then name || ' (' || coalesce(id, address) || ')' else name end as name
    from people, unnest(array[lower(address), lower(id), lower(email), lower(name)]) spelling
  ), meanings as (
    select spelling, min(name) as name from spellings group by spelling having count(distinct lower(name)) = 1
  )
  select distinct assignee, coalesce(name, assignee) as assignee_name
  from written left join meanings on spelling = lower(trim(assignee));

comment on view reporting.assignees is 'Who each assignee is. One person may be written in several ways, so group by assignee_name';
comment on column reporting.assignees.assignee is 'Joins tickets.assignee and escalations.assignee';
comment on column reporting.assignees.assignee_name is 'The colleague''s name, or else the assignee as it is written';
