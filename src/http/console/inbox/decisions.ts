import type { Decision, DecisionPage } from "../../../../adapters/web/inbox-types.ts";
import { findCustomer } from "../../../customers/store.ts";
import { ROW_ID } from "../../../domain/ids.ts";
import { pageWithin } from "../../../domain/paging.ts";
import { type Person, standingOf } from "../../../domain/people.ts";
import { truncate } from "../../../domain/text.ts";
import type { Sql } from "../../../infra/postgres/database.ts";
import { fatesOf } from "../../../messaging/outbox/fates.ts";
import {
  findTopicQuestion,
  referenceTo,
  type TopicQuestion,
  titleOfQuestion,
} from "../../../pending/autonomy/questions.ts";
import type { DecisionRef, StoredApproval, StoredDraft } from "../../../pending/decisions.ts";
import { findApproval, findDraft, waitingDecisions } from "../../../pending/decisions.ts";
import { isOutdated, OUTDATED } from "../../../pending/outdated-draft.ts";
import { readTicket } from "../../../tickets/store.ts";
import { PAGE_SIZE } from "../../../tickets/views.ts";
import { Refusal } from "../../browser-rules.ts";
import { type NameSources, Names } from "../names.ts";
import { agreedWords, type Call, changesOf, isPlugin, titleOfCall } from "./approval-words.ts";

const TITLE_LENGTH = 160;
const REQUEST_LENGTH = 10_000;

/** A plug-in's arguments name its own records, so the account is the asker's. */
async function callOf(sql: Sql, { tool, args, asker }: StoredApproval): Promise<Call> {
  const { customer_id: named, ticket_id: ticketId } = isPlugin(tool) ? {} : args;
  const ticket = typeof ticketId === "number" ? await readTicket(sql, ticketId) : null;
  const customerId = typeof named === "number" ? named : (ticket ?? asker).customerId;
  return { tool, args, ticket, customer: customerId === null ? null : await findCustomer(sql, customerId) };
}

/** An approval is decided on who asks, so it says if they are not known for sure. */
function reasonFor({ asker, reason }: StoredApproval): string | null {
  const isDoubtful = asker.role === "guest" || asker.viaChannel;
  const sentences = [
    isDoubtful && `The asker is ${asker.role === "guest" ? "a " : ""}${standingOf(asker)}.`,
    asker.isContact && "The asker is one of the account's contacts.",
    reason,
  ];
  return sentences.filter(Boolean).join(" ") || null;
}

function outcomeOfApproval(
  { status, outcome, expires_at, decided_by }: StoredApproval,
  names: Names,
): string | null {
  if (outcome) return outcome;
  if (status === "pending" && expires_at > new Date()) return null;
  if (status === "pending" || status === "expired") return "Expired: no lead answered in time.";
  return `${status === "approved" ? "Approved" : "Declined"} by ${names.of(decided_by ?? "a lead", "a lead")}.`;
}

async function approvalDecision(
  sources: NameSources,
  me: Person,
  approval: StoredApproval,
): Promise<Decision> {
  const { id, asker, status, decided_by, is_announced } = approval;
  const call = await callOf(sources.db, approval);
  const { customer } = call;
  const isOwner = (field: string): boolean => !isPlugin(call.tool) && ["Owner", "Assignee"].includes(field);
  const changes = changesOf(call);
  const words = agreedWords(approval);
  const owners = changes.filter(({ field }) => isOwner(field)).flatMap(({ from, to }) => [from, to]);
  const names = await Names.find(sources, [asker, decided_by, ...owners]);
  const isUnfinished = decided_by === me.id && !is_announced;
  const outcome = isUnfinished ? null : outcomeOfApproval(approval, names);
  return {
    kind: "approval",
    key: `approval-${id}`,
    id,
    asker: names.ofAll([asker]),
    askedAt: approval.created_at.toISOString(),
    conversationId: approval.conversation_id,
    outcome,
    title: truncate(words[0] ?? titleOfCall(call), TITLE_LENGTH),
    words,
    account: customer && { id: customer.id, name: customer.name },
    changes: changes.map(({ field, from, to }) => {
      // An address that nobody is known by stays, since it is what would be stored.
      const shown = (value: string): string =>
        isOwner(field) ? names.inPlaceOfAddresses(value, value) : value;
      // Once it is made, the present value is no longer the one that it replaced.
      return { field, from: from === null || status === "approved" ? null : shown(from), to: shown(to) };
    }),
    reason: reasonFor(approval),
    declineReason: approval.decline_reason,
    expiresAt: approval.expires_at.toISOString(),
    begun: isUnfinished ? (status === "approved" ? "approve" : "decline") : null,
  };
}

function outcomeOfDraft({ status, decided_by }: StoredDraft, isHeld: boolean, names: Names): string | null {
  if (status === "pending" && isHeld) return null;
  if (status === "pending" || status === "overtaken") return "Dropped, because a person took over.";
  const what = { sent: "Sent", edited: "Edited and sent", discarded: "Discarded" }[status];
  return `${what} by ${names.of(decided_by ?? "a colleague", "a colleague")}.`;
}

async function draftDecision(sources: NameSources, draft: StoredDraft): Promise<Decision> {
  const [post] = await fatesOf(sources.db, draft.post_ids.slice(0, 1));
  const names = await Names.find(sources, [draft.asker, draft.decided_by]);
  const asker = names.ofAll([draft.asker]);
  return {
    kind: "draft",
    key: `draft-${draft.id}`,
    id: draft.id,
    asker,
    askedAt: draft.created_at.toISOString(),
    conversationId: post?.conversationId ?? null,
    outcome: outcomeOfDraft(draft, post?.status === "held", names),
    title: `An answer for ${asker}`,
    request: truncate(draft.request, REQUEST_LENGTH),
    answer: draft.sent_instead ?? draft.answer,
    warning: post?.status === "held" && (await isOutdated(sources.db, draft)) ? OUTDATED : null,
    isEdited: draft.status === "edited",
  };
}

function topicDecision(question: TopicQuestion): Decision {
  const { id, kind, topic_id, topic_version, figures, outcome, created_at } = question;
  return {
    kind: "topic",
    key: `topic-${id}`,
    id: referenceTo({ id: topic_id, version: topic_version }),
    asker: "The bot",
    askedAt: created_at.toISOString(),
    conversationId: null,
    outcome,
    title: titleOfQuestion(question),
    figures,
    isWithdrawal: kind === "withdrawal",
  };
}

async function findDecision(
  sources: NameSources,
  me: Person,
  { kind, id }: DecisionRef,
): Promise<Decision | null> {
  if (kind === "topic") {
    const question = await findTopicQuestion(sources.db, id);
    return question && topicDecision(question);
  }
  if (kind === "draft") {
    const draft = await findDraft(sources.db, id);
    return draft && draftDecision(sources, draft);
  }
  const approval = await findApproval(sources.db, id);
  return approval && approvalDecision(sources, me, approval);
}

export async function decisionWithKey(sources: NameSources, me: Person, key: string): Promise<Decision> {
  const [, kind, id = ""] = /^(approval|draft|topic)-(\d+)$/.exec(key) ?? [];
  const decision = ROW_ID.test(id) ? await findDecision(sources, me, { kind, id } as DecisionRef) : null;
  if (!decision) throw new Refusal(404, "There is no such approval or draft. It may have been removed.");
  return decision;
}

/** A row names its asker already, so a draft's shows what they asked. */
function rowOf(decision: Decision): DecisionPage["rows"][number] {
  const { key, kind, asker, askedAt } = decision;
  const question = decision.kind === "draft" ? truncate(decision.request, TITLE_LENGTH) : "";
  return { key, kind, title: question || decision.title, asker, askedAt };
}

export async function decisionPage(sources: NameSources, me: Person, wanted: number): Promise<DecisionPage> {
  const waiting = await waitingDecisions(sources.db, me);
  const page = pageWithin(wanted, waiting.length, PAGE_SIZE);
  const shown = waiting.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  const decisions = await Promise.all(shown.map((ref) => findDecision(sources, me, ref)));
  return {
    rows: decisions.filter((decision) => decision !== null).map(rowOf),
    total: waiting.length,
    page,
    pageSize: PAGE_SIZE,
  };
}
