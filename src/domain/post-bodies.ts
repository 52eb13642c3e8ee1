import { type Reply, replyAsText, say } from "./reply.ts";

// Mail and webhook events go through the outbox too, where every body is a `Reply`. This is how each is stored as one.

interface Mail {
  subject: string;
  text: string;
}

export function encodeMail({ subject, text }: Mail): Reply {
  return [say(subject), say(text)];
}

export function decodeMail([subject, ...text]: Reply): Mail | null {
  return subject ? { subject: replyAsText([subject]), text: replyAsText(text) } : null;
}

export function encodeEvent(event: unknown): Reply {
  return [say(JSON.stringify(event))];
}

export function eventJson(body: Reply): string {
  return replyAsText(body);
}
