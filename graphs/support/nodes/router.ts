import { z } from "zod";
import { type Classification, INTENTS, type Intent, type ScoredIntent } from "../../../src/domain/intent.ts";
import { MAX_MESSAGE_LENGTH, type Press } from "../../../src/domain/message.ts";
import { isStaff } from "../../../src/domain/people.ts";
import { say } from "../../../src/domain/reply.ts";
import { type Details, readDetails } from "../details.ts";
import { type AboutPerson, aboutAsker, type Memory, recall } from "../memory.ts";
import { confirmationButtons, describeChange } from "../present.ts";
import { routerPrompt } from "../prompts.ts";
import { type Draft, mergeDrafts, type Route, type SupportNode, type TurnContext } from "../state.ts";
import { yesOrNo } from "../vocabulary.ts";
import { TALK_TO_A_PERSON, WORDING } from "../wording.ts";

/** Staff often talk about problems without reporting one, so their tickets need a surer reading. */
const STAFF_TICKET_CONFIDENCE = 0.9;
const PLAIN_SMALL_TALK_WORDS = 7;

const modelRouting = z.object({
  intents: z.array(z.enum(INTENTS)),
  urgent: z.boolean(),
  customer_id: z.number().nullable(),
  ticket_id: z.number().nullable(),
});

interface Routing extends Partial<Route> {
  decision: string;
  draft?: Partial<Draft>;
}

function certain(intent: Intent, topic = "general"): ScoredIntent {
  return { intent, topic, confidence: 1 };
}

function settled(decision: string, ...lines: Draft["lines"]): Routing {
  return { decision, draft: { lines } };
}

/** "Yes" counts only when exactly one thing waits. "No" is safe for any number. */
async function answerToConfirmation(
  answer: "yes" | "no",
  about: AboutPerson,
  { tools }: TurnContext,
): Promise<Routing | null> {
  const waiting = (await tools.pending()).filter(({ kind, id }) => kind === "change" || id === about.offerId);
  if (waiting.length === 0) return null;
  if (answer === "no" || waiting.length === 1) {
    const action = answer === "yes" ? "confirm" : "cancel";
    return {
      decision: `${action} in words`,
      presses: waiting.map(({ id }): Press => ({ action, id })),
    };
  }
  tools.sawRecords = true;
  const again = waiting.flatMap((one) =>
    one.kind === "offer"
      ? [say(WORDING.offerPerson), confirmationButtons(one, TALK_TO_A_PERSON, "No thanks")]
      : [describeChange(one), confirmationButtons(one, "Confirm", "Cancel")],
  );
  return settled("yes, with several things waiting", say(WORDING.severalPending), ...again);
}

/** Whether a message that the classifier sees no request in is the value that the bot asked for. */
function givesAwaitedValue(
  { awaiting }: AboutPerson,
  details: Details,
  text: string,
  reading: Classification,
): boolean {
  if (!awaiting) return false;
  const asksSomethingElse =
    reading.sure &&
    !reading.intents.every(({ intent }) => ["update_contact", "question", "account_info"].includes(intent));
  if (awaiting.field === "name")
    return !asksSomethingElse && !text.includes("?") && text.split(/\s+/).length <= 5;
  const value = awaiting.field === "email" ? details.emails[0] : details.phone;
  return value ? details.otherWords.length <= 3 : !asksSomethingElse && /^\S+$/.test(text);
}

/** Whether code alone can give the whole answer. */
function isPlain({ intent, topic }: ScoredIntent, details: Details, text: string, memory: Memory): boolean {
  switch (intent) {
    case "human":
      return true;
    case "account_info":
    case "ticket_status":
    case "update_contact":
      return details.otherWords.length === 0;
    case "small_talk": {
      const continuesTalk = topic === "chat" || (topic === "acknowledge" && memory.history.length > 0);
      return !continuesTalk && text.split(/\s+/).length <= PLAIN_SMALL_TALK_WORDS;
    }
    default:
      return false;
  }
}

async function routeByModel(text: string, details: Details, { model }: TurnContext): Promise<Routing | null> {
  const routing = await model.use((chat, deadline) =>
    chat.extract(routerPrompt(text), modelRouting, deadline),
  );
  if (!routing || routing.intents.length === 0) return null;
  const intents = [...new Set(routing.intents)];
  // An id counts only if the message holds it.
  const written = (id: number | null, known: number[]): number[] =>
    known.length === 0 && id !== null && details.bareNumbers.includes(id) ? [id] : known;
  return {
    decision: "by the model",
    requests: intents.map((intent) => certain(intent, intent === "human" ? "request" : "general")),
    urgent: routing.urgent,
    details: {
      ...details,
      customerIds: written(routing.customer_id, details.customerIds),
      ticketIds: written(routing.ticket_id, details.ticketIds),
    },
    needsModel: intents.some((intent) => intent !== "human"),
  };
}

/** With no model and no clear request, a message that is only an id or "and their tickets" is still a look-up. */
function bestGuess(details: Details): ScoredIntent {
  if (details.otherWords.length > 0) return certain("question");
  if (details.ticketIds.length > 0 || details.mentionsTickets) return certain("ticket_status");
  return details.customerIds.length > 0 ? certain("account_info") : certain("question");
}

async function routeWords(
  text: string,
  details: Details,
  memory: Memory,
  turn: TurnContext,
): Promise<Routing> {
  const { input, model, classifier } = turn;
  const about = aboutAsker(memory, input);
  const hasHistory = memory.history.length > 0;

  const answer = yesOrNo(text);
  const confirming = answer && (await answerToConfirmation(answer, about, turn));
  if (confirming) return confirming;
  if (answer === "yes" && !/^ok/i.test(text) && !(model.isAvailable && hasHistory)) {
    return settled("yes, with nothing waiting", say(WORDING.nothingPending));
  }

  const reading = classifier.classify(text);
  if (!answer && givesAwaitedValue(about, details, text, reading)) {
    const requests = [certain("update_contact", about.awaiting?.field)];
    return {
      decision: "the value asked for",
      requests,
      details: { ...details, newValue: details.newValue ?? text },
    };
  }

  const { intents: requests, urgent } = reading;
  const risksStaffTicket = requests.some(
    ({ intent, confidence }) =>
      ["report_problem", "billing_dispute"].includes(intent) && confidence < STAFF_TICKET_CONFIDENCE,
  );
  const sure = reading.sure && !(model.isAvailable && isStaff(input.caller.person) && risksStaffTicket);
  const byClassifier: Routing = reading.sure
    ? {
        decision: "by the classifier",
        requests,
        urgent,
        needsModel: !requests.every((one) => isPlain(one, details, text, memory)),
      }
    : { decision: "the classifier is unsure", requests: [bestGuess(details)], urgent, needsModel: true };
  // A follow-up makes sense only beside the thread, which the support node sees.
  if (sure || (hasHistory && !reading.sure)) return byClassifier;
  return (await routeByModel(text, details, turn)) ?? byClassifier;
}

function routeMessage(details: Details, memory: Memory, turn: TurnContext): Routing | Promise<Routing> {
  const { text, files, press, tooLong } = turn.input.content;
  if (press) return { decision: `${press.action} by button`, presses: [press] };
  if (tooLong) return settled("too long", say(WORDING.tooLong(MAX_MESSAGE_LENGTH)));
  if (text.trim()) return routeWords(text, details, memory, turn);
  if (files?.length) return settled("only files", say(WORDING.onlyFiles));
  return { decision: "no words", requests: [certain("small_talk", "greeting")] };
}

/** Decides what the message asks for. The model is asked only when the classifier cannot tell. */
export const router: SupportNode = async (state, turn) => {
  const memory = recall(state.memory, turn.input);
  const details = readDetails(turn.input.content.text);
  const { decision, draft = {}, ...found } = await routeMessage(details, memory, turn);
  const route: Route = { requests: [], details, urgent: false, presses: [], needsModel: false, ...found };
  const labels = route.requests.map(({ intent, topic }) => `${intent}.${topic}`).join(", ");
  return {
    memory,
    route,
    draft: mergeDrafts(draft),
    decision: labels ? `${labels}${route.urgent ? ", urgent" : ""} (${decision})` : decision,
  };
};
