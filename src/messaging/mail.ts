import { type Adapters, MAIL } from "../domain/adapter.ts";
import type { Post } from "../domain/post.ts";
import { encodeMail } from "../domain/post-bodies.ts";

export function canMail(adapters: Adapters): boolean {
  return adapters.has(MAIL);
}

export function mail(to: string, subject: string, text: string): Post {
  return {
    kind: "mail",
    conversationId: null,
    to: { platform: MAIL, user: to },
    body: encodeMail({ subject, text }),
  };
}
