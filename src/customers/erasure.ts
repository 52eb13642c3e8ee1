import { THE_CUSTOMER } from "../infra/erasure/conditions.ts";
import type { ErasurePart } from "../infra/erasure/part.ts";

export const customersErasure: ErasurePart = {
  finds: {
    their_details: `
      select field, value
      from customers, lateral (values ('name', name), ('email', email), ('phone', phone)) details (field, value)
      where id = ${THE_CUSTOMER}`,

    unshared_emails: `
      select lower(value) from their_details
      where field = 'email' and value is not null
        and not exists (select from customers where lower(email) = lower(value) and id <> ${THE_CUSTOMER})`,
  },

  async remove(sql) {
    await sql.query(`delete from customers where id = ${THE_CUSTOMER}`);
    return {};
  },
};
