-- What the sender hands back when a post has been delivered, or has failed.
alter table outbox add column delivery_ref jsonb;
