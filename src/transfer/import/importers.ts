import {
  analyzeCustomers,
  matchCustomers,
  planCustomers,
  writeCustomers,
} from "../../customers/import/from-customers.ts";
import { writeOwners } from "../../customers/import/from-tickets.ts";
import { customerIds } from "../../customers/import/matching.ts";
import { inBatches } from "../../infra/import/plan.ts";
import type { IdColumn } from "../../infra/import/rounded-ids.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { LINES_WITH_NEW_LINKS, planLinks, writeLinks } from "../../people/import.ts";
import type { TicketCommands } from "../../tickets/commands.ts";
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

export const IMPORTERS: Record<RecordKind, Importer> = {
  customers: {
    idColumns: [customerIds("external_id", "external_id")],
    async plan(sql, isDryRun) {
      await matchCustomers(sql);
      await planLinks(sql);
      await planCustomers(sql, LINES_WITH_NEW_LINKS, isDryRun);
    },
    async write(sql, { onProgress, tickets }) {
      await inBatches(
        sql,
        "customer_plan",
        (done, total) => onProgress(done, total, "customers written"),
        async (tx, bounds) => {
          await writeCustomers(tx, bounds);
          await writeLinks(tx, bounds, tickets.handling);
        },
      );
      await analyzeCustomers(sql);
    },
  },
  tickets: {
    idColumns: [TICKET_IDS, customerIds("customer_id", "customer_external_id")],
    plan: planTickets,
    async write(sql, { onProgress, tickets, notify }) {
      await inBatches(
        sql,
        "customer_plan",
        (done, total) => onProgress(done, total, "customers written"),
        writeOwners,
      );
      await inBatches(
        sql,
        "ticket_plan",
        (done, total) => onProgress(done, total, "tickets written"),
        (tx, bounds) => writeTickets(tx, bounds, tickets, notify),
      );
      await analyzeCustomers(sql);
      await analyzeTickets(sql);
    },
  },
};
