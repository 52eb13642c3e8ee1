import { Refused } from "../../domain/errors.ts";
import { escapeMarkdown, markdownAfter } from "../../domain/formatting.ts";
import { ROW_ID } from "../../domain/ids.ts";
import type { Action, Content, Press } from "../../domain/message.ts";
import { type Outcome, refuse } from "../../domain/outcome.ts";
import { isStaff } from "../../domain/people.ts";
import { questionLines } from "../../domain/saved-answers.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import type { Database, Transaction, TransactionStep } from "../../infra/postgres/database.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import { postOfDraft, postOfDraftAt } from "../../pending/draft-posts.ts";
import { actorOf, ONLY_LEADS } from "../../tickets/actor.ts";
import { openTicketsIn } from "../../tickets/store.ts";
import { ticketOfCard } from "../cards/store.ts";
import { audited } from "../commands/audited.ts";
import { refuseIfTooLong } from "../commands/presses.ts";
import { unseenByOthers } from "../commands/unseen.ts";
import { ticketInHand } from "../takeovers.ts";
import { listGaps, listSavedAnswers } from "./lists.ts";
import { withoutAddressing } from "./personal.ts";
import { endPreview, lockPreview, showPreview, storePreview } from "./previews.ts";
import { CHANGED_MEANWHILE, type Proposal, type Publishing } from "./publishing.ts";
import { type AnswerRequest, guessAnswerRequest, readAnswerCommand } from "./requests.ts";
import {
  botsAnswerAt,
  botsAnswerOnTicket,
  lastReplyIn,
  lastReplyOnTicket,
  ofDraft,
  ofGap,
  type Source,
} from "./sources.ts";

type Step = TransactionStep<Outcome>;
type AboutReply = Extract<AnswerRequest, { ticketId: number | null }>;

const ON_PREVIEW: Action[] = ["publish_answer", "edit_question", "edit_answer", "discard_answer"];
const PREVIEW =
  "Nothing is public yet. If you publish this, anyone who asks will see the question and the answer below.";
const ENDED = {
  edited: "That preview has been edited since. Use the newer one.",
  published: "That answer was already published.",
  discarded: "That preview was discarded.",
};

export interface AnswerCommandOptions {
  db: Database;
  outbox: Outbox;
  publishing: Publishing;
}

/** The answer that ends a message, with its formatting where a colon shows its start. With none it is Markdown, as in a form. */
function typedAnswer(text: string, { markdown }: Content): string {
  if (!markdown) return text;
  const formatted = markdownAfter(/^[^:]*:/, markdown);
  return formatted?.text === text ? formatted.markdown : escapeMarkdown(text);
}

function unlessRefused(error: unknown): Step {
  if (error instanceof Refused) return async () => refuse(error.message);
  throw error;
}

/** What staff type and press in chat about saved answers. Each method gives null for a message that is about something else. */
export class AnswerCommands {
  private readonly options: AnswerCommandOptions;

  constructor(options: AnswerCommandOptions) {
    this.options = options;
  }

  async forCommand(message: TurnMessage): Promise<Step | null> {
    const request = isStaff(message.caller.person) ? readAnswerCommand(message.content.text) : null;
    return request && this.forRequest(message, request);
  }

  async forOwnWords(message: TurnMessage): Promise<Step | null> {
    const request = message.caller.person.role === "lead" ? guessAnswerRequest(message.content.text) : null;
    if (request?.name === "delete_answer") {
      const question = `Did you mean “delete answer ${request.id}”? I've changed nothing. Say that, and I'll do it.`;
      return unseenByOthers(this.options.outbox, message.caller, async () => refuse(question));
    }
    if (request && "ticketId" in request && !(await this.hasSource(message, request))) return null;
    return request && this.forRequest(message, request);
  }

  async forPress(message: TurnMessage, { action, id }: Press): Promise<Step | null> {
    const { db } = this.options;
    if (ON_PREVIEW.includes(action))
      return this.forLead(message, action, async () => (tx) => this.onPreview(tx, message, { action, id }));
    if (action !== "answer_gap" && action !== "save_draft") return null;
    return this.forLead(message, action, async () => {
      if (!ROW_ID.test(id)) throw new Refused(message.voice.wording("button_unknown"));
      const source =
        action === "answer_gap" ? await ofGap(db, id) : await ofDraft(db, await postOfDraft(db, id));
      return this.previewOf(source, message.content.text);
    });
  }

  private async forRequest(message: TurnMessage, request: AnswerRequest): Promise<Step> {
    const { db } = this.options;
    if (request.name === "gaps") return unseenByOthers(this.options.outbox, message.caller, listGaps);
    if (request.name === "saved_answers")
      return unseenByOthers(this.options.outbox, message.caller, (tx) => listSavedAnswers(tx, request.words));
    return this.forLead(message, request.name, async () => {
      if (request.name === "delete_answer") return (tx) => this.remove(tx, message, request.id);
      const source = "id" in request ? await ofGap(db, request.id) : await this.sourceOf(message, request);
      return this.previewOf(source, request.text && typedAnswer(request.text, message.content));
    });
  }

  private async forLead(message: TurnMessage, action: string, prepare: () => Promise<Step>): Promise<Step> {
    if (message.caller.person.role !== "lead") {
      const refusal: Step = (tx) => audited(tx, actorOf(message), { action }, async () => refuse(ONLY_LEADS));
      return unseenByOthers(this.options.outbox, message.caller, refusal);
    }
    const checked = async (): Promise<Step> => {
      refuseIfTooLong(message.content);
      return prepare();
    };
    const step = await checked().catch(unlessRefused);
    return unseenByOthers(this.options.outbox, message.caller, (tx) =>
      step(tx).catch((error) => unlessRefused(error)(tx)),
    );
  }

  /** With no answer in sight, or after a lead's own look-up, "that is wrong" is about something else. */
  private hasSource(message: TurnMessage, request: AboutReply): Promise<boolean> {
    return this.sourceOf(message, request).then(
      ({ isAboutRecords, askers }) => !(isAboutRecords && askers[0]?.sender === message.caller.person.id),
      (error) => {
        if (error instanceof Refused) return false;
        throw error;
      },
    );
  }

  private async sourceOf(
    { place, conversationId, caller }: TurnMessage,
    request: AboutReply,
  ): Promise<Source> {
    const { db } = this.options;
    const lead = caller.person.id;
    const ticketId = request.ticketId ?? (await ticketOfCard(db, place));
    if (ticketId !== null)
      return request.name === "correct"
        ? botsAnswerOnTicket(db, ticketId)
        : lastReplyOnTicket(db, ticketId, lead);
    const draft = await postOfDraftAt(db, place);
    if (draft) return ofDraft(db, draft);
    if (request.name === "correct") return botsAnswerAt(db, { conversationId, at: null });
    const written = await lastReplyIn(db, conversationId, lead);
    if (written) return written;
    const ticket = ticketInHand(await openTicketsIn(db, conversationId));
    if (ticket) return lastReplyOnTicket(db, ticket.id, lead);
    throw new Refused(
      "Which reply? Say that under its card or in its thread, or give the ticket: “save answer 41”.",
    );
  }

  private async previewOf(source: Source, typed: string): Promise<Step> {
    const proposal = await this.options.publishing.propose(source);
    const answer = typed ? withoutAddressing(typed, proposal.origin.known) : proposal.answer;
    return (tx) => this.preview(tx, { ...proposal, answer });
  }

  private async preview(tx: Transaction, proposal: Proposal): Promise<Outcome> {
    const review = await this.options.publishing.review(tx, proposal);
    return { text: PREVIEW, more: showPreview(await storePreview(tx, review, proposal.origin), review) };
  }

  private async onPreview(tx: Transaction, message: TurnMessage, { action, id }: Press): Promise<Outcome> {
    const preview = await lockPreview(tx, id);
    if (!preview) return refuse("I no longer have that preview, so I've saved nothing.");
    if (preview.status !== "open") return refuse(ENDED[preview.status]);
    if (action === "publish_answer") {
      const { publishing } = this.options;
      const { replaces, version } = await publishing.review(tx, preview);
      if (replaces.length > 0 && version !== preview.version) {
        await endPreview(tx, id, "edited");
        return { ...(await this.preview(tx, preview)), text: CHANGED_MEANWHILE };
      }
      const savedId = await publishing.publish(tx, actorOf(message), preview);
      await endPreview(tx, id, "published");
      return {
        text: `Published as saved answer ${savedId}. To take it back, say “delete answer ${savedId}”.`,
      };
    }
    await endPreview(tx, id, action === "discard_answer" ? "discarded" : "edited");
    if (action === "discard_answer") return { text: "Discarded. I've saved nothing." };
    const { text } = message.content;
    const edit =
      action === "edit_question"
        ? { questions: questionLines(text) }
        : { answer: withoutAddressing(text, preview.origin.known) };
    return this.preview(tx, { ...preview, ...edit });
  }

  private async remove(tx: Transaction, message: TurnMessage, id: number): Promise<Outcome> {
    const { questions, answer } = await this.options.publishing.remove(tx, actorOf(message), id);
    return {
      text: `I've deleted saved answer ${id}. To “${questions[0]}” it said:`,
      more: [{ type: "markdown", text: answer }],
    };
  }
}
