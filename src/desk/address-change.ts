import { canMail, mail } from "../messaging/mail.ts";
import type { Desk, Work } from "./desk.ts";

/** So that the owner of an account hears of it if someone else has changed its address. */
export async function announceAddressChange(desk: Desk, work: Work, oldEmail: string): Promise<void> {
  if (canMail(desk))
    await work.post(
      mail(oldEmail, desk.wording("email_changed_subject"), desk.wording("email_changed_mail")),
    );
}
