import type { Act } from "../../src/domain/acts.ts";
import { type AnswerTopic, topicsOfAnswer } from "../../src/domain/answer-topics.ts";
import type { State, TurnContext } from "./state.ts";

/** What a turn's answer is about. */
export function topicsOfTurn(
  { response, findings, help, procedure }: State,
  { tools }: TurnContext,
  acts: Act[],
): AnswerTopic[] {
  const { sources, explanation, isModels, helpOutcome } = response;
  const answered = [...help].flatMap(([{ words }, { answer }]) => (answer ? words : []));
  const isMetByPage = ({ type, words }: Act): boolean => {
    if (sources.length === 0) return false;
    if (isModels) return type === "ask";
    const mayHaveShownRecords = ["look_up", "change"].includes(type) && findings.records.length > 0;
    return answered.includes(words) && !mayHaveShownRecords;
  };
  return topicsOfAnswer({
    acts: acts.filter((act) => !isMetByPage(act)),
    pages: sources,
    procedure: procedure?.title ?? null,
    isByModel: explanation.some((part) => "isByModel" in part && part.isByModel),
    isIncomplete: helpOutcome !== null && helpOutcome.outcome !== "helpful",
    awaitsGoAhead: tools.awaitsGoAhead,
  });
}
