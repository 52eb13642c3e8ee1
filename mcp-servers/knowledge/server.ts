import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import { Refused } from "../../src/domain/errors.ts";
import type { Passage } from "../../src/domain/help.ts";
import { type Caller, isStaff } from "../../src/domain/people.ts";
import { isSavedAnswer } from "../../src/domain/saved-answers.ts";
import type { Database } from "../../src/infra/postgres/database.ts";
import type { Embedder } from "../../src/models/embedder.ts";
import { text, wholeNumber } from "../common/inputs.ts";
import { createServer, defineTool } from "../common/server.ts";
import { SavedAnswerSearch, withNear } from "./saved/search.ts";
import { searchStored } from "./search.ts";

const DEFAULT_LIMIT = 3;
const MAX_LIMIT = 10;
const MAX_PAGE_LENGTH = 12_000;

const passages = z.array(
  z.looseObject({
    path: z.string(),
    title: z.string(),
    heading: z.string().nullable(),
    url: z.string().nullable(),
    text: z.string(),
  }),
);

function startOf(page: Passage[]): Passage[] {
  let length = 0;
  return page.filter(({ text, title, heading, path, url }) => {
    length += [text, title, heading, path, url].join("").length;
    return length <= MAX_PAGE_LENGTH;
  });
}

/** Staff may ask where customers read along, so the audience counts as much as the asker. */
function maySeeInternal({ person, audience }: Caller): boolean {
  return isStaff(person) && (audience.kind === "private" || audience.kind === "staff");
}

export function createKnowledgeServer(db: Database, embedder: Embedder | null): McpServer {
  const help = searchStored(db, embedder);
  const saved = new SavedAnswerSearch(db, embedder);
  return createServer("knowledge", db, [
    defineTool({
      name: "search_help",
      description:
        "Search the company's help pages. Returns the best passage of each matching page. " +
        "When `confident` is false, the pages probably do not hold the answer.",
      input: z.object({
        query: text(50_000).describe("The question, or its key words"),
        limit: wholeNumber(
          1,
          `Pages to return: ${DEFAULT_LIMIT} by default, ${MAX_LIMIT} at most`,
        ).optional(),
        earlier: z
          .array(text(50_000))
          .max(20)
          .optional()
          .describe("The asker's earlier questions, oldest first"),
        page: text(4000).optional().describe("The path of the page last quoted"),
        follow_up: z.boolean().optional().describe("The question leans on the earlier ones"),
        problem: z.boolean().optional().describe("It reports a fault, so only a fix answers it"),
      }),
      output: { data: passages, confident: z.boolean(), excerpt: z.string() },
      async run({ query, limit = DEFAULT_LIMIT, earlier, page, follow_up, problem }, _sql, call) {
        const { answer, near } = await saved.find(query);
        // Alone, so that a model is not shown the page that it corrects.
        if (answer) return { data: [answer], confident: true };
        const most = Math.min(limit, MAX_LIMIT);
        const includeInternal = maySeeInternal(call.caller);
        const found = await help.search(query, {
          includeInternal,
          limit: most,
          earlier,
          page,
          isFollowUp: follow_up,
          isProblem: problem,
        });
        const correction = await saved.correctionOf(query, found, (question) =>
          help.search(question, { includeInternal, limit: 1 }),
        );
        if (correction) return { data: [correction], confident: true };
        const { passages: data, ...verdict } = withNear(found, near, most);
        return { data, ...verdict };
      },
    }),
    defineTool({
      name: "read_help_page",
      description:
        "Read a whole help page, as its passages in order. `truncated` says that a long one was cut.",
      input: z.object({ path: text(4000).describe("The page's path, from search_help") }),
      output: { data: passages, truncated: z.boolean() },
      async run({ path }, _sql, call) {
        const page = await (isSavedAnswer(path)
          ? saved.read(path)
          : help.read(path, maySeeInternal(call.caller)));
        // The same words for an internal page, so that nobody learns of it.
        if (page.length === 0) throw new Refused("There is no such help page.");
        const data = startOf(page);
        return { data, truncated: data.length < page.length };
      },
    }),
  ]);
}
