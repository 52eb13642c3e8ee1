import type { Desk, Work } from "../desk/desk.ts";
import { MAIL } from "../domain/adapter.ts";
import type { Post } from "../domain/post.ts";
import { say } from "../domain/reply.ts";

export function canMail({ adapters }: Desk): boolean {
  return adapters.has(MAIL);
}

export function mail(to: string, subject: string, text: string): Post {
  return {
    kind: "mail",
    conversationId: null,
    to: { platform: MAIL, user: to },
    body: [say(subject), say(text)],
  };
}

/** So that the owner of an account hears of it if someone else has changed its address. */
export async function announceAddressChange(desk: Desk, work: Work, oldEmail: string): Promise<void> {
  if (canMail(desk))
    await work.post(
      mail(oldEmail, desk.wording("email_changed_subject"), desk.wording("email_changed_mail")),
    );
}
