import type { ReplyPart } from "../../src/domain/reply.ts";
import type { Entry } from "../../src/domain/web.ts";

// What the server sends to the pages in `browser/`.

export type Markup = string | { tag: string; href?: string; children: Markup[] };
export type PagePart = Exclude<ReplyPart, { type: "markdown" }> | { type: "markup"; markup: Markup };

export interface PageEntry extends Omit<Entry, "body"> {
  body: PagePart[];
}

export interface QueueItem {
  id: string;
  title: string;
  asker: string;
  standing: string;
  request: string;
  priority: string;
  owner: string | null;
  /** The deadline that comes next. */
  due: { what: string; at: string };
  brief: { summary: string; suggestedReply: string } | null;
  conversationId: string | null;
}

/** A table in the console. */
export interface Listing {
  title: string;
  columns: string[];
  rows: { cells: string[]; conversationId?: string | null | undefined; id?: string }[];
  /** Where a chart of it is. */
  chart?: string;
}

export interface DemoSetUp {
  model: string | null;
  people: { as: string; label: string; examples: string[] }[];
}
