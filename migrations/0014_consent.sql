-- The latest message in the inbox when a post was delivered. It orders posts and messages without trusting a clock.
alter table outbox add column last_message_id bigint;
update outbox
  set last_message_id = coalesce((select max(id) from inbox where conversation_id = outbox.conversation_id and received_at <= finished_at), 0)
  where status = 'sent'
    and conversation_id in (select conversation_id from confirmations where status = 'pending' and expires_at > now());

-- What a plug-in was sent, so that a turn's next attempt can be shown it.
alter table tool_writes add column args json;

-- Why a call waits for a lead, where its arguments do not show that.
alter table approvals add column reason text;

-- What was said between a backup and its restore is lost, so only a question that is asked after this can be answered in words.
alter table confirmations add column restored_at timestamptz;
