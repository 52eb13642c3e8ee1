import { oldRows, type RetentionPart } from "../infra/postgres/retention.ts";

function isLongResolved(ticketId: string): string {
  return `exists (select from resolved_tickets where id = ${ticketId} and resolved_at < $1)`;
}

export const deskRetention: RetentionPart = {
  holds: {
    conversation: (id) =>
      `exists (select from ticketless_alerts where (actor #>> '{chat,conversationId}')::uuid = ${id})
       or exists (select from watches where conversation_id = ${id})`,
    post: (id) => `exists (select from cards where post_id = ${id} and not ${isLongResolved("ticket_id")})
      or exists (select from channel_questions where post_id = ${id} and not is_answered)`,
  },
  rules: () => [
    oldRows({
      keptFor: "transcripts",
      table: "cards",
      where: `(request <> '' or tried <> '' or brief is not null) and ${isLongResolved("old.ticket_id")}`,
      set: "request = '', tried = '', brief = null",
    }),
  ],
};
