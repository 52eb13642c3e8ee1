import { findAddress, lossInPhone } from "../damage.ts";
import type { Cells } from "./cells.ts";

export type Contact = Record<"name" | "email" | "phone" | "company", string | undefined>;

function emailOf(cells: Cells): string | undefined {
  const written = cells.shortCode("email");
  if (!written) return undefined;
  const found = findAddress(written);
  if (!found) return cells.leaveOutUnlessOwn("email", "is not an address", written);
  if (!found.isCertain) cells.distrust("email", "may be an address that is broken in two", written);
  else if (found.email !== written)
    cells.note("warning", "email holds more than an address, and the rest is left out", written);
  return found.email;
}

function phoneOf(cells: Cells): string | undefined {
  // A number with a point and one zero has been through a spreadsheet or a script.
  const phone = cells.shortCode("phone")?.replace(/^(\d{6,})[.,]0$/, "$1");
  const loss = phone && lossInPhone(phone);
  return loss ? cells.leaveOutUnlessOwn("phone", loss, phone) : phone;
}

/** Either the name or the address may be written as "Ada Example (ada@example.com)". */
export function contactOf(cells: Cells): Contact {
  const name =
    cells.text("name") ??
    ([cells.text("first_name"), cells.text("last_name")].filter(Boolean).join(" ") || undefined);
  const inName = name?.includes("@") && !cells.layout.header.isOwn ? findAddress(name) : undefined;
  return {
    name: inName ? inName.before || undefined : name,
    email: emailOf(cells) ?? inName?.email,
    phone: phoneOf(cells),
    company: cells.text("company"),
  };
}

/** The surest thing that tells this person from others. */
export function personKey(
  id: number | undefined,
  sourceId: string | undefined,
  contact: Contact,
): string | undefined {
  const { name, email, phone, company } = contact;
  if (id !== undefined) return `id ${id}`;
  if (sourceId) return `source ${sourceId}`;
  if (email) return `email ${email.toLowerCase()}`;
  return name && `name ${name.toLowerCase()}\n${company ?? ""}\n${phone ?? ""}`;
}
