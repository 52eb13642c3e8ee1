import { THE_CONTACT, THE_CUSTOMER } from "../infra/erasure/conditions.ts";
import { countChanged, type ErasurePart } from "../infra/erasure/part.ts";
import { rememberedErasure } from "./memory/erasure.ts";

// Domains go with the customer's row.

export const customersErasure: ErasurePart = {
  finds: {
    their_contacts: `select id from contacts where customer_id = ${THE_CUSTOMER} or id = ${THE_CONTACT}`,

    their_details: `
      select field, value
      from (select name, email, phone from customers where id = ${THE_CUSTOMER}
            union all select name, email, phone from contacts where id in (table their_contacts)) records,
      lateral (values ('name', name), ('email', email), ('phone', phone)) details (field, value)`,

    unshared_emails: `
      select lower(value) from their_details
      where field = 'email' and value is not null
        and not exists (select from customers where lower(email) = lower(value) and id is distinct from ${THE_CUSTOMER})
        and not exists (select from contacts where lower(email) = lower(value) and id not in (table their_contacts))`,
  },

  async remove(sql) {
    await rememberedErasure.remove(sql);
    const contacts = await countChanged(sql, "delete from contacts where id in (table their_contacts)");
    await sql.query(`delete from customers where id = ${THE_CUSTOMER}`);
    return { contacts };
  },

  strip: rememberedErasure.strip,
};
