import { findAct, topicOf } from "../../../src/domain/acts.ts";
import type { Passage } from "../../../src/domain/help.ts";
import { requestText } from "../../../src/domain/message.ts";
import { isStaff } from "../../../src/domain/people.ts";
import { isQuestion } from "../../../src/domain/question-form.ts";
import type { Ticket } from "../../../src/domain/records.ts";
import { type Reply, replyAsText, say } from "../../../src/domain/reply.ts";
import type { Write } from "../../../src/domain/tools.ts";
import { topicsOfTurn } from "../answer-topics.ts";
import { NO_PROCEDURE } from "../choices.ts";
import { closingQuestions } from "../closing-questions.ts";
import { handoffFor, isTicketWrite } from "../escalation.ts";
import { type AboutPerson, aboutAsker, type Matter, remember } from "../memory.ts";
import { memoryWithProcedures } from "../procedures/waiting.ts";
import { memorableIn } from "../recall/memorable.ts";
import { openedTickets, receiptsFor } from "../receipts.ts";
import { actsOf, type State, type SupportNode, type TurnContext } from "../state.ts";

const REPLIES_ON_CARD = 2;

/** What was asked or reported last and is on no ticket. A follow-up or a courtesy keeps it, and anything else ends it. */
function matterAfter(state: State, isFiled: boolean, turn: TurnContext): Matter | undefined {
  const { response, help, memory, route } = state;
  const { matter } = aboutAsker(memory, turn.input);
  const acts = actsOf(state);
  const page = response.sources.at(-1)?.path ?? null;
  const fix = response.choice.some(({ topic }) => topic === "solved")
    ? findAct(acts, "report", "not_solved")
    : undefined;
  const act =
    fix ?? acts.findLast((one) => one.type === "ask" || help.get(one)?.answer || state.findings.offerLabel);
  if (isFiled && !page) return undefined;
  if (!act || route.isChosen) {
    const goesOn = acts.every(({ type }) => ["chatter", "answer", "ask", "solved"].includes(type));
    return goesOn ? matter : undefined;
  }
  const at = new Date().toISOString();
  const followsOn =
    ["follow_up", "unhelpful"].includes(act.topic) ||
    help.get(act)?.isFromCitedPage ||
    act.type === "not_solved";
  if (matter && followsOn) return { ...matter, page: page ?? matter.page, at };
  return {
    since: turn.transcript.turnPosition,
    topic: topicOf(act),
    isProblem: fix !== undefined || (!page && act.type === "ask" && !route.isSure && !isQuestion(act.words)),
    page,
    at,
  };
}

function aboutAskerAfter(
  state: State,
  writes: Write[],
  isHandedOff: boolean,
  turn: TurnContext,
): AboutPerson {
  const { findings, response, memory, report, route } = state;
  const { input } = turn;
  // A ticket that was just reported is what "it" means next.
  const reported = writes.findLast(({ tool }) => tool === "create_ticket")?.result.data as Ticket | undefined;
  const focus = reported
    ? { customerId: reported.customer_id, ticketId: reported.id }
    : (response.focus ?? findings.focus);
  const matter = matterAfter(state, isHandedOff || writes.some(isTicketWrite), turn);
  const before = aboutAsker(memory, input);
  const lastList = findings.lookUps.findLast(({ tool }) => tool === "list_tickets")?.args;
  // The right value often comes only after a "wait, no".
  const mayStillCorrect = before.awaiting?.isCorrection && route.acts.every(({ type }) => type === "answer");
  const path = before.matter?.page;
  const pageOfTicket = reported && path ? { ticketId: reported.id, path } : before.pageOfTicket;
  return {
    name: input.caller.person.name,
    focus: focus ? { ...focus, setAt: new Date().toISOString() } : before.focus,
    awaiting: findings.awaiting ?? (mayStillCorrect ? before.awaiting : null),
    justReported: reported !== undefined,
    justChased:
      response.steps.some(({ does }) => does === "chase") ||
      (lastList !== undefined && !isStaff(input.caller.person)) ||
      (before.justChased === true && route.acts.every(({ type }) => type === "chatter" || type === "add")),
    ...(lastList && isStaff(input.caller.person) && { lastList }),
    lastQuestion: report?.last ?? null,
    ...(matter && { matter }),
    ...(pageOfTicket && { pageOfTicket }),
  };
}

/** For the card, which all staff read: the bot's last replies here, and this one. */
function whatWasTried(
  { history, procedure, route }: State,
  answer: Reply,
  receipts: Reply,
  { input, tools }: TurnContext,
): string {
  const isColleaguesChat = isStaff(input.caller.person) && input.caller.audience.kind === "private";
  if (isColleaguesChat || tools.hasReadLeadsOnly) return replyAsText(receipts);
  if (procedure?.note) return procedure.note;
  const earlier = history.filter(({ kind }) => kind === "answer").slice(-REPLIES_ON_CARD);
  const withLeads = route.runs
    .filter(({ progress }) => progress.wait.for === "approval")
    .map(({ progress }) => `“${progress.title}” still waits for a lead's approval.`);
  return [...withLeads, ...earlier.map(({ text }) => text), replyAsText([...answer, ...receipts])]
    .filter(Boolean)
    .join("\n");
}

function distinct<Item>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

function sourceLines(passages: Passage[], { character }: TurnContext): Reply {
  const lines = passages.map(({ title, url }): Reply[number] => {
    const label = character.wording("source", { page: title });
    return url ? { type: "link", label, url, source: title } : { type: "text", text: label, source: title };
  });
  return distinct(lines);
}

/** The answer without its receipts and questions. In a turn that hands off, only code speaks. */
function composeAnswer(
  { route, findings, response, report }: State,
  isHandedOff: boolean,
  turn: TurnContext,
): Reply {
  const { line, input, attached } = turn;
  const { text, files = [] } = input.content;
  const explanation =
    isHandedOff && response.isModels
      ? []
      : [...distinct(response.explanation), ...sourceLines(response.sources, turn)];
  const filesRead = response.isModels ? attached.images.length + attached.texts.length : 0;
  const hasUnreadFiles = files.length > filesRead && !isHandedOff && response.receipts.length === 0;
  return [
    ...explanation,
    ...findings.records,
    ...(report?.reply ?? []),
    ...sourceLines(report?.sources ?? [], turn),
    ...turn.tools.lines.map(say),
    ...distinct([...route.lines, ...findings.lines, ...response.lines]),
    ...(findings.obstacle === "which_customer" && explanation.length === 0 ? [line("which_customer")] : []),
    ...(hasUnreadFiles ? [line(text ? "files_unread" : "only_files")] : []),
  ];
}

function isUnanswered(state: State, { input }: TurnContext): boolean {
  const { response, findings } = state;
  const onlyOffers =
    (response.offerLabel ?? findings.offerLabel) !== null &&
    response.sources.length === 0 &&
    findings.obstacle !== "not_linked";
  const asksWhatIsMeant = response.choice.some(
    ({ intent, topic }) => intent === "human" || topic === NO_PROCEDURE,
  );
  const hasOnlyFiles = input.content.files !== undefined && actsOf(state).length === 0;
  return onlyOffers || asksWhatIsMeant || hasOnlyFiles;
}

function showsNothing(state: State): boolean {
  const { findings, response } = state;
  const onlyRaises =
    !state.procedure &&
    actsOf(state).every(({ type }) => ["report", "dispute", "sensitive", "want_person"].includes(type));
  return onlyRaises && findings.records.length + findings.lines.length + response.explanation.length === 0;
}

/** Puts one reply together, decides who may read it, and leaves what the next turn needs in the memory. */
export const synthesize: SupportNode<"result" | "memory"> = async (state, turn) => {
  const { findings, response, report, procedure } = state;
  const memory = memoryWithProcedures(state, turn);
  const { input, tools, character } = turn;
  const { caller, content } = input;

  const writes = await tools.writes();
  const receipts = receiptsFor(writes, character.wording, response.receipts);
  const untold = writes.filter(({ key = "" }) => !tools.toldWrites.has(key));
  const shownReceipts = receiptsFor(untold, character.wording, response.receipts);
  const handoff = handoffFor(writes, state, caller.person, requestText(content));
  const isHandedOff = handoff !== null;
  const answer = composeAnswer(state, isHandedOff, turn);
  const questions = await closingQuestions(state, isHandedOff, turn);
  const about = aboutAskerAfter(state, writes, isHandedOff, turn);
  const goesPrivately = tools.mustAnswerPrivately && answer.length + questions.length > 0;
  const notes = [
    goesPrivately ? "reply in private" : "reply in place",
    handoff && `hand off (${handoff.reason})`,
    tools.approvals.length > 0 && "ask for approval",
    !handoff && (response.offerLabel ?? findings.offerLabel) && "offer a person",
  ];

  return {
    result: {
      reply: goesPrivately ? receipts : [...answer, ...shownReceipts, ...questions],
      privateReply: goesPrivately ? [...answer, ...questions] : [],
      receipts,
      files: report?.files ?? [],
      handoff: handoff && { ...handoff, tried: whatWasTried(state, answer, receipts, turn) },
      steps: response.steps,
      approvals: tools.approvals,
      procedure: procedure?.title ?? null,
      approvalEnding: procedure?.approvalEnding ?? null,
      needsLink: findings.obstacle === "not_linked" && caller.person.role === "guest",
      isUnanswered: isUnanswered(state, turn),
      onlyHandsOff: isHandedOff && questions.length === 0 && showsNothing(state),
      focus: about.focus,
      acts: actsOf(state),
      openedTickets: openedTickets(writes),
      sources: distinct(
        [...response.sources, ...(report?.sources ?? [])].map(({ url, path }) => url ?? path),
      ),
      help: response.helpOutcome,
      topics: topicsOfTurn(state, turn, actsOf(state)),
      memorable: memorableIn(state, isHandedOff || writes.some(isTicketWrite), turn),
    },
    memory: remember(memory, caller.person.id, about, goesPrivately ? [] : tools.results, response.isModels),
    decision: notes.filter(Boolean).join(", "),
  };
};
