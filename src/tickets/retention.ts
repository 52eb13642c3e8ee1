import { oldRows, type RetentionPart } from "../infra/postgres/retention.ts";

// A ticket is a record, and stays with its participants and its history.

export const ticketsRetention: RetentionPart = {
  holds: {
    conversation: (id) => `exists (select from tickets where conversation_id = ${id} and status <> 'resolved')
      or exists (select from ticket_participants p join tickets t on t.id = ticket_id
                 where p.conversation_id = ${id} and status <> 'resolved')`,
  },
  rules: () => [
    // What an asker merely wrote in the ticket's chat is a copy of the transcript.
    oldRows({
      keptFor: "transcripts",
      table: "ticket_events",
      where:
        "kind = 'message' and exists (select from tickets where id = old.ticket_id and resolved_at < $1)",
    }),
  ],
};
