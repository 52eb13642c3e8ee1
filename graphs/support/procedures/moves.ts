import { type Act, actOf, findAct, topicOf } from "../../../src/domain/acts.ts";
import type { ConfirmationAnswer } from "../../../src/domain/confirmations.ts";
import { INTENTS } from "../../../src/domain/intent.ts";
import { isStaff } from "../../../src/domain/people.ts";
import { mayRun, type Procedure } from "../../../src/domain/procedures.ts";
import { skimmed } from "../skimmed.ts";
import type { TurnContext } from "../state.ts";
import { readConsent } from "../understand/consent.ts";
import { isUnmistakable } from "../understand/plain.ts";
import { askedBeside, type Beside } from "../understand/procedures/beside.ts";
import { candidatesIn } from "../understand/procedures/candidates.ts";
import { isFreeText } from "../understand/procedures/free-text.ts";
import { pointsBack } from "../understand/procedures/pointing.ts";
import { openingAnswer, replyTo } from "../understand/procedures/reply.ts";
import { procedureAskedFor } from "../understand/procedures/request.ts";
import type { ProcedureReply } from "../understand/procedures/types.ts";
import { readValues } from "../understand/procedures/values.ts";
import type { Reading } from "../understand/read.ts";
import { moveAfterEnd } from "./afterwards.ts";
import type { Move, Run } from "./types.ts";
import { allowedProcedures, procedureOf, wantedBy } from "./waiting.ts";

// What the local reader takes a message to do about a procedure.

const NO_TOPIC = "question.general";

/** A procedure's turns count under the intent of the message that began it, by which a hand-off is routed too. */
export function procedureAct(topic: string, words: string): Act {
  const intent = INTENTS.find((one) => topic.startsWith(`${one}.`)) ?? "question";
  return actOf({ type: "procedure", intent, topic: "procedure", words });
}

function topicOfRequest({ acts, isSure }: Reading): string {
  const act = isSure
    ? acts.find(({ type }) => ["dispute", "change", "report", "ask"].includes(type))
    : undefined;
  return act ? topicOf(act) : NO_TOPIC;
}

export function startOf(procedure: Procedure, reading: Reading): Move & { does: "start" } {
  const values = readValues(reading.request, wantedBy(procedure, null), null);
  return { does: "start", procedure, values, topic: topicOfRequest(reading) };
}

/** What a text asks for beside this procedure. */
export function beside(procedure: Procedure, text: string, turn: TurnContext): Beside {
  const others = allowedProcedures(turn).filter((one) => one !== procedure);
  return askedBeside(procedure, text, others, turn.classifier, (part) => skimmed(part, turn));
}

/** These need a person, whatever else the message asks for. */
function outranksProcedures({ acts, isSure }: Reading): boolean {
  return isSure && acts.some(({ topic }) => topic === "outage" || topic === "security");
}

function needsPerson(reading: Reading): boolean {
  return (
    outranksProcedures(reading) || (reading.isSure && findAct(reading.acts, "want_person") !== undefined)
  );
}

/** Null when it asks for none. */
export async function moveToStart(reading: Reading, turn: TurnContext): Promise<Move | null> {
  const { procedures, classifier, input, model } = turn;
  const { person } = input.caller;
  if (procedures.all.length === 0 || !reading.request || outranksProcedures(reading)) return null;
  const asked = await procedureAskedFor(reading, procedures.all, {
    classifier,
    embedder: procedures.embedder,
  });
  if (!asked) return null;
  const { procedure, isSure } = asked;
  if (!mayRun(procedure, person)) {
    // A guest's dispute reaches the leads, as it does where there is no procedure.
    const needsOnlyLink =
      !isStaff(person) && procedure.who.includes("customer") && !findAct(reading.acts, "dispute");
    return isSure && needsOnlyLink ? { does: "ask to link", procedure } : null;
  }
  if (isSure) return startOf(procedure, reading);
  const cannotWait = reading.isUrgent || reading.acts.some((act) => isUnmistakable(act, true));
  return model.isAvailable || cannotWait ? null : { does: "suggest", procedure };
}

/** For "just cancel it", where the asker's message `before` has said what "it" is. */
export function moveToStartOnIt(text: string, before: string, turn: TurnContext): Move | null {
  const procedure = allowedProcedures(turn).find((one) => pointsBack(one, text, before, turn.classifier));
  if (!procedure) return null;
  const request = `${before}\n${text}`;
  const reading = skimmed(request, turn);
  return needsPerson(reading) ? null : { ...startOf(procedure, reading), request };
}

/** A misread word must not undo what the asker has agreed to, so a stop or a correction is only put to them. */
function moveWhileWithLead(run: Run, { does }: ProcedureReply, text: string, { acts }: Reading): Move | null {
  if (does === "chase" || does === "miss") return { does: "chase", run };
  if (does !== "nothing") return { does: "ask to withdraw", run };
  if (run.isJustAsked && findAct(acts, "solved")?.ticketId === null) return { does: "ask to withdraw", run };
  // Right after "I've asked a lead", no question is left for a yes or a no to answer.
  const consent = run.isJustAsked ? readConsent(text) : null;
  if (!consent || consent.rest) return null;
  if (consent.answer === "no") return { does: "ask to withdraw", run };
  return consent.answer === "yes" ? { does: "chase", run } : null;
}

function moveIn(run: Run, text: string, reading: Reading, turn: TurnContext): Move | null {
  const { progress, isJustAsked } = run;
  const { wait } = progress;
  const procedure = procedureOf(run, turn);
  if (!procedure || progress.customerId !== turn.input.caller.person.customerId) return null;
  const wanted = wantedBy(procedure, progress);
  const asked = wanted.find(({ spec }) => wait.for === "value" && spec.name === wait.name);
  const waitsFor = wait.for === "follow-up" ? "consent" : wait.for;
  const waiting = { procedure, waitsFor, asked: asked?.spec.name ?? null, wanted, isJustAsked };
  const reply = replyTo(waiting, text, reading, turn.classifier);
  // "Now cancel the display" names an option of the refund, and is no answer to it.
  const mayAnswer = ["give", "take back", "miss"].includes(reply.does) && !(asked && isFreeText(asked));
  const [other] = mayAnswer ? beside(procedure, text, turn).procedures : [];
  // Whoever has begun with a yes must hear that it was not taken.
  if (other && wait.for === "consent" && openingAnswer(text) === "yes") return { does: "miss", run };
  if (other) return { does: "suggest", procedure: other };
  if (wait.for === "follow-up")
    return needsPerson(reading) ? null : moveAfterEnd(run, wait.ending, waiting, text, reply);
  if (wait.for === "approval") return moveWhileWithLead(run, reply, text, reading);
  const among = asked && reply.does === "miss" ? candidatesIn(text, asked, true) : [];
  const isNarrower = wait.for === "value" && among.length > 1 && among.length < wait.listed;
  if (isNarrower) return { does: "narrow", run, name: wait.name, among };
  return reply.does === "nothing" ? null : { ...reply, run };
}

/** Null when it is about none of them, or is a yes or a no, which the confirmation's own reader takes. */
export function moveOn(runs: Run[], text: string, reading: Reading, turn: TurnContext): Move | null {
  for (const run of runs.toReversed()) {
    const move = moveIn(run, text, reading, turn);
    if (move) return move;
  }
  return null;
}

/** Whoever asks for a person in the middle of a procedure takes it along to them. */
export function moveToPerson(runs: Run[], { acts, isSure }: Reading): Move | null {
  const run = runs.findLast(({ question }) => question !== null);
  const onlyWantsPerson = isSure && findAct(acts, "want_person") && !findAct(acts, "report", "sensitive");
  return run && onlyWantsPerson ? { does: "hand over", run } : null;
}

/** For a press on one of a question's options. */
export function moveToOption(run: Run | undefined, index: number): Move {
  const wait = run?.progress.wait;
  if (!run || wait?.for !== "value") return { does: "lost" };
  const option = run.progress.options[wait.name]?.[index];
  return option ? { does: "give", run, values: { [wait.name]: option.value } } : { does: "miss", run };
}

/** For a yes or a no that has been recorded. */
export function moveOfAnswer(runs: Run[], { id, agrees }: ConfirmationAnswer): Move {
  const run = runs.find((one) => one.id === id && one.question);
  return run ? { does: agrees ? "agree" : "stop", run } : { does: "lost" };
}
