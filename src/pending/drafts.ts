import { type Desk, type Outcome, refuse, type Visit, type Work } from "../desk/desk.ts";
import type { Action } from "../domain/message.ts";
import { type Address, isStaff, type Person } from "../domain/people.ts";
import { questionAbout } from "../domain/questions.ts";
import { type Button, type Reply, replyAsText, say } from "../domain/reply.ts";
import { truncate } from "../domain/text.ts";
import { maybeOne, one, type Sql } from "../infra/postgres/database.ts";
import { staffPost } from "../messaging/outbox/staff-posts.ts";
import { changesAskedIn } from "./confirmations.ts";

const SHOWN_LENGTH = 2400;
const REQUEST_LENGTH = 800;

export interface Draft {
  id: string;
  /** The held posts. The first is the answer: the private one, if there is one. */
  post_ids: string[];
  asker: Person;
  request: string;
  answer: string;
  link: string | null;
  triage: Address;
  card_id: string;
  status: "pending" | "sent" | "edited" | "discarded" | "overtaken";
}

const DECISIONS: Partial<Record<Action, Draft["status"]>> = {
  send_draft: "sent",
  edit_draft: "edited",
  discard_draft: "discarded",
};
const ENDINGS = {
  sent: "sent",
  edited: "edited and sent",
  discarded: "discarded",
  overtaken: "dropped, because a person took over",
};

function card({ id, asker, request, answer, link, status }: Draft, decidedBy?: Person): Reply {
  const buttons: Button[] = [
    { label: "Send", press: { action: "send_draft", id }, primary: true },
    {
      label: "Edit",
      press: { action: "edit_draft", id },
      form: { label: "This is sent instead", initial: answer },
    },
    { label: "Discard", press: { action: "discard_draft", id } },
  ];
  const state =
    status === "pending"
      ? "waits for you"
      : `was ${ENDINGS[status]}${status === "overtaken" ? "" : ` by ${decidedBy?.name}`}`;
  return [
    say(`A draft for ${asker.name} ${state}.`),
    say(`They wrote: “${truncate(request, REQUEST_LENGTH)}”`),
    say(truncate(answer, SHOWN_LENGTH)),
    ...(link ? [{ type: "link" as const, label: "Open the conversation", url: link }] : []),
    ...(status === "pending" ? [{ type: "buttons" as const, buttons }] : []),
  ];
}

/** Shows staff an answer whose posts are held in the outbox. */
export async function offerDraft(
  desk: Desk,
  work: Work,
  visit: Visit,
  postIds: string[],
  answer: string,
): Promise<void> {
  const { caller, content, place } = visit;
  const draft = await one<Draft>(
    work.sql,
    "insert into drafts (post_ids, asker, request, answer, link, triage) values ($1, $2, $3, $4, $5, $6) returning *",
    [
      postIds,
      caller.person,
      content.text,
      answer,
      desk.adapters.get(place.platform)?.linkTo(place),
      desk.roster.triage,
    ],
  );
  const cardId = await work.post(staffPost(draft.triage, "card", card(draft)));
  await work.sql.query("update drafts set card_id = $2 where id = $1", [draft.id, cardId]);
}

/** An edit keeps the answer's buttons, so it must also keep saying what Confirm would change. */
async function editedAnswer({ wording }: Desk, { sql }: Work, draft: Draft, text: string): Promise<Reply> {
  const changes = await changesAskedIn(sql, draft.post_ids[0] ?? "");
  const questions = changes.map((change) => questionAbout(change, wording));
  return [say(text), ...questions.filter((question) => !text.includes(replyAsText(question))).flat()];
}

export async function decideDraft(
  desk: Desk,
  work: Work,
  { caller: { person }, content }: Visit,
  action: Action,
  id: string,
): Promise<Outcome> {
  if (!isStaff(person)) return refuse("Only staff can do that.");
  const draft = await maybeOne<Draft>(work.sql, "select * from drafts where id = $1 for no key update", [id]);
  if (!draft) return refuse("I no longer have that draft.");
  if (draft.status !== "pending") return refuse(`That draft was already ${ENDINGS[draft.status]}.`);
  const chosen = DECISIONS[action] ?? "discarded";
  if (chosen === "edited" && (!content.text || content.tooLong))
    return refuse("That text is empty or too long, so I sent nothing.");

  if (chosen === "discarded") await work.discard(draft.post_ids);
  const edited = chosen === "edited" ? await editedAnswer(desk, work, draft, content.text) : undefined;
  const took = chosen === "discarded" || (await work.release(draft.post_ids, edited));
  const decided = await one<Draft>(
    work.sql,
    "update drafts set status = $2, decided_by = $3, decided_at = now(), sent_instead = $4 where id = $1 returning *",
    [id, took ? chosen : "overtaken", person.id, chosen === "edited" ? content.text : null],
  );
  const shown = chosen === "edited" && took ? { ...decided, answer: content.text } : decided;
  await work.post({ ...staffPost(draft.triage, "update", card(shown, person)), underPostId: draft.card_id });
  return took
    ? { text: `The draft was ${ENDINGS[chosen as keyof typeof ENDINGS]}.`, quiet: true }
    : refuse(`That draft was ${ENDINGS.overtaken}.`);
}

/** Those whose answer is still held: not decided, and not overtaken. */
export async function pendingDrafts(sql: Sql): Promise<Draft[]> {
  const query =
    "select d.* from drafts d join outbox on outbox.id = post_ids[1] where d.status = 'pending' and outbox.status = 'held' order by d.id";
  return (await sql.query<Draft>(query)).rows;
}
