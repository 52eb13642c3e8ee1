import { ROW_ID, UUID } from "../domain/ids.ts";
import type { Content, Place } from "../domain/message.ts";
import type { Outcome } from "../domain/outcome.ts";
import { refuse } from "../domain/outcome.ts";
import type { Address, Person } from "../domain/people.ts";
import { questionAbout } from "../domain/questions.ts";
import type { Button, Reply } from "../domain/reply.ts";
import { buttonsIn, replyAsText, say } from "../domain/reply.ts";
import { truncate } from "../domain/text.ts";
import type { TurnMessage } from "../domain/turn.ts";
import type { Sql, Transaction } from "../infra/postgres/database.ts";
import { maybeOne, one } from "../infra/postgres/database.ts";
import type { Voices } from "../languages/voices.ts";
import { bodyOfPost, statesOf } from "../messaging/outbox/card-posts.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import { discardHeld } from "../messaging/outbox/recall.ts";
import { staffPost } from "../messaging/outbox/staff-posts.ts";
import type { Actor } from "../tickets/actor.ts";
import { requireStaffMember } from "../tickets/actor.ts";
import { tieToDraft, topicsOfDraft } from "./autonomy/answers.ts";
import type { Autonomy } from "./autonomy/autonomy.ts";
import type { Topic } from "./autonomy/topics.ts";
import { changesAskedIn, withdrawQuestions } from "./confirmations.ts";
import { editedReply } from "./edited-draft.ts";
import { isOutdated, OUTDATED } from "./outdated-draft.ts";

const SHOWN_LENGTH = 2400;
const REQUEST_LENGTH = 800;

export interface Draft {
  id: string;
  /** The held posts. The first is the answer: the private one, if there is one. */
  post_ids: string[];
  asker: Person;
  request: string;
  answer: string;
  language: string | null;
  link: string | null;
  triage: Address;
  card_id: string;
  status: "pending" | "sent" | "edited" | "discarded" | "overtaken";
}

export type DraftDecision = "sent" | "edited" | "discarded";

const ENDINGS = {
  sent: "sent",
  edited: "edited and sent",
  discarded: "discarded",
  overtaken: "dropped, because a person took over",
};

function card(
  { id, asker, request, answer, link, status }: Draft,
  topics: Topic[],
  decidedBy?: Person,
): Reply {
  const buttons: Button[] = [
    { label: "Send", press: { action: "send_draft", id }, primary: true },
    {
      label: "Edit",
      press: { action: "edit_draft", id },
      form: { label: "This is sent instead", initial: answer },
    },
    { label: "Discard", press: { action: "discard_draft", id } },
  ];
  const save: Button = { label: "Save as the answer", press: { action: "save_draft", id } };
  const state =
    status === "pending"
      ? "waits for you"
      : `was ${ENDINGS[status]}${status === "overtaken" ? "" : ` by ${decidedBy?.name}`}`;
  return [
    say(`A draft for ${asker.name} ${state}.`),
    say(`They wrote: “${truncate(request, REQUEST_LENGTH)}”`),
    say(truncate(answer, SHOWN_LENGTH)),
    ...topics.map((topic) => say(`Topic ${topic.id}: ${topic.name}`)),
    ...(link ? [{ type: "link" as const, label: "Open the conversation", url: link }] : []),
    ...(status === "pending" ? [{ type: "buttons" as const, buttons }] : []),
    ...(status === "edited" ? [{ type: "buttons" as const, buttons: [save] }] : []),
  ];
}

/** Whoever opens the form and sends it as it is has not edited the answer. */
function isSameText(a: string, b: string): boolean {
  const [first, second] = [a, b].map((text) => text.trim().replace(/\s+/g, " "));
  return first === second;
}

/** The buttons of each offer or choice whose question is no longer in the text. A yes would answer it unseen. */
async function questionsEditedOut(sql: Sql, body: Reply, text: string): Promise<Reply> {
  const ids = buttonsIn(body).map(({ press }) => press.id);
  const { rows: asked } = await sql.query<{ id: string }>(
    "select id from confirmations where kind in ('offer', 'choice') and id = any($1)",
    [ids.filter((id) => UUID.test(id))],
  );
  return body.filter((part, at) => {
    if (part.type !== "buttons" || part.isFeedback) return false;
    const isAsked = part.buttons.some(({ press }) => asked.some(({ id }) => id === press.id));
    return isAsked && !text.includes(replyAsText(body.slice(at - 1, at)));
  });
}

export interface DraftOptions {
  autonomy: Autonomy;
  outbox: Outbox;
  triage: Address | null;
  linkTo(place: Place): string | null;
  voices: Voices;
}

/** Answers that are held in the outbox until staff send, edit or discard them. */
export class Drafts {
  private readonly options: DraftOptions;

  constructor(options: DraftOptions) {
    this.options = options;
  }

  /** With no triage channel, nobody could release one. */
  get isPossible(): boolean {
    return this.options.triage !== null;
  }

  async offer(
    tx: Transaction,
    { turnId, caller, content, place, voice }: TurnMessage,
    postIds: string[],
    answer: string,
  ): Promise<void> {
    const { outbox, triage, linkTo } = this.options;
    const draft = await one<Draft>(
      tx,
      "insert into drafts (post_ids, asker, request, answer, link, triage, language) values ($1, $2, $3, $4, $5, $6, $7) returning *",
      [postIds, caller.person, content.text, answer, linkTo(place), triage, voice.language],
    );
    await tieToDraft(tx, turnId, draft.id);
    const cardId = await outbox.post(tx, {
      ...staffPost(draft.triage, "card", card(draft, await topicsOfDraft(tx, draft.id))),
      asker: caller.person.id,
    });
    await tx.query("update drafts set card_id = $2 where id = $1", [draft.id, cardId]);
  }

  /** `typed` is the answer as edited. */
  async decide(
    tx: Transaction,
    actor: Actor,
    id: string,
    decision: DraftDecision,
    typed: Content,
  ): Promise<Outcome> {
    const { outbox, autonomy } = this.options;
    const person = requireStaffMember(actor);
    const draft = await maybeOne<Draft>(tx, "select * from drafts where id = $1 for no key update", [id]);
    if (!draft) return refuse("I no longer have that draft.");
    if (draft.status !== "pending") return refuse(`That draft was already ${ENDINGS[draft.status]}.`);
    const edited = decision === "edited" ? typed.text : null;
    if (edited === "" || typed.tooLong) return refuse("That text is empty or too long, so I sent nothing.");
    if (decision === "sent" && (await isOutdated(tx, draft)))
      return refuse(
        `${OUTDATED} I sent nothing. Press Edit to change it or to send it anyway, or discard it.`,
      );

    let status: Draft["status"] = decision;
    if (decision === "discarded") await withdrawQuestions(tx, await discardHeld(tx, draft.post_ids));
    else {
      const body = edited === null ? undefined : await this.editedAnswer(tx, draft, edited);
      if (!(await outbox.release(tx, draft.post_ids, body))) status = "overtaken";
    }
    await tx.query(
      "update drafts set status = $2, decided_by = $3, decided_at = now(), sent_instead = $4 where id = $1",
      [id, status, person.id, edited],
    );
    const shown = { ...draft, status, answer: status === "edited" ? typed.text : draft.answer };
    await outbox.post(tx, {
      ...staffPost(draft.triage, "update", card(shown, await topicsOfDraft(tx, id), person)),
      underPostId: draft.card_id,
    });
    if (status === "overtaken") return refuse(`That draft was ${ENDINGS.overtaken}.`);
    const isUnchanged = edited === null || isSameText(edited, draft.answer);
    const whenSent = isUnchanged ? "unchanged" : "edited";
    await autonomy.afterDraft(tx, id, status === "discarded" ? status : whenSent);
    return { text: `The draft was ${ENDINGS[status]}.`, quiet: true };
  }

  /** An edit keeps the answer's buttons, so it must also keep saying what Confirm would change. */
  private async editedAnswer(sql: Sql, draft: Draft, text: string): Promise<Reply> {
    const [postId = ""] = draft.post_ids;
    const body = await bodyOfPost(sql, postId);
    const answer = editedReply(body, text);
    const dropped = await questionsEditedOut(sql, body, text);
    await withdrawQuestions(sql, dropped);
    const buttons = body.filter((part) => part.type === "buttons" && !dropped.includes(part));
    const changes = await changesAskedIn(sql, postId);
    const { wording } = await this.options.voices.of(sql, draft.language);
    const questions = changes.map((change) => questionAbout(change, wording, draft.asker));
    return [
      ...answer,
      ...questions.filter((question) => !text.includes(replyAsText(question))).flat(),
      ...buttons,
    ];
  }
}

/** The whole answer, of which a card and its buttons may hold only the start. */
export async function draftAnswer(sql: Sql, id: string): Promise<string | null> {
  if (!ROW_ID.test(id)) return null;
  return (await maybeOne<Draft>(sql, "select answer from drafts where id = $1", [id]))?.answer ?? null;
}

/** Those whose answer is still held: not decided, and not overtaken. */
export async function pendingDrafts(sql: Sql): Promise<Draft[]> {
  const { rows } = await sql.query<Draft>("select * from drafts where status = 'pending' order by id");
  const states = await statesOf(
    sql,
    rows.flatMap(({ post_ids }) => post_ids.slice(0, 1)),
  );
  const held = new Set(states.filter(({ status }) => status === "held").map(({ id }) => id));
  return rows.filter(({ post_ids }) => held.has(post_ids[0] ?? ""));
}
