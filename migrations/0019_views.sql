-- Each table has one owning module. These views are what other modules may read of them in SQL. None is written to.

-- src/messaging: the turns that may yet run, since a failed message can be retried.
create view unfinished_turns as
  select turn_id from inbox where status in ('pending', 'failed') and turn_id is not null;

-- src/messaging: for a write that must fail once its turn has lost the conversation.
create view conversation_fences as
  select id, fence from conversations;

-- src/customers: what a list of tickets shows of their customers, or filters by.
create view customer_summaries as
  select id, name, email, tier, status from customers;

-- src/tickets: for lists of customers.
create view unresolved_tickets as
  select customer_id from tickets where status <> 'resolved';

-- src/tickets: for retention.
create view resolved_tickets as
  select id, resolved_at from tickets where status = 'resolved';

-- src/people: the people and channels that act for some customer.
create view linked_addresses as
  select address, customer_id from links;

-- src/desk: the tickets whose card has a post that can be rewritten, or needs none.
create view tickets_with_cards as
  select ticket_id from cards where is_current and (post_id is not null or channel is null);
