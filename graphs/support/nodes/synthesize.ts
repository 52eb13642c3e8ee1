import { isStaff, mayShowRecords } from "../../../src/domain/people.ts";
import { type Reply, replyAsText, say } from "../../../src/domain/reply.ts";
import type { Confirmation } from "../../../src/domain/tools.ts";
import type { Focus } from "../../../src/domain/turn.ts";
import { handoffFor } from "../escalation.ts";
import { type CheckedProse, checkProse, idsIn } from "../grounding.ts";
import { aboutAsker, type Memory, remember } from "../memory.ts";
import { confirmationButtons, describeChange } from "../present.ts";
import { openedTickets, receiptsFor } from "../receipts.ts";
import type { State, SupportNode, TurnContext } from "../state.ts";
import { requestText, ticketFor } from "../ticketing.ts";
import { TALK_TO_A_PERSON, WORDING } from "../wording.ts";

const ANSWERED_ELSEWHERE = "(Answered in a direct message.)";

function checkedProse(prose: string, memory: Memory, { input, tools }: TurnContext): CheckedProse {
  const ids = idsIn(tools.results);
  const fromPeople = memory.history.filter(({ by }) => by !== null).map(({ text }) => text);
  return checkProse(prose, {
    tickets: [...ids.tickets, ...memory.shown.tickets],
    customers: [...ids.customers, ...memory.shown.customers],
    returned: JSON.stringify(tools.results),
    written: [...fromPeople, input.content.text].join("\n"),
    forStaff: isStaff(input.caller.person),
  });
}

function askToConfirm(proposals: Confirmation[]): Reply {
  const hint = proposals.length === 1 ? [say(WORDING.howToConfirm)] : [];
  return proposals.flatMap((change) => [
    describeChange(change),
    ...hint,
    confirmationButtons(change, "Confirm", "Cancel"),
  ]);
}

function storeOffer(
  { route }: State,
  focus: Focus | null,
  { input, tools }: TurnContext,
): Promise<Confirmation> {
  const [request = { intent: "question" as const, topic: "general" }] = route.requests;
  return tools.offer(
    ticketFor(request, route, { person: input.caller.person, content: input.content, focus }),
  );
}

/** Puts one reply together, decides who may read it, and writes the conversation's memory. */
export const synthesize: SupportNode = async (state, turn) => {
  const { route, draft, memory } = state;
  const { input, tools } = turn;
  const { caller, content } = input;

  const writes = await tools.writes();
  const receipts = receiptsFor(writes);
  const handoff = handoffFor(writes, route, draft, caller.person, requestText(content));
  const focus = draft.focus
    ? { ...draft.focus, setAt: new Date().toISOString() }
    : aboutAsker(memory, input).focus;

  const { text: prose, dropped } = checkedProse(draft.prose ?? "", memory, turn);
  // A dropped claim needs no apology when code reports that very thing itself.
  const reported = {
    id: false,
    link: false,
    handoff: handoff !== null,
    action: receipts.length + tools.proposals.length > 0,
  };
  const leftOut = dropped.some((fault) => !reported[fault]);
  const offerLabel = handoff ? undefined : (draft.offer ?? (leftOut ? TALK_TO_A_PERSON : undefined));
  const offer = offerLabel ? await storeOffer(state, focus, turn) : null;

  const answer: Reply = [
    ...(prose ? [{ type: "markdown" as const, text: prose }] : []),
    ...draft.records,
    ...new Map(draft.lines.map((line) => [JSON.stringify(line), line])).values(),
    ...(leftOut ? [say(WORDING.unverified)] : []),
    ...(content.files?.length && content.text.trim() ? [say(WORDING.filesIgnored)] : []),
  ];
  const questions: Reply = [
    ...askToConfirm(tools.proposals),
    ...(offer && offerLabel
      ? [say(WORDING.offerPerson), confirmationButtons(offer, offerLabel, "No thanks")]
      : []),
  ];

  const goesPrivately = tools.sawRecords && !mayShowRecords(caller) && answer.length + questions.length > 0;
  const reply = goesPrivately ? receipts : [...answer, ...receipts, ...questions];
  const saidHere = [
    replyAsText(reply),
    goesPrivately && ANSWERED_ELSEWHERE,
    handoff && "(Passed to the support team.)",
  ];

  return {
    answer: {
      reply,
      privateReply: goesPrivately ? [...answer, ...questions] : [],
      receipts,
      handoff,
      focus,
      intents: route.requests.map(({ intent }) => intent),
      openedTickets: openedTickets(writes),
      sources: [],
    },
    memory: remember(
      memory,
      caller.person.id,
      { focus, awaiting: draft.awaiting ?? null, offerId: offer?.id ?? null },
      [
        {
          by: caller.person.name,
          text: content.press ? `(Pressed ${content.press.action}.)` : requestText(content),
        },
        { by: null, text: saidHere.filter(Boolean).join("\n") },
      ],
      idsIn(goesPrivately ? [] : tools.results),
    ),
    decision: [
      goesPrivately ? "reply in private" : "reply in place",
      handoff && `hand off (${handoff.reason})`,
      offer && "offer a person",
      dropped.length > 0 && `dropped from the model's words: ${dropped.join(", ")}`,
    ]
      .filter(Boolean)
      .join(", "),
  };
};
