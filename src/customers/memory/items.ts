import type { ItemName, Memories, MemoryItem, MemoryKind } from "../../domain/memory.ts";
import { type Caller, isStaff } from "../../domain/people.ts";
import type { Reply } from "../../domain/reply.ts";
import { maybeOne, type Sql } from "../../infra/postgres/database.ts";
import { mayRecall } from "./audience.ts";
import { accountsNamedIn } from "./named-accounts.ts";

/** Older matters than the latest this many are not recalled. */
const MOST_SEARCHED = 200;
const WORDS_READ = 2000;

const COLUMNS = `kind, id::text, customer_id as "customerId", person, person_name as "personName", place, audience, at,
  left(words, ${WORDS_READ}) as words, topic, status, report, account_may_read as "accountMayRead"`;

async function latest(sql: Sql, where: string, values: unknown[], limit: number): Promise<MemoryItem[]> {
  const query = `select ${COLUMNS} from memory_items i where ${where} order by at desc, i.id desc limit $${values.length + 1}`;
  return (await sql.query<MemoryItem>(query, [...values, limit])).rows;
}

/** For staff, newest first. */
export function itemsOfAccount(
  sql: Sql,
  customerId: number,
  kinds: MemoryKind[],
  limit = MOST_SEARCHED,
): Promise<MemoryItem[]> {
  return latest(sql, "customer_id = $1 and kind = any($2)", [customerId, kinds], limit);
}

export async function findItem(sql: Sql, { kind, id }: ItemName): Promise<MemoryItem | null> {
  return (await latest(sql, "kind = $1 and id = $2", [kind, id], 1))[0] ?? null;
}

/** The queries only narrow the search. `mayRecall` decides. */
export async function earlierFor(sql: Sql, caller: Caller): Promise<MemoryItem[]> {
  const { person } = caller;
  const searches = isStaff(person)
    ? [latest(sql, "person = $1 and kind = 'finding'", [person.id], MOST_SEARCHED)]
    : [
        latest(sql, "person = $1 and customer_id is null", [person.id], MOST_SEARCHED),
        latest(sql, "customer_id = $1", [person.customerId], MOST_SEARCHED),
      ];
  return (await Promise.all(searches))
    .flat()
    .filter((item) => mayRecall(item, caller))
    .sort((a, b) => b.at.getTime() - a.at.getTime());
}

/** An answer comes first in its post. What follows it, such as a request to confirm, was for that moment. */
function answeringParts(post: Reply, { report }: MemoryItem): Reply {
  const lastOfAnswer = post.findLastIndex((part) => part.type === "markdown" || "source" in part);
  // A draft that staff rewrote may be plain text, and is all answer.
  const length = report?.parts ?? (lastOfAnswer + 1 || post.length);
  return post.slice(0, length).filter(({ type }) => type !== "buttons");
}

export function memoriesIn(sql: Sql): Memories {
  return {
    earlierFor: (caller) => earlierFor(sql, caller),

    async answerTo(item) {
      const query = "select answer from memory_items where kind = $1 and id = $2";
      const post = (await maybeOne<{ answer: Reply | null }>(sql, query, [item.kind, item.id]))?.answer;
      return post ? answeringParts(post, item) : null;
    },

    async sourcesOf(item) {
      const query = "select sources from memory_items where kind = $1 and id = $2";
      return (await maybeOne<{ sources: string[] | null }>(sql, query, [item.kind, item.id]))?.sources ?? [];
    },

    async notesFor(caller, customerId) {
      return (await itemsOfAccount(sql, customerId, ["note"])).filter((note) => mayRecall(note, caller));
    },

    accountsIn: async (text) => (await accountsNamedIn(sql, text)).map(({ id }) => id),
  };
}
