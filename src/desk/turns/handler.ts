import type { Outcome } from "../../domain/outcome.ts";
import { type Caller, isStaff } from "../../domain/people.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import type { Voice } from "../../domain/wording.ts";
import type { TransactionStep } from "../../infra/postgres/database.ts";
import { keepFiles } from "../../messaging/files.ts";
import { recordAudience } from "../../messaging/turn-transcript.ts";
import type { TurnAttempt, TurnHandler } from "../../messaging/turns/runner.ts";
import type { Identity } from "../../people/identity.ts";
import type { Dispatcher } from "../commands/dispatcher.ts";
import { decide } from "./decision.ts";
import type { TurnEndings } from "./endings.ts";
import { followLanguage, type LanguageOptions } from "./language.ts";
import type { Assessment } from "./situation.ts";

/** After these, a platform that will not say who someone is no longer holds up the answer. */
const ATTEMPTS_TO_IDENTIFY = 4;

export interface DeskTurnsOptions extends LanguageOptions {
  identity: Identity;
  dispatcher: Dispatcher;
  /** The step of linking by a mailed code that a message is, if any. */
  verify(message: TurnMessage): Promise<TransactionStep<Outcome> | null>;
  assess(attempt: TurnAttempt, message: TurnMessage): Promise<Assessment>;
  endings: TurnEndings;
}

function messageOf({ turn }: TurnAttempt, caller: Caller, voice: Voice): TurnMessage {
  const { ref, place, content } = turn;
  return { turnId: ref.id, conversationId: ref.conversationId, caller, place, content, voice };
}

/** What is done with a message: a command is carried out, and anything else is decided on once. */
export function deskTurns(options: DeskTurnsOptions): TurnHandler {
  const { db, voices, identity, dispatcher, verify, assess, endings } = options;
  const voiceSoFar = ({ conversation }: TurnAttempt, { person }: Caller): Promise<Voice> =>
    voices.of(db, isStaff(person) ? null : conversation.language);
  return {
    async handle(attempt) {
      const { adapter, turn } = attempt;
      const caller = await (turn.attempts <= ATTEMPTS_TO_IDENTIFY
        ? identity.identify(adapter, turn.sender, turn.place)
        : identity.identifyInOutage(adapter, turn.sender, turn.place));
      const message = messageOf(attempt, caller, await voiceSoFar(attempt, caller));
      await recordAudience(db, turn.ref, caller);
      const files = await keepFiles(db, adapter, message);

      const command = await dispatcher.stepFor(message, turn.addressee === "bot");
      if (command) return endings.command(attempt, message, command);

      const assessment = await assess(attempt, message);
      const decision = decide(assessment.situation);
      message.voice = await followLanguage(
        options,
        attempt,
        message,
        assessment.understanding.request,
        decision,
      );
      if ("because" in decision) return endings.silence(attempt, message, assessment, decision);
      if (decision.does === "reopen") return endings.reopen(attempt, message, assessment, decision.ticketId);
      if (decision.does === "rate") return endings.rate(attempt, message, decision);
      const verifying = await verify(message);
      if (verifying) return endings.command(attempt, message, verifying);
      if (decision.does === "ask_owner") return endings.askOwner(attempt, message, assessment, decision);
      return endings.answer(attempt, message, assessment, { files, asDraft: decision.asDraft });
    },

    async setAside(attempt) {
      const { sender, place } = attempt.turn;
      const anonymous: Caller = {
        person: { id: sender, name: sender, role: "guest", customerId: null },
        audience: { kind: "open" },
      };
      const caller = await identity.identifyInOutage(attempt.adapter, sender, place).catch(() => anonymous);
      await endings.failure(attempt, messageOf(attempt, caller, await voiceSoFar(attempt, caller)));
    },
  };
}
