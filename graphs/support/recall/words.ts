import { DateTime } from "luxon";
import { CANDIDATE, keyOf, type MemoryItem, ONLY_CANDIDATE } from "../../../src/domain/memory.ts";
import type { Ticket, TicketStatus } from "../../../src/domain/records.ts";
import { type Reply, type ReplyPart, replyAsText, say } from "../../../src/domain/reply.ts";
import { isSavedAnswer } from "../../../src/domain/saved-answers.ts";
import { oneLine } from "../../../src/domain/text.ts";
import type { Template } from "../../../src/domain/wording.ts";
import type { Option } from "../choices.ts";
import type { TurnContext } from "../state.ts";
import { matterOf } from "./carried.ts";
import type { RecalledResponse } from "./recollection.ts";

// What is said of an earlier matter. Code writes all of it, from what was really said.

const WORDS_QUOTED = 160;
const REPLY_QUOTED = 1200;

/** Its intent makes the question count as no answer, so the message is still watched. */
const SOMETHING_ELSE: Option = { label: "label_another", intent: "human", topic: `${CANDIDATE}none` };

export function dayOf(at: Date, { analytics, input }: TurnContext): string {
  const day = DateTime.fromJSDate(at, { zone: analytics.timeZone }).setLocale(
    input.voice.language ?? "en-GB",
  );
  const year = day.hasSame(DateTime.now(), "year") ? undefined : "numeric";
  return day.toLocaleString({ weekday: "long", day: "numeric", month: "long", year });
}

function quoted(item: MemoryItem, turn: TurnContext): { day: string; words: string } {
  return { day: dayOf(item.at, turn), words: oneLine(matterOf(item), WORDS_QUOTED).replace(/\.$/, "") };
}

export function foundLine(item: MemoryItem, turn: TurnContext): ReplyPart {
  const { line, character, input } = turn;
  if (item.kind !== "ticket")
    return line(
      item.person === input.caller.person.id ? "recalled_conversation" : "recalled_others",
      quoted(item, turn),
    );
  const status = character.wording(`status_${item.status as TicketStatus}`);
  return line("recalled_ticket", { ...quoted(item, turn), ticket: item.id, status });
}

/** A lead's saved answer takes the place of one that differs from it, and one that they have deleted is not repeated. */
export async function answerToRepeat(
  item: MemoryItem,
  { memories, findSaved }: TurnContext,
): Promise<{ answer: Reply; opening: Template }> {
  const earlier = (await memories.answerTo(item)) ?? [];
  const saved = (await findSaved?.(item.words))?.answer;
  if (saved && !replyAsText(earlier).includes(saved.text))
    return { answer: [{ type: "markdown", text: saved.text }], opening: "recalled_new_answer" };
  if (!saved && (await memories.sourcesOf(item)).some(isSavedAnswer))
    return { answer: [], opening: "recalled_outdated" };
  return { answer: earlier, opening: earlier.length > 0 ? "recalled_answer" : "recalled_no_answer" };
}

/** The tool decides which of a ticket's replies this asker may read here. */
async function latestReply({ id, person }: MemoryItem, turn: TurnContext): Promise<Reply> {
  const found = await turn.tools.call<{ data: Ticket }>("get_ticket", { ticket_id: Number(id) });
  const history = found.success ? (found.data.history ?? []) : [];
  const askers: unknown[] = [person, turn.input.caller.person.id].filter(Boolean);
  const reply = history.findLast(({ kind, author }) => kind === "comment" && !askers.includes(author));
  if (!reply) return [];
  return [
    turn.line("ticket_news", {
      day: dayOf(new Date(reply.at), turn),
      words: oneLine(reply.text, REPLY_QUOTED),
    }),
  ];
}

export async function answerAgain(item: MemoryItem, turn: TurnContext): Promise<RecalledResponse> {
  const { line } = turn;
  const found = foundLine(item, turn);
  if (item.kind === "ticket") return { lines: [found, ...(await latestReply(item, turn))] };
  const { answer, opening } = await answerToRepeat(item, turn);
  return { lines: [found, line(opening), ...answer], offerLabel: "label_person" };
}

function askedThen(item: MemoryItem, turn: TurnContext): string {
  const where = item.audience === "private" ? "privately" : "among staff";
  return `On ${dayOf(item.at, turn)} you asked, ${where}: “${oneLine(item.words, WORDS_QUOTED)}”`;
}

export async function findingAgain(item: MemoryItem, turn: TurnContext): Promise<RecalledResponse> {
  const answer = (await turn.memories.answerTo(item)) ?? [];
  if (answer.length === 0) return { lines: [say(`${askedThen(item, turn)}. The answer is no longer kept.`)] };
  const day = dayOf(item.at, turn);
  const dated = answer.map((part) =>
    part.type === "table" ? { ...part, title: `${part.title} (as of ${day})` } : part,
  );
  return {
    lines: [
      say(`${askedThen(item, turn)}. These figures are from then, and are not today's.`),
      ...dated,
      say("Ask for the same report again to get today's."),
    ],
  };
}

export function rerunLine(item: MemoryItem, turn: TurnContext): ReplyPart {
  return say(`${askedThen(item, turn)}. I've run it again, so these figures are today's.`);
}

export function askWhich(candidates: MemoryItem[], turn: TurnContext): RecalledResponse {
  const { line, character } = turn;
  const option = (label: Template, prefix: string, item: MemoryItem): Option => ({
    label,
    intent: "question",
    topic: `${prefix}${keyOf(item)}`,
    shown: `${item.kind === "ticket" ? `#${item.id} ` : ""}${Object.values(quoted(item, turn)).join(" ")}`,
  });
  const [first, second] = candidates;
  if (!first) return { lines: [] };
  if (!second)
    return {
      lines: [line("recall_one", quoted(first, turn))],
      choice: [option("label_that_one", ONLY_CANDIDATE, first), SOMETHING_ELSE],
    };
  const listed = [first, second].map((item, index) =>
    character.wording("recall_candidate", { number: index + 1, ...quoted(item, turn) }),
  );
  return {
    lines: [say([character.wording("recall_which"), ...listed].join("\n"))],
    choice: [
      option("label_first", CANDIDATE, first),
      option("label_second", CANDIDATE, second),
      SOMETHING_ELSE,
    ],
  };
}

/** The key that a button of `askWhich` stands for. Null for any other topic. */
export function chosenKey(topic: string): string | null {
  return topic.startsWith(CANDIDATE) ? (topic.split(" ").at(-1) ?? null) : null;
}
