import type { Passage } from "../../../src/domain/help.ts";
import { requestText } from "../../../src/domain/message.ts";
import { isStaff } from "../../../src/domain/people.ts";
import type { Ticket } from "../../../src/domain/records.ts";
import { type Reply, replyAsText } from "../../../src/domain/reply.ts";
import type { Write } from "../../../src/domain/tools.ts";
import type { TranscriptEntry } from "../../../src/domain/transcript.ts";
import type { Focus } from "../../../src/domain/turn.ts";
import { FEEDBACK, offerChoice } from "../choices.ts";
import { handoffFor } from "../escalation.ts";
import { type CheckedProse, checkProse, idsIn } from "../grounding.ts";
import { sourceLines } from "../help.ts";
import { aboutAsker, remember } from "../memory.ts";
import { askAbout } from "../questions.ts";
import { openedTickets, receiptsFor } from "../receipts.ts";
import { certain } from "../requests.ts";
import { requestFor, type State, type SupportNode, TALK_TO_A_PERSON, type TurnContext } from "../state.ts";
import { ticketFor } from "../ticketing.ts";

const REPLIES_ON_CARD = 2;

function checkedProse(
  { response: { explanation }, memory, history, route }: State,
  { input, tools, character }: TurnContext,
): CheckedProse {
  const ids = idsIn(tools.results);
  const fromOperator = `${character.company ?? ""} ${character.instructions ?? ""}`;
  return checkProse(explanation?.from === "model" ? explanation.prose : "", {
    tickets: [...ids.tickets, ...memory.shown.tickets],
    customers: [...ids.customers, ...memory.shown.customers],
    returned: `${JSON.stringify(tools.results)} ${fromOperator}`,
    written: [...history.map(({ text }) => text), input.content.text].join("\n"),
    forStaff: isStaff(input.caller.person),
    fromPages: (explanation?.sources ?? []).length > 0,
    inDispute: requestFor(route, "billing_dispute") !== undefined,
  });
}

/** A ticket that was just reported is what "it" means next. */
function focusAfter(
  { findings, response, memory }: State,
  reported: Write | undefined,
  { input }: TurnContext,
): Focus | null {
  const ticket = reported?.result.data as Ticket | undefined;
  const focus = ticket
    ? { customerId: ticket.customer_id, ticketId: ticket.id }
    : (response.focus ?? findings.focus);
  return focus ? { ...focus, setAt: new Date().toISOString() } : aboutAsker(memory, input).focus;
}

/** For the card, which all staff read: the bot's last replies here, and this one. */
function whatWasTried(
  history: TranscriptEntry[],
  answer: Reply,
  receipts: Reply,
  { input, tools }: TurnContext,
): string {
  const isColleaguesChat = isStaff(input.caller.person) && input.caller.audience.kind === "private";
  if (isColleaguesChat || tools.hasReadLeadsOnly) return replyAsText(receipts);
  const earlier = history.filter(({ kind }) => kind === "answer").slice(-REPLIES_ON_CARD);
  return [...earlier.map(({ text }) => text), replyAsText([...answer, ...receipts])]
    .filter(Boolean)
    .join("\n");
}

/** A dropped claim needs no apology when code reports that very thing itself. */
function needsApology(dropped: CheckedProse["dropped"], hasHandedOff: boolean, hasActed: boolean): boolean {
  return dropped.some((fault) => {
    if (fault === "handoff") return !hasHandedOff;
    if (fault === "action") return !hasActed;
    return true;
  });
}

/** The answer without its receipts and questions, and the pages behind it. `prose` is what the check left. */
function composeAnswer(
  { route, findings, response, report }: State,
  prose: string,
  { line }: TurnContext,
): { parts: Reply; sources: Passage[] } {
  const { explanation } = response;
  const fromModel: Reply = prose ? [{ type: "markdown", text: prose }] : [];
  const text = explanation?.from === "help page" ? explanation.quotation : fromModel;
  // An answer that was dropped whole has no source.
  const sources = explanation && text.length > 0 ? explanation.sources : [];
  const modelRecords = explanation?.from === "model" ? explanation.records : null;
  const reportSources = report?.sources ?? [];
  const lines = [...route.lines, ...findings.lines, ...response.lines];
  const distinctLines = new Map(lines.map((part) => [JSON.stringify(part), part])).values();
  return {
    parts: [
      ...text,
      ...sourceLines(sources),
      ...(modelRecords ?? findings.records),
      ...(report?.reply ?? []),
      ...sourceLines(reportSources),
      ...distinctLines,
      ...(findings.obstacle === "which_customer" && !explanation ? [line("which_customer")] : []),
    ],
    sources: [...sources, ...reportSources],
  };
}

/** Puts one reply together, decides who may read it, and leaves what the next turn needs in the memory. */
export const synthesize: SupportNode<"result" | "memory"> = async (state, turn) => {
  const { route, findings, response, report, memory } = state;
  const { input, tools, character, line } = turn;
  const { caller, content } = input;

  const writes = await tools.writes();
  const receipts = receiptsFor(writes, character.wording);
  const handoff = handoffFor(writes, state, caller.person, requestText(content));
  const reported = writes.find(({ tool }) => tool === "create_ticket");
  const focus = focusAfter(state, reported, turn);

  const { text: prose, dropped } = checkedProse(state, turn);
  const leftOut = needsApology(dropped, handoff !== null, receipts.length > 0 || tools.awaitsGoAhead);
  const wantedOffer = response.offerLabel ?? findings.offerLabel ?? (leftOut ? TALK_TO_A_PERSON : undefined);
  const offerLabel = handoff ? undefined : wantedOffer;
  const offers = offerLabel
    ? [
        await tools.confirmations.offerPerson(
          ticketFor(route.requests[0] ?? certain("question"), state, turn),
        ),
      ]
    : [];

  const options = handoff || (offers.length > 0 && response.choice === FEEDBACK) ? [] : response.choice;
  const hasUnreadFiles =
    (content.files?.length ?? 0) > (prose ? turn.images.length : 0) && content.text !== "";
  const { parts, sources } = composeAnswer(state, prose, turn);
  const answer: Reply = [
    ...parts,
    ...(leftOut ? [line("unverified")] : []),
    ...(hasUnreadFiles && !handoff ? [line("files_unread")] : []),
  ];
  const choice = options.length > 0 ? [await offerChoice(tools, { text: content.text, options })] : [];
  const questions = [
    ...choice,
    ...askAbout([...tools.confirmations.proposedChanges, ...offers], turn, offerLabel),
  ];

  const goesPrivately = tools.mustAnswerPrivately && answer.length + questions.length > 0;
  const reply = goesPrivately ? receipts : [...answer, ...receipts, ...questions];
  const notes = [
    goesPrivately ? "reply in private" : "reply in place",
    handoff && `hand off (${handoff.reason})`,
    tools.approvals.length > 0 && "ask for approval",
    offers.length > 0 && "offer a person",
    dropped.length > 0 && `dropped from the model's words: ${dropped.join(", ")}`,
  ];

  return {
    result: {
      reply,
      privateReply: goesPrivately ? [...answer, ...questions] : [],
      receipts,
      files: report?.files ?? [],
      handoff: handoff && { ...handoff, tried: whatWasTried(state.history, answer, receipts, turn) },
      approvals: tools.approvals,
      needsLink: findings.obstacle === "not_linked" && caller.person.role === "guest",
      focus,
      intents: route.requests.map(({ intent }) => intent),
      openedTickets: openedTickets(writes),
      sources: sources.map(({ url, path }) => url ?? path),
      help: response.helpOutcome ? { question: content.text, outcome: response.helpOutcome } : null,
    },
    memory: remember(
      memory,
      caller.person.id,
      {
        name: caller.person.name,
        focus,
        awaiting: findings.awaiting,
        justReported: reported !== undefined,
        lastQuestion: report?.last ?? null,
      },
      idsIn(goesPrivately ? [] : tools.results),
    ),
    decision: notes.filter(Boolean).join(", "),
  };
};
