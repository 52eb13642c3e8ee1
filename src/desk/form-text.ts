import type { Adapters } from "../domain/adapter.ts";
import type { Press } from "../domain/message.ts";
import type { Address } from "../domain/people.ts";
import { splitAddress } from "../domain/people.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { draftAnswer } from "../pending/drafts.ts";
import type { Identity } from "../people/identity.ts";
import { findPreview } from "./answers/previews.ts";
import type { FormSource } from "./features.ts";

interface FormTextOptions {
  db: Sql;
  adapters: Adapters;
  identity: Identity;
  formSource: FormSource;
}

async function wholeText(db: Sql, { action, id }: Press): Promise<string | null> {
  if (action === "edit_draft") return draftAnswer(db, id);
  if (action === "edit_answer") return (await findPreview(db, id))?.answer ?? null;
  return action === "edit_question" ? ((await findPreview(db, id))?.questions.join("\n") ?? null) : null;
}

/** A draft or a preview can be longer than a button holds. Anyone who sees its card can press Edit, but the rest is for staff. */
export async function formText(
  { db, adapters, identity, formSource }: FormTextOptions,
  person: Address,
  press: Press,
  onButton: string,
): Promise<string> {
  const whole = (await wholeText(db, press)) ?? (await formSource(db, press));
  const adapter = adapters.get(splitAddress(person).platform);
  if (whole === null || whole === onButton || !adapter) return onButton;
  return (await identity.staffMember(adapter, person)) ? whole : onButton;
}
