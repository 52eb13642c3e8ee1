import { type Request, Router } from "express";
import { z } from "zod";
import { GROUPS } from "../../../../adapters/web/record-types.ts";
import { contactsOfAccount } from "../../../customers/search.ts";
import { conversationsOfAccount } from "../../../desk/conversation-search.ts";
import { cleanText } from "../../../domain/text.ts";
import type { PageWanted } from "../../../infra/postgres/search.ts";
import { ticketsOfAccount } from "../../../tickets/search.ts";
import { answerFor } from "../commands.ts";
import { cursor, pageNumber, read, recordId } from "../input.ts";
import type { ConsoleOptions } from "../options.ts";
import { accountFor, requireAccount } from "./account.ts";
import { accountRequest, actOnAccount } from "./account-actions.ts";
import { conversationFor } from "./conversation.ts";
import { memoryRoutes } from "./memory.ts";
import { contactRows, conversationRows, ticketRows } from "./rows.ts";
import { findings } from "./search.ts";
import { searching } from "./searching.ts";

const PAGE_SIZES = { overview: 5, group: 25, account: 10 };

const searchQuery = z.object({
  q: z
    .string("Search for one thing at a time.")
    .overwrite(cleanText)
    .trim()
    .max(200, "A search can have 200 characters at most.")
    .default(""),
  in: z.enum(GROUPS, "Only customers, contacts, tickets and conversations can be searched.").optional(),
  page: pageNumber,
});

const conversationQuery = z.object({
  name: z.string("Say which conversation is meant.").overwrite(cleanText),
  before: cursor,
});

/** The search, accounts and conversations. Mount it behind the sign-in. */
export function recordRoutes(options: ConsoleOptions): Router {
  const { db, staff } = options;

  async function listOfAccount({ params, query }: Request): Promise<[id: number, wanted: PageWanted]> {
    const { id } = await requireAccount(db, read(recordId, params.id));
    return [id, { page: read(pageNumber, query.page), pageSize: PAGE_SIZES.account }];
  }

  return Router()
    .use(memoryRoutes(db))
    .get("/records/search", async ({ query }, response) => {
      const { q: text, in: group, page } = read(searchQuery, query);
      const search = group
        ? { text, groups: [group], page, pageSize: PAGE_SIZES.group }
        : { text, groups: GROUPS, page: 1, pageSize: PAGE_SIZES.overview };
      response.json(await findings(options, response, response.locals.person, search));
    })
    .get("/records/accounts/:id", async ({ params }, response) => {
      await staff.refreshBriefly();
      response.json(await accountFor(options, response.locals.person, read(recordId, params.id)));
    })
    .post("/records/accounts/:id", async ({ params, body }, response) => {
      const request = read(accountRequest, body);
      const account = await requireAccount(db, read(recordId, params.id));
      if (request.action === "owner") await staff.refreshBriefly();
      response.json(answerFor(await actOnAccount(options, response.locals.person, account, request)));
    })
    .get("/records/accounts/:id/contacts", async (request, response) => {
      const [id, wanted] = await listOfAccount(request);
      response.json(contactRows(await contactsOfAccount(db, id, wanted)));
    })
    .get("/records/accounts/:id/tickets", async (request, response) => {
      const [id, wanted] = await listOfAccount(request);
      response.json(await ticketRows(options, await ticketsOfAccount(db, id, wanted)));
    })
    .get("/records/accounts/:id/conversations", async (request, response) => {
      const [id, wanted] = await listOfAccount(request);
      const found = await searching(db, response, (sql) =>
        conversationsOfAccount(sql, response.locals.person, id, wanted),
      );
      response.json(await conversationRows(options, found));
    })
    .get("/records/conversations", async ({ query }, response) => {
      const { name, before } = read(conversationQuery, query);
      const sources = { ...options, botName: options.policy.bot.name };
      response.json(await conversationFor(sources, response.locals.person, name, before));
    });
}
