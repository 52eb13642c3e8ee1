import type { Timeline, TimelineEntry } from "../../../../../adapters/web/inbox-types.ts";
import type { Person } from "../../../../domain/people.ts";
import { replyAsText } from "../../../../domain/reply.ts";
import type { Position } from "../../../../infra/postgres/positions.ts";
import { byPosition, positionText } from "../../../../infra/postgres/positions.ts";
import { Refusal } from "../../../browser-rules.ts";
import type { NameSources } from "../../names.ts";
import { requireTicket } from "../ticket.ts";
import { bytesOf, SHOWN_LENGTH } from "./bodies.ts";
import { entriesOf } from "./entries.ts";
import { openStory, readStory, type StoryRow } from "./story.ts";

const ROWS_AT_ONCE = 50;
const PAGE_BYTES = 60_000;
/** Where most rows are about other tickets, more are read, up to a point. */
const FEWEST_ROWS = 20;
const MOST_READS = 10;
const WHOLE_LENGTH = 10_000_000;

/** The first that fit in a page, and at least one. */
function fitting(entries: TimelineEntry[]): TimelineEntry[] {
  let bytes = 0;
  return entries.filter((entry, index) => {
    bytes += bytesOf(entry);
    return index === 0 || bytes <= PAGE_BYTES;
  });
}

export async function timelineOf(
  sources: NameSources,
  me: Person,
  ticketId: number,
  before: Position,
): Promise<Timeline> {
  const ticket = await requireTicket(sources.db, ticketId);
  const story = await openStory(sources.db, me, ticketId);
  const rows: StoryRow[] = [];
  let next: Position | null = before;
  for (let reads = 0; next && rows.length < FEWEST_ROWS && reads < MOST_READS; reads++) {
    const read = await readStory(story, { before: next, count: ROWS_AT_ONCE }, SHOWN_LENGTH + 1);
    rows.push(...read.rows);
    next = read.next;
  }
  const all = await entriesOf(sources, ticket, story.outline, rows);
  const entries = fitting(all).reverse();
  const earlier = entries.length < all.length ? entries[0]?.id : next && positionText(next);
  return { entries, earlier: earlier ?? null };
}

/** The words of an entry that was too long to be shown whole. */
export async function wholeEntry(
  { db }: NameSources,
  me: Person,
  ticketId: number,
  position: Position,
): Promise<string> {
  await requireTicket(db, ticketId);
  const slice = { before: { ...position, id: position.id + 1 }, count: 1 };
  const [row] = (await readStory(await openStory(db, me, ticketId), slice, WHOLE_LENGTH)).rows;
  if (!row || byPosition(row.position, position) !== 0)
    throw new Refusal(404, "That message is no longer here.");
  return row.from === "post" ? replyAsText(row.body) : row.text;
}
