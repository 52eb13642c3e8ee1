-- Who could read the place when a message was handled. What is said after it has the same audience until another is recorded.
alter table inbox add column audience text;

-- Each turn reads its conversation's latest notices, which are few among its posts.
create index on outbox (conversation_id, id) where kind = 'notice';
