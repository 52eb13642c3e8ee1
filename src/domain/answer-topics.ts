import { type Act, topicOf } from "./acts.ts";
import type { Passage } from "./help.ts";
import { isSavedAnswer } from "./saved-answers.ts";

/** What an answer is about, narrowly enough that a lead can trust all its answers alike. */
export interface AnswerTopic {
  key: string;
  name: string;
}

/** What is known of an answer when the graph has run. */
export interface AnswerFacts {
  /** Those that no help page has answered. */
  acts: Act[];
  pages: Pick<Passage, "path" | "title" | "url">[];
  /** The title of the procedure that the turn ran. */
  procedure: string | null;
  /** Some of it is in a model's own words. */
  isByModel: boolean;
  /** It says that the bot has no answer to some of the message. */
  isIncomplete: boolean;
  /** It asks for a confirmation or an approval. */
  awaitsGoAhead: boolean;
}

const COURTESY: AnswerTopic = { key: "request:courtesy", name: "Greetings and thanks" };
const COURTESIES = ["greeting", "lead_in", "thanks", "goodbye", "acknowledge", "wishes", "helpful", "wait"];

/** By act and intent. Security, privacy and threats to leave are not here, so a person reads each such answer. */
const REQUESTS: Record<string, string> = {
  "look_up.account_info": "Account details",
  "look_up.ticket_status": "Ticket look-ups",
  "chase.ticket_status": "Requests for news of a ticket",
  "ask_ticket.ticket_status": "Questions about a ticket",
  "solved.ticket_status": "Requests to close a ticket",
  "change.update_contact": "Changes to contact details",
  "change.change_plan": "Changes of plan",
  "report.report_problem": "Reports of a problem",
  "add.report_problem": "Details added to a ticket",
  "not_solved.report_problem": "Problems that are not solved",
  "dispute.billing_dispute": "Disputed charges",
  "suggest.question": "Suggestions",
  "want_person.human": "Requests for a person",
};

export const PAGE_KEY = "page:";

function isCourtesy(act: Act): boolean {
  return COURTESIES.some((topic) => topicOf(act) === `small_talk.${topic}`);
}

function requestTopic({ type, intent }: Act): AnswerTopic | null {
  const kind = `${type}.${intent}`;
  const name = REQUESTS[kind];
  return name ? { key: `request:${kind}`, name } : null;
}

/** None if any part of the answer has none, since that part would go out on the others' record. */
export function topicsOfAnswer(facts: AnswerFacts): AnswerTopic[] {
  const { acts, pages, procedure, isByModel, isIncomplete, awaitsGoAhead } = facts;
  const isForProcedure = ({ type, topic }: Act): boolean =>
    procedure !== null && (type === "procedure" || type === "answer" || topic === "settled");
  const requests = acts.filter((act) => !isCourtesy(act) && !isForProcedure(act));
  const onlyLooksUp =
    requests.length > 0 && requests.every(({ type, confidence }) => type === "look_up" && confidence > 0);
  const isFreeText = isByModel && pages.length === 0 && !onlyLooksUp;
  const hasOtherChange =
    awaitsGoAhead && procedure === null && !requests.some(({ type }) => type === "change");
  if (isIncomplete || isFreeText || hasOtherChange) return [];

  const topics = [
    ...pages.map(({ path, title, url }) => ({
      key: PAGE_KEY + (url ?? path),
      name: `${isSavedAnswer(path) ? "Saved answer" : "Help page"} “${title}”`,
    })),
    ...(procedure === null ? [] : [{ key: `procedure:${procedure}`, name: `Procedure “${procedure}”` }]),
    ...requests.map(requestTopic),
  ];
  if (!topics.every((topic) => topic !== null)) return [];
  if (topics.length === 0) return acts.length > 0 ? [COURTESY] : [];
  return [...new Map(topics.map((topic) => [topic.key, topic])).values()];
}
