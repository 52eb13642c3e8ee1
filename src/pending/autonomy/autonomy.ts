import { type AnswerTopic, PAGE_KEY } from "../../domain/answer-topics.ts";
import { type Outcome, refuse } from "../../domain/outcome.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import type { Transaction } from "../../infra/postgres/database.ts";
import { type Actor, requireLead } from "../../tickets/actor.ts";
import { audit } from "../../tools/audit.ts";
import type { AnswerRef, Complaint, Correction } from "./answers.ts";
import {
  addAnswer,
  addAnswerFromElsewhere,
  answersOfTurn,
  markAnswers,
  recordOf,
  settleAnswer,
  topicsOfDraft,
} from "./answers.ts";
import { askLeads, endQuestion, type Posting, questionAboutTopic } from "./questions.ts";
import { type AutonomyRule, describeRecord, judge } from "./rule.ts";
import type { AnswerOutcome, Topic } from "./topics.ts";
import { countAnswer, lockOrAddTopics, lockTopics, lockTopicsWithKeys, startAfresh } from "./topics.ts";

export interface AutonomyOptions extends Posting {
  rule: AutonomyRule;
}

export interface TopicDecision {
  id: number;
  /** The one that the lead was shown. Left out, the decision is on the topic as it stands. */
  version?: number | undefined;
  isAutomatic: boolean;
}

export function standingOfTopic({ name, is_automatic }: Topic): string {
  return `${name} ${is_automatic ? "answers by itself" : "goes to drafts"}`;
}

/** Which topics answer by themselves in draft mode. The record can propose one and withdraw one, and only a lead grants it. */
export class Autonomy {
  private readonly options: AutonomyOptions;

  constructor(options: AutonomyOptions) {
    this.options = options;
  }

  get rule(): AutonomyRule {
    return this.options.rule;
  }

  /** Puts an answer on its topics' records. True when it needs no draft. With `mustHold`, it does whatever they are. */
  async admit(
    tx: Transaction,
    message: TurnMessage,
    about: AnswerTopic[],
    { mustHold }: { mustHold: boolean },
  ): Promise<boolean> {
    if (about.length === 0 || this.options.roster.triage === null) return false;
    const topics = await lockOrAddTopics(tx, about);
    const isAutomatic = !mustHold && topics.every((topic) => topic.is_automatic);
    await addAnswer(tx, message, topics, isAutomatic ? "automatic" : "held");
    if (isAutomatic) await countAnswer(tx, topics, "automatic");
    return isAutomatic;
  }

  /** A draft with no topic changes nothing. */
  async afterDraft(tx: Transaction, draftId: string, outcome: AnswerOutcome): Promise<void> {
    const ids = (await topicsOfDraft(tx, draftId)).map(({ id }) => id);
    if (ids.length === 0) return;
    const topics = await lockTopics(tx, ids);
    await settleAnswer(tx, draftId, outcome);
    await countAnswer(tx, topics, outcome);
    for (const topic of topics) await this.review(tx, topic);
  }

  async afterComplaint(tx: Transaction, answers: AnswerRef[], complaint: Complaint): Promise<void> {
    if (answers.length === 0) return;
    const ids = answers.map(({ topic_id }) => topic_id);
    const topics = await lockTopics(tx, ids);
    await markAnswers(tx, answers, complaint);
    for (const topic of topics) await this.review(tx, topic);
  }

  /** A page that was wrong in a direct message is as wrong in a channel, so it counts wherever it was quoted. */
  async afterCorrection(tx: Transaction, correction: Correction): Promise<void> {
    const { turnId, pages } = correction;
    if ((await answersOfTurn(tx, turnId)).length === 0) {
      const topics = await lockTopicsWithKeys(
        tx,
        pages.map(({ key }) => PAGE_KEY + key),
      );
      await addAnswerFromElsewhere(tx, correction, topics);
    }
    await this.afterComplaint(tx, await answersOfTurn(tx, turnId), "corrected");
  }

  async decide(tx: Transaction, actor: Actor, { id, version, isAutomatic }: TopicDecision): Promise<Outcome> {
    const lead = requireLead(actor);
    const [topic] = await lockTopics(tx, [id]);
    if (!topic) return refuse(`There is no topic ${id}. “autonomy” lists them.`);
    const question = await questionAboutTopic(tx, id);
    const isStale = version !== undefined && version !== topic.version;
    if (isStale)
      return refuse(`That was decided meanwhile, so I've changed nothing. ${standingOfTopic(topic)}.`);
    if (isAutomatic === topic.is_automatic && !question)
      return refuse(`${standingOfTopic(topic)} already, so I've changed nothing.`);

    await startAfresh(tx, topic, isAutomatic);
    const outcome = isAutomatic ? `${lead.name} let it answer by itself.` : `${lead.name} kept it in drafts.`;
    if (question) await endQuestion(tx, this.options.outbox, question, outcome);
    return {
      text: isAutomatic
        ? `${topic.name} now answers by itself.`
        : `${topic.name} goes to drafts, and must earn a new record before it is proposed again.`,
    };
  }

  /** Looks at a locked topic whose record has changed. */
  private async review(tx: Transaction, topic: Topic): Promise<void> {
    const { rule, outbox } = this.options;
    const record = await recordOf(tx, topic, rule);
    const verdict = judge(record, rule);
    const figures = describeRecord(record, topic.is_automatic, rule);
    const log = (action: string): Promise<void> =>
      audit(tx, { actor: "bot", action, args: { topic_id: topic.id } });
    if (topic.is_automatic) {
      if (verdict !== "turned") return;
      await askLeads(tx, this.options, await startAfresh(tx, topic, false), "withdrawal", figures);
      return log("withdraw_topic");
    }

    const question = await questionAboutTopic(tx, topic.id);
    if (question?.kind === "proposal") {
      if (verdict === "earned") return;
      // A lead must not agree to figures that no longer hold.
      await startAfresh(tx, topic, false);
      await endQuestion(tx, outbox, question, `This is no longer proposed. ${figures}`);
      return log("retract_topic");
    }
    if (verdict !== "earned" || !rule.propose) return;
    if (question) await endQuestion(tx, outbox, question, "It has since earned a new record.");
    await askLeads(tx, this.options, topic, "proposal", figures);
    await log("propose_topic");
  }
}
