import type { Adapters } from "../domain/adapter.ts";
import type { Press } from "../domain/message.ts";
import type { Address } from "../domain/people.ts";
import { splitAddress } from "../domain/people.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { draftAnswer } from "../pending/drafts.ts";
import type { Identity } from "../people/identity.ts";

interface FormTextOptions {
  db: Sql;
  adapters: Adapters;
  identity: Identity;
}

/** Only a draft can be longer than a button holds. Anyone who sees its card can press Edit, but the rest is for staff. */
export async function formText(
  { db, adapters, identity }: FormTextOptions,
  person: Address,
  { action, id }: Press,
  onButton: string,
): Promise<string> {
  const whole = action === "edit_draft" ? await draftAnswer(db, id) : null;
  const adapter = adapters.get(splitAddress(person).platform);
  if (whole === null || whole === onButton || !adapter) return onButton;
  return (await identity.staffMember(adapter, person)) ? whole : onButton;
}
