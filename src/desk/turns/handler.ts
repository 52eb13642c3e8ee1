import type { Understanding } from "../../domain/acts.ts";
import { findAct, NO_CONTEXT } from "../../domain/acts.ts";
import type { Adapter } from "../../domain/adapter.ts";
import { PlatformUnavailable } from "../../domain/adapter.ts";
import type { Outcome } from "../../domain/outcome.ts";
import type { Person } from "../../domain/people.ts";
import { type Caller, isStaff } from "../../domain/people.ts";
import type { Agent, TurnMessage } from "../../domain/turn.ts";
import type { Voice } from "../../domain/wording.ts";
import type { Log } from "../../infra/log.ts";
import type { TransactionStep } from "../../infra/postgres/database.ts";
import { keepFiles } from "../../messaging/files.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import { recordAudience } from "../../messaging/turn-transcript.ts";
import type { TurnAttempt, TurnHandler } from "../../messaging/turns/runner.ts";
import type { Identity } from "../../people/identity.ts";
import { openTicketsIn } from "../../tickets/store.ts";
import { isWithStaff } from "../../tickets/ticket.ts";
import type { Dispatcher } from "../commands/dispatcher.ts";
import { readCommand } from "../commands/read.ts";
import type { CustomersWords, FindKnownProblem } from "../features.ts";
import { setMarkAside } from "../marks/set-aside.ts";
import { withNames } from "../mentions.ts";
import { decide, mayTellKnownProblem, type TurnDecision } from "./decision.ts";
import type { TurnEndings } from "./endings.ts";
import { followLanguage, type LanguageOptions } from "./language.ts";
import type { Assessment } from "./situation.ts";
import type { StreamRules } from "./stream-rules.ts";

/** After these, a platform that will not say who someone is no longer holds up the answer. */
const ATTEMPTS_TO_IDENTIFY = 4;

export interface DeskTurnsOptions extends LanguageOptions {
  identity: Identity;
  outbox: Outbox;
  log: Log;
  skim: Agent["skim"];
  dispatcher: Dispatcher;
  /** True when it has linked the sender by an address that their platform vouches for. */
  linkByAddress(adapter: Adapter, sender: Person): Promise<boolean>;
  /** The step of linking by a mailed code that a message is, if any. */
  verify(message: TurnMessage): Promise<TransactionStep<Outcome> | null>;
  assess(attempt: TurnAttempt, message: TurnMessage): Promise<Assessment>;
  findKnownProblem: FindKnownProblem;
  endings: TurnEndings;
  streams: StreamRules;
}

function messageOf({ turn }: TurnAttempt, caller: Caller, voice: Voice): TurnMessage {
  const { ref, place, content } = turn;
  return { turnId: ref.id, conversationId: ref.conversationId, caller, place, content, voice };
}

/** Its answer is a receipt, which shows no record. */
function onlyCallsLeads({ kind, acts, isUrgent }: Understanding): boolean {
  const callsLeads = kind === "person" || isUrgent || findAct(acts, "dispute", "sensitive") !== undefined;
  return callsLeads && !findAct(acts, "look_up", "change", "analyse");
}

function customersWords(
  { understanding, desk, situation }: Assessment,
  decision: TurnDecision,
): CustomersWords {
  const [only, ...others] = desk.tickets;
  const isOnlyOne = only !== undefined && others.length === 0 && decision.does !== "reopen";
  return { understanding, ticketInHand: isOnlyOne ? only.id : null, hasTicket: situation.hasTicket };
}

/** What is done with a message: a command is carried out, and anything else is decided on once. */
export function deskTurns(options: DeskTurnsOptions): TurnHandler {
  const { db, voices, identity, dispatcher, verify, assess, endings, streams } = options;
  const voiceSoFar = ({ conversation }: TurnAttempt, { person }: Caller): Promise<Voice> =>
    voices.of(db, isStaff(person) ? null : conversation.language);
  function callerOf(attempt: TurnAttempt): Promise<Caller> {
    const { adapter, turn } = attempt;
    const { sender, place, lastContent, attempts } = turn;
    if (attempts > ATTEMPTS_TO_IDENTIFY) return identity.identifyInOutage(adapter, sender, place);
    const isChat = adapter.channels !== undefined;
    return isChat && onlyCallsLeads(options.skim(lastContent, NO_CONTEXT)) && !readCommand(lastContent.text)
      ? identity.identifyQuickly(adapter, sender, place)
      : identity.identify(adapter, sender, place).catch((error) => askerOnRecordOr(error, attempt));
  }

  /** Words to a member of staff who has the ticket do not wait for the platform to say who wrote them. */
  async function askerOnRecordOr(error: unknown, { adapter, turn }: TurnAttempt): Promise<Caller> {
    if (!(error instanceof PlatformUnavailable)) throw error;
    const open = await openTicketsIn(db, turn.ref.conversationId);
    const asker = open
      .filter(isWithStaff)
      .flatMap(({ participants }) => participants)
      .find(({ person }) => person.id === turn.sender);
    if (!asker || turn.content.press || isStaff(asker.person)) throw error;
    const { person, audience } = await identity.identifyQuickly(adapter, turn.sender, turn.place);
    return { person: { ...person, name: asker.person.name }, audience };
  }

  return {
    async handle(begun) {
      const { adapter, turn } = begun;
      const known = await callerOf(begun);
      const caller = (await options.linkByAddress(adapter, known.person)) ? await callerOf(begun) : known;
      const message = messageOf(begun, caller, await voiceSoFar(begun, caller));
      const attempt = streams.closedByCommit(begun, message);
      if (turn.addressee === "colleague" || readCommand(turn.content.text)?.name === "reply")
        message.content = await withNames(adapter, message.content);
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
      const knownProblem =
        mayTellKnownProblem(assessment.situation, decision) &&
        (await options.findKnownProblem(message, customersWords(assessment, decision)));
      if (knownProblem) return endings.knownProblem(attempt, message, assessment, knownProblem);
      if ("because" in decision) return endings.silence(attempt, message, assessment, decision);
      if (decision.does === "reopen") return endings.reopen(attempt, message, assessment, decision.ticketId);
      if (decision.does === "continue")
        return endings.continueRequest(attempt, message, assessment, decision.ticketId);
      if (decision.does === "rate") return endings.rate(attempt, message, decision);
      // A guest's address or number may be what a procedure has just asked for.
      const verifying = assessment.situation.answersProcedure ? null : await verify(message);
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
      const message = messageOf(attempt, caller, await voiceSoFar(attempt, caller));
      if (message.content.mark) return setMarkAside(options, attempt, message.voice.wording);
      await endings.failure(streams.closedByCommit(attempt, message), message);
    },
  };
}
