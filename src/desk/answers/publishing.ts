import { findContact } from "../../customers/contacts.ts";
import { namesOfAccountsIn } from "../../customers/memory/named-accounts.ts";
import { findCustomer } from "../../customers/store.ts";
import { type Adapters, TERMINAL } from "../../domain/adapter.ts";
import { Refused } from "../../domain/errors.ts";
import { withLineEndsKept, withoutNeedlessEscapes } from "../../domain/formatting.ts";
import { filedUnder, isStaff, type Person } from "../../domain/people.ts";
import { ownWords } from "../../domain/quotes.ts";
import {
  type AnswerText,
  type IsSameQuestion,
  isSavedAnswer,
  LONGEST_ANSWER,
  LONGEST_QUESTION,
  MOST_QUESTIONS,
  type SavedAnswer,
} from "../../domain/saved-answers.ts";
import { maskSecrets } from "../../domain/secrets.ts";
import { truncate } from "../../domain/text.ts";
import { WEB } from "../../domain/web.ts";
import { wordsOf } from "../../domain/words.ts";
import type { Sql, Transaction } from "../../infra/postgres/database.ts";
import { momentOfTurn } from "../../messaging/exchanges.ts";
import type { Correction } from "../../pending/autonomy/answers.ts";
import type { Autonomy } from "../../pending/autonomy/autonomy.ts";
import type { Identity } from "../../people/identity.ts";
import { findLink } from "../../people/links.ts";
import { type Actor, requireLead } from "../../tickets/actor.ts";
import { audit } from "../../tools/audit.ts";
import { closeGaps } from "../help-gaps.ts";
import { personalDetailsIn, publicQuestion, withoutAddressing } from "./personal.ts";
import type { Asker, Source } from "./sources.ts";
import { allSavedAnswers, deleteAnswer, type StoredAnswer, storeAnswer } from "./store.ts";

const MOST_WARNINGS = 8;
const OWN_ADDRESS = new RegExp(`^(?:${WEB}|${TERMINAL}):customer-(\\d{1,9})$`);
export const CHANGED_MEANWHILE =
  "The saved answer to this question has changed since your preview, so I've saved nothing. Look again before you publish.";
export const NO_SUCH_ANSWER = "There is no such saved answer. It may have been deleted.";

/** What is kept of a source while a lead looks at its words. None of it becomes public. */
export interface Origin {
  /** Their addresses, and their accounts as `customer:5`. */
  askers: string[];
  /** The askers' names, addresses and numbers. */
  known: string[];
  /** The question as it was written, whose gap this closes however it is edited. */
  asked: string | null;
  corrects: Correction | null;
}

export const NO_ORIGIN: Origin = { askers: [], known: [], asked: null, corrects: null };

export interface Proposal extends AnswerText {
  origin: Origin;
}

export interface Review extends AnswerText {
  /** Why it cannot be published as it is. */
  problem: string | null;
  warnings: string[];
  /** The saved answers to the same question. */
  replaces: StoredAnswer[];
  /** Changes whenever one of those does, or another joins them. */
  version: string;
}

/** A proposal as a lead was shown it. */
export interface Reviewed extends Proposal {
  version: string;
}

export interface PublishingOptions {
  db: Sql;
  adapters: Adapters;
  identity: Identity;
  autonomy: Autonomy;
  isSameQuestion: IsSameQuestion;
}

function problemWith({ questions, answer }: AnswerText): string | null {
  if (questions.length === 0) return "The question is empty.";
  if (questions.length > MOST_QUESTIONS) return `An answer can have ${MOST_QUESTIONS} questions at most.`;
  if (questions.some(({ length }) => length > LONGEST_QUESTION))
    return `A question can have ${LONGEST_QUESTION} characters at most.`;
  const vague = questions.find((question) => wordsOf(question).length === 0);
  if (vague)
    return `“${truncate(vague, 60)}” does not say what it is about. Write it so that it stands alone.`;
  if (answer === "") return "The answer is empty.";
  return answer.length > LONGEST_ANSWER ? `An answer can have ${LONGEST_ANSWER} characters at most.` : null;
}

/** Its platform may not run in this process, as the terminal does not in the service. */
function vouchedCustomer(sender: string): number | null {
  const [, id] = OWN_ADDRESS.exec(sender) ?? [];
  return id ? Number(id) : null;
}

function pagesCorrected({ corrects }: Origin): Correction["pages"] {
  return corrects?.pages.filter(({ key }) => !isSavedAnswer(key)) ?? [];
}

export function notesOn({ warnings, replaces }: Review): string[] {
  return [
    ...warnings,
    ...replaces.map(({ id, answer }) => `It replaces saved answer ${id}: “${truncate(answer, 120)}”`),
  ];
}

/** Proposes, reviews, publishes and deletes saved answers, for chat and the console alike. */
export class Publishing {
  private readonly options: PublishingOptions;

  constructor(options: PublishingOptions) {
    this.options = options;
  }

  /** It asks the platform who the askers are, and so cannot run in a transaction. */
  async propose(source: Source): Promise<Proposal> {
    const { db } = this.options;
    const details = await Promise.all(source.askers.map((asker) => this.detailsOf(asker, source)));
    const known = [...new Set(details.flatMap(({ values }) => values))];
    const asked = [publicQuestion(ownWords(source.question) || source.question, known)];
    // An answer that is corrected again keeps the ways to ask for it.
    const earlier = this.sameAs(await allSavedAnswers(db), asked);
    return {
      questions: [...new Set([...earlier.flatMap(({ questions }) => questions), ...asked])].slice(
        0,
        MOST_QUESTIONS,
      ),
      answer: withoutAddressing(source.answer, known),
      origin: {
        askers: [...new Set(details.flatMap(({ keys }) => keys))],
        known,
        asked: source.question,
        corrects: source.corrects,
      },
    };
  }

  /** The words as they would be stored, and what a lead should know first. `id` is of the answer that is being edited. */
  async review(sql: Sql, proposal: Proposal, id: number | null = null): Promise<Review> {
    const questions = proposal.questions.map(maskSecrets);
    const typed = withoutNeedlessEscapes(proposal.answer.replace(/\r\n?/g, "\n").trim());
    const answer = withLineEndsKept(maskSecrets(typed));
    const named = await namesOfAccountsIn(sql, [...questions, answer].join("\n"));
    const warningsOn = (part: string, text: string): string[] =>
      personalDetailsIn(text, proposal.origin.known, named).map(
        ({ text: found, what }) => `“${truncate(found, 80)}” in the ${part} looks like ${what}.`,
      );
    const problem = problemWith({ questions, answer });
    const warnings = [...warningsOn("question", questions.join("\n")), ...warningsOn("answer", answer)];
    const others = (await allSavedAnswers(sql)).filter((saved) => saved.id !== id);
    const replaces = problem ? [] : this.sameAs(others, questions);
    const more =
      warnings.length > MOST_WARNINGS ? [`So do ${warnings.length - MOST_WARNINGS} more details.`] : [];
    const pages = pagesCorrected(proposal.origin).map(
      ({ title }) =>
        `The help page “${title}” keeps its text, and other questions may still get it. If it is wrong, change it too.`,
    );
    const version = replaces.map((saved) => `${saved.id}:${saved.savedAt.getTime()}`).join(" ");
    return {
      questions,
      answer,
      problem,
      warnings: [...warnings.slice(0, MOST_WARNINGS), ...more, ...pages],
      replaces,
      version,
    };
  }

  /** Returns the saved answer's number. */
  async publish(
    tx: Transaction,
    actor: Actor,
    proposal: Reviewed,
    id: number | null = null,
  ): Promise<number> {
    const { isSameQuestion, autonomy } = this.options;
    const lead = await this.begin(tx, actor);
    const { problem, replaces, version, ...text } = await this.review(tx, proposal, id);
    if (problem) throw new Refused(`${problem} I've saved nothing.`);
    if (id !== null && !(await allSavedAnswers(tx)).some((saved) => saved.id === id))
      throw new Refused(NO_SUCH_ANSWER);
    if (replaces.length > 0 && version !== proposal.version) throw new Refused(CHANGED_MEANWHILE);
    const { known, asked, corrects } = proposal.origin;
    const pages = [
      ...pagesCorrected(proposal.origin).map(({ key }) => key),
      ...replaces.flatMap((saved) => saved.corrects),
    ];
    const savedId = await storeAnswer(tx, id ?? replaces[0]?.id ?? null, text, lead, [...new Set(pages)]);
    for (const other of replaces) if (other.id !== savedId) await this.remove(tx, actor, other.id);
    const isAnswered = (gap: string): boolean =>
      gap === asked ||
      text.questions.some((question) => isSameQuestion(question, text.answer, publicQuestion(gap, known)));
    await closeGaps(tx, savedId, isAnswered);
    await audit(tx, {
      actor: lead,
      turnId: actor.turnId,
      action: "save_answer",
      args: { answer_id: savedId },
    });
    if (corrects && (await momentOfTurn(tx, corrects.turnId))) await autonomy.afterCorrection(tx, corrects);
    return savedId;
  }

  async remove(tx: Transaction, actor: Actor, id: number): Promise<SavedAnswer> {
    const lead = await this.begin(tx, actor);
    const deleted = await deleteAnswer(tx, id);
    if (!deleted) throw new Refused(NO_SUCH_ANSWER);
    await audit(tx, { actor: lead, turnId: actor.turnId, action: "delete_answer", args: { answer_id: id } });
    return deleted;
  }

  /** One change at a time, so that two leads cannot each save an answer to one question. */
  private async begin(tx: Transaction, actor: Actor): Promise<Person> {
    const lead = requireLead(actor);
    await tx.query("select pg_advisory_xact_lock(hashtext('saved answers'))");
    return lead;
  }

  /** Each must ask the other, or a narrow question would take the place of a broad one. */
  private sameAs(saved: StoredAnswer[], questions: string[]): StoredAnswer[] {
    const { isSameQuestion } = this.options;
    const areSame = (a: string, b: string): boolean => isSameQuestion(a, "", b) && isSameQuestion(b, "", a);
    return saved.filter((one) => one.questions.some((old) => questions.some((asked) => areSame(old, asked))));
  }

  private async detailsOf(
    { sender, place }: Asker,
    source: Source,
  ): Promise<{ keys: string[]; values: string[] }> {
    const { db, adapters, identity } = this.options;
    const adapter = place && adapters.get(place.platform);
    const person = adapter ? (await identity.identifyQuickly(adapter, sender, place)).person : null;
    const link = await findLink(db, sender);
    const customerId =
      (person && filedUnder(person)) ??
      link?.customerId ??
      vouchedCustomer(sender) ??
      source.customerId ??
      null;
    const customer = customerId === null ? null : await findCustomer(db, customerId);
    const contact = link?.contactId ? await findContact(db, link.contactId) : null;
    // A web chat's guest has only the name that we gave them.
    const hasOwnName = person && !isStaff(person) && place?.platform !== WEB;
    const records = [customer, contact].flatMap((record) => [record?.name, record?.email, record?.phone]);
    return {
      keys: customer ? [sender, `customer:${customer.id}`] : [sender],
      values: [hasOwnName ? person.name : null, customer?.company, ...records].flatMap(
        (value) => value || [],
      ),
    };
  }
}
