import type { Place, Press } from "./message.ts";
import type { Reply } from "./reply.ts";
import type { TraceStep } from "./turn.ts";

export const WEB = "web";
/** As `DESKHAND_TRIAGE`, it makes the console the only place where escalations are seen. */
export const CONSOLE_TRIAGE = "web:console";
export const VISITOR_NAME = "A visitor";
/** At the end of a site's address, it opens the chat. */
export const OPEN_CHAT = "#support-chat";
export const SIGN_IN_TO_ATTACH = "Sign in on this site to attach files.";
/** In one question about who has been signed in on a guest's browser. */
export const MOST_SIGN_INS = 20;

/** Each visitor has one private conversation, whose key is their address. */
export function webChatOf(visitor: string): Place {
  return { platform: WEB, channel: visitor, kind: "direct", thread: null };
}

/** The customer whom a visitor's id names. Null for a guest. */
export function signedInCustomer(visitor: string): number | null {
  return visitor.startsWith("customer-") ? Number(visitor.slice("customer-".length)) : null;
}

/** A message or a post in a conversation, for a page to show. */
export interface Entry {
  id: string;
  at: string;
  /** The writer's address; null for the bot and the desk. */
  sender: string | null;
  body: Reply;
  /** Set when the message is a press. Its body is then the button's label. */
  press: Press | null;
  /** A message that has no outcome yet. */
  isPending: boolean;
  /** A chart or a result that the bot made. */
  file: { name: string; mimeType: string; base64: string } | null;
  /** For staff: why a message had no answer, and how a reply came about. */
  reason?: string | null;
  trace?: TraceStep[] | null;
}
