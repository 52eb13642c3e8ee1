import { type Act, isNewMatter, topicOf, type Understanding } from "../../../src/domain/acts.ts";
import { withoutComment } from "../../../src/domain/help.ts";
import { type Content, requestText } from "../../../src/domain/message.ts";
import { filedUnder, isStaff } from "../../../src/domain/people.ts";
import { isQuestion } from "../../../src/domain/question-form.ts";
import type { Priority, Ticket } from "../../../src/domain/records.ts";
import { say } from "../../../src/domain/reply.ts";
import type { ToolArguments } from "../../../src/domain/tools.ts";
import { PRESS_IN_WORDS } from "../../../src/domain/transcript.ts";
import type { Handoff, HandoffReason } from "../../../src/domain/turn.ts";
import type { Template } from "../../../src/domain/wording.ts";
import type { ToolSession } from "../../../src/tools/session.ts";
import { aboutAsker } from "../memory.ts";
import type { State, SupportResponse, TurnContext } from "../state.ts";
import { ticketsNamedBy } from "../understand/details.ts";

// The acts that put a message on a ticket, and may call the leads to it.

const SENSITIVE: Record<string, HandoffReason> = {
  security: "security",
  privacy: "privacy",
  leaving: "leaving",
};
const FIRST_WORDS: Record<string, Template> = {
  outage: "outage_noted",
  security: "security_noted",
  privacy: "privacy_noted",
  leaving: "leaving_noted",
  fault: "problem_noted",
  access: "problem_noted",
};

function contestsMoney({ intent, topic }: Act): boolean {
  return intent === "billing_dispute" && topic !== "question";
}

/** It names no problem of its own, and goes with any that is beside it. */
export function callsLeads({ type, topic }: Act): boolean {
  return type === "want_person" || topic === "leaving";
}

function priorityOf(act: Act, isUrgent: boolean): Priority {
  if (act.type === "suggest") return "low";
  return isUrgent || contestsMoney(act) || act.topic === "security" ? "high" : "medium";
}

function reasonFor(act: Act, isUrgent: boolean): HandoffReason | null {
  if (act.type === "want_person") return act.topic === "judgement" ? "judgement" : "asked";
  if (act.type === "dispute") return "billing";
  if (act.type === "sensitive") return SENSITIVE[act.topic] ?? "judgement";
  return isUrgent && act.type !== "suggest" ? "urgent" : null;
}

/** "Can I talk to someone about this?" and "that didn't work" are about what was said before, which a ticket needs too. */
function problemOf(
  act: Act,
  { route, memory, history }: State,
  { input }: TurnContext,
): { issue: string; topic: string } {
  const { matter } = aboutAsker(memory, input);
  const isOneOfSeveral = route.acts.filter((one) => isNewMatter(one) && !callsLeads(one)).length > 1;
  const isApart = isOneOfSeveral || route.recalled?.others !== undefined;
  const own = requestText(isApart ? { ...input.content, text: act.words } : input.content);
  const leansOnMatter =
    ["want_person", "not_solved", "chatter", "chase", "ask_ticket"].includes(act.type) ||
    ["ticket", "follow_up", "unhelpful"].includes(act.topic) ||
    (act.topic === "refund" && Boolean(matter?.page));
  // What staff asked before may not be for everyone who reads the ticket.
  if (!matter || !leansOnMatter || isStaff(input.caller.person) || act.ticketId !== null)
    return { issue: own, topic: topicOf(act) };
  const before = history
    .filter(({ sender, position }) => sender === input.caller.person.id && position >= matter.since)
    .map(({ text }) => text)
    .filter((text) => text !== own && text !== withoutComment(own) && !text.startsWith(PRESS_IN_WORDS));
  const topic = before.length > 0 && act.type !== "dispute" ? matter.topic : topicOf(act);
  return { issue: [...before, own].join("\n"), topic };
}

/** The arguments of `create_ticket`. For all but staff, the gateway fills in the customer. */
export function ticketFor(act: Act, state: State, turn: TurnContext): ToolArguments & { issue: string } {
  const { issue, topic } = problemOf(act, state, turn);
  const { carried, others = [] } = state.route.recalled ?? {};
  return {
    customer_id: state.findings.ticketOwner ?? undefined,
    issue: carried && !others.includes(act) ? `${issue}\n\n${carried}` : issue,
    topic,
    priority: priorityOf(act, state.route.isUrgent),
  };
}

function receiptFor(act: Act): Template | null {
  if (act.type === "suggest") return "suggestion_recorded";
  if (act.ticketId === null) return null;
  return act.type === "add" && act.topic !== "raise" && isQuestion(act.words)
    ? "question_added"
    : "detail_added";
}

/** An asker's new dispute or wish may mention a ticket without belonging on it. */
function knownTicketOf(act: Act, { route }: State, { input }: TurnContext): number | null {
  const standsApart = isNewMatter(act) && act.type !== "report" && !callsLeads(act) && !input.desk.fromStaff;
  return standsApart
    ? null
    : (ticketsNamedBy(act, route)[0] ??
        act.ticketId ??
        (act.topic === "ticket" ? null : input.desk.cardTicketId));
}

/** Puts the message on the ticket that it is about, or else on a ticket for its problem. */
export async function file(act: Act, state: State, turn: TurnContext): Promise<Partial<SupportResponse>> {
  const { tools, line, input } = turn;
  const { isUrgent, acts } = state.route;
  const ticket = ticketFor(act, state, turn);
  const caller = acts.find(callsLeads);
  const inHand = input.desk.tickets.find(({ id }) => id === act.ticketId);
  const reason = reasonFor(caller ?? act, isUrgent);

  const ticket_id = knownTicketOf(act, state, turn);
  const onlyCalls = callsLeads(act) || (reason !== null && !inHand);
  const [tool, words] = onlyCalls
    ? ["escalate_ticket", { reason: ticket.issue }]
    : ["comment_on_ticket", { text: ticket.issue }];
  const onKnown = ticket_id === null ? null : await tools.call(tool, { ticket_id, ...words });
  // Staff meant that ticket, and no new one.
  if (onKnown && !onKnown.success && input.desk.fromStaff) return { lines: [say(onKnown.error)] };
  const filed = onKnown?.success ? onKnown : await tools.call("create_ticket", ticket);
  const ticketId = (filed.success && (filed.data as Pick<Ticket, "id"> | undefined)?.id) || null;
  // A person is fetched even when the ticket could not be opened.
  const handoff = reason && { reason, request: ticket.issue, ticketId };
  if (!filed.success) return { handoff, lines: [line("ticket_failed", { reason: filed.error })] };
  if (ticketId === null) return { handoff };
  const template = receiptFor(act);
  const receipts = template ? [{ ticketId, template }] : [];
  if (isStaff(input.caller.person)) return { handoff, receipts };

  const isRaised = filed === onKnown && reason === "urgent" && inHand?.priority !== "high";
  const isNews = filed.merged === false || act.type === "sensitive";
  const acknowledgement = isNews ? FIRST_WORDS[act.topic] : undefined;
  const firstWords = isRaised ? "priority_raised" : acknowledgement;
  const isOverheard = act.topic === "security" && input.caller.audience.kind === "open";
  return {
    handoff,
    lines: [
      ...(firstWords ? [line(firstWords, { ticket: ticketId })] : []),
      ...(isOverheard ? [line("security_in_public")] : []),
    ],
    receipts,
    focus: { customerId: input.caller.person.customerId, ticketId },
  };
}

/** For a request that goes to a person while the bot keeps quiet. */
export async function fileUnanswered(
  tools: ToolSession,
  { acts, isUrgent }: Understanding,
  content: Content,
): Promise<Handoff> {
  const request = requestText(content);
  const priority = isUrgent || acts.some(contestsMoney) ? "high" : "medium";
  const topic = acts[0] && topicOf(acts[0]);
  const filed = await tools.call<{ data?: { id: number } }>("create_ticket", {
    issue: request,
    priority,
    topic,
  });
  return {
    reason: "unanswered",
    request,
    priority,
    ticketId: (filed.success && filed.data?.id) || null,
    customerId: filedUnder(tools.caller.person),
    intents: acts.map(({ intent }) => intent),
  };
}
