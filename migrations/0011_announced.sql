-- A lead's decision is stored before its call runs, and announced after. In between, that lead can take it up again.
alter table approvals add column is_announced boolean not null default false;
update approvals set is_announced = true where status <> 'pending';
create index on approvals (decided_by) where not is_announced;
