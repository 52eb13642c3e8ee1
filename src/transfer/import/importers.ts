import { LINES_WITH_NEW_DOMAINS, planDomains, writeDomains } from "../../customers/import/domains.ts";
import {
  CONTACT_IDS,
  matchContacts,
  planContacts,
  writeContacts,
} from "../../customers/import/from-contacts.ts";
import {
  analyzeCustomers,
  matchCustomers,
  planCustomers,
  writeCustomers,
} from "../../customers/import/from-customers.ts";
import { writeOwners } from "../../customers/import/from-tickets.ts";
import { customerIds } from "../../customers/import/matching.ts";
import { writeNewContacts } from "../../customers/import/requesters.ts";
import { inBatches } from "../../infra/import/plan.ts";
import type { IdColumn } from "../../infra/import/rounded-ids.ts";
import type { Sql, Transaction } from "../../infra/postgres/database.ts";
import { LINES_WITH_NEW_LINKS, planLinks, writeLinks } from "../../people/import.ts";
import type { TicketCommands } from "../../tickets/commands.ts";
import { writeMerges } from "../../tickets/import/merges.ts";
import { planTickets, TICKET_IDS } from "../../tickets/import/plan.ts";
import { analyzeTickets, writeTickets } from "../../tickets/import/write.ts";
import type { RecordKind } from "../own-columns.ts";
import type { Progress } from "../reading/sheet.ts";

interface Writing {
  onProgress: Progress;
  tickets: TicketCommands;
  notify: boolean;
}

/** The modules' steps for one kind of file, once it is staged. */
interface Importer {
  idColumns: IdColumn[];
  /** Works out what to add and change, in temporary tables. */
  plan(sql: Sql, isDryRun: boolean): Promise<void>;
  write(sql: Sql, writing: Writing): Promise<void>;
}

/** Writes a plan a batch at a time, and reports how far it has got. */
function writePlan(
  sql: Sql,
  record: "customer" | "contact" | "ticket" | "merge",
  { onProgress }: Writing,
  write: (tx: Transaction, bounds: number[]) => Promise<unknown>,
): Promise<void> {
  return inBatches(
    sql,
    `${record}_plan`,
    (done, total) => onProgress(done, total, `${record}s written`),
    write,
  );
}

export const IMPORTERS: Record<RecordKind, Importer> = {
  customers: {
    idColumns: [customerIds("external_id", "external_id")],
    async plan(sql, isDryRun) {
      await matchCustomers(sql);
      await planLinks(sql, "customers");
      await planDomains(sql);
      await planCustomers(sql, `${LINES_WITH_NEW_LINKS} union ${LINES_WITH_NEW_DOMAINS}`, isDryRun);
    },
    async write(sql, writing) {
      await writePlan(sql, "customer", writing, async (tx, bounds) => {
        await writeCustomers(tx, bounds);
        await writeDomains(tx, bounds);
        await writeLinks(tx, "customers", bounds, writing.tickets.handling);
      });
      await analyzeCustomers(sql);
    },
  },
  contacts: {
    idColumns: [CONTACT_IDS],
    async plan(sql, isDryRun) {
      await matchContacts(sql);
      await planLinks(sql, "contacts");
      await planContacts(sql, LINES_WITH_NEW_LINKS, isDryRun);
    },
    async write(sql, writing) {
      await writePlan(sql, "contact", writing, async (tx, bounds) => {
        await writeContacts(tx, bounds);
        await writeLinks(tx, "contacts", bounds, writing.tickets.handling);
      });
      await analyzeCustomers(sql);
    },
  },
  tickets: {
    idColumns: [TICKET_IDS, customerIds("customer_id", "customer_external_id")],
    plan: planTickets,
    async write(sql, writing) {
      const { tickets, notify } = writing;
      await writePlan(sql, "customer", writing, writeOwners);
      await writePlan(sql, "contact", writing, writeNewContacts);
      await writePlan(sql, "ticket", writing, (tx, bounds) => writeTickets(tx, bounds, tickets, notify));
      await writePlan(sql, "merge", writing, writeMerges);
      await analyzeCustomers(sql);
      await analyzeTickets(sql);
    },
  },
};
