import type { ActType, DeskContext, Understanding } from "../../domain/acts.ts";
import { NO_CONTEXT } from "../../domain/acts.ts";
import type { Action, Content, Press } from "../../domain/message.ts";
import type { Outcome } from "../../domain/outcome.ts";
import { refuse } from "../../domain/outcome.ts";
import { isStaff, mayShowRecords } from "../../domain/people.ts";
import { truncate } from "../../domain/text.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import type { Database, Sql, Transaction, TransactionStep } from "../../infra/postgres/database.ts";
import { endTakeover } from "../../messaging/conversations.ts";
import { awayAmong } from "../../people/colleagues.ts";
import { actorOf, ONLY_STAFF } from "../../tickets/actor.ts";
import { lastResolvedFor, openTicketsIn, readTicket } from "../../tickets/store.ts";
import { conversationsOf, isResolved, mayHandBack, takesPart } from "../../tickets/ticket.ts";
import type { AnswerCommands } from "../answers/commands.ts";
import { ticketOfCard } from "../cards/store.ts";
import type { StaffCommands } from "../features.ts";
import type { Homes } from "../home/homes.ts";
import type { Marks } from "../marks/marks.ts";
import type { Raising } from "../marks/raising.ts";
import { memoryStep } from "../memory/commands.ts";
import { ticketInHand } from "../takeovers.ts";
import { audited, ticketIds } from "./audited.ts";
import type { Command, TypedTicketAction } from "./command.ts";
import type { DeskCommands } from "./desk-commands.ts";
import { guessCommand } from "./loose.ts";
import type { Presses } from "./presses.ts";
import { refuseIfTooLong } from "./presses.ts";
import { completed, isExactCommand, readCommand } from "./read.ts";
import type { TicketActions } from "./ticket-actions.ts";
import { attemptedCommand, usageOf, usageOfDecision } from "./usage.ts";

const WHICH_TICKET = "Which ticket? Put its number after the first word, as in “resolve 41”.";
/** The thread may still begin with a card: one that was posted after the backup that this database came from. */
const NO_CARD_HERE = "I have no ticket on record for this thread, so I've sent and changed nothing.";
/** These answer the bot's own questions, and so are for the graph. */
const GRAPH_BUTTONS: Action[] = ["confirm", "cancel", "choose_1", "choose_2", "choose_3", "resume"];
/** Any other command could be a customer's request, as "close ticket 41" is, and from them is for the graph. */
const STAFFS_WORDS: Command["name"][] = ["claim", "assign", "hand_back", "snooze", "merge"];
const GRAPH_ACTS: ActType[] = [
  "ask",
  "report",
  "not_solved",
  "sensitive",
  "want_person",
  "change",
  "analyse",
];
const CERTAIN = 0.9;

export interface DispatcherOptions {
  db: Database;
  presses: Presses;
  actions: TicketActions;
  deskCommands: DeskCommands;
  answers: AnswerCommands;
  features: StaffCommands[];
  homes: Homes;
  marks: Marks;
  raising: Raising;
  skim: (content: Content, context: DeskContext) => Understanding;
  /** A model can carry out a command that is put in other words. */
  hasModel: boolean;
}

/** One wrong digit would message another customer. */
export function refuseIfOtherCard(cardsTicket: number | null, typed: number | null): Outcome | null {
  if (cardsTicket === null || typed === null || cardsTicket === typed) return null;
  return refuse(
    `This is the card of ticket #${cardsTicket}, so I've sent and changed nothing. For #${typed}, use its own card or a direct message to me.`,
  );
}

/** The ticket that a command with no number means, outside a card's thread. */
async function ticketHere(
  sql: Sql,
  { conversationId, caller }: TurnMessage,
  name: string,
): Promise<number | null> {
  if (name !== "reopen") return ticketInHand(await openTicketsIn(sql, conversationId))?.id ?? null;
  const resolved = await lastResolvedFor(sql, conversationId, caller.person.id);
  return resolved && conversationsOf(resolved).includes(conversationId) ? resolved.id : null;
}

/** Finds the desk's own part in a message: a press, a mark, or a command in words. */
export class Dispatcher {
  private readonly options: DispatcherOptions;

  constructor(options: DispatcherOptions) {
    this.options = options;
  }

  /** Null when the message is for the graph. */
  async stepFor(message: TurnMessage, isAddressed: boolean): Promise<TransactionStep<Outcome> | null> {
    const { marks, raising, answers } = this.options;
    const { caller, content } = message;
    const { press, mark, raised } = content;
    if (mark) return marks.prepare(message, mark);
    if (raised) return (tx) => raising.open(tx, message, raised);
    for (const feature of this.options.features) {
      const step = await feature.stepFor(message, isAddressed);
      if (step) return step;
    }
    const onMemory = press || !readCommand(content.text) ? memoryStep(message, isAddressed) : null;
    if (onMemory) return onMemory;
    if (press) return GRAPH_BUTTONS.includes(press.action) ? null : this.stepForPress(message, press);
    const aboutAnswers = isAddressed ? await answers.forCommand(message) : null;
    if (aboutAnswers) return aboutAnswers;
    const command = readCommand(content.text);
    if (!command) return isAddressed ? this.stepForOwnWords(message) : null;
    if (!isStaff(caller.person)) return this.stepForOthers(message, command, isAddressed);
    return isAddressed ? this.stepForStaff(message, command) : null;
  }

  private async stepForOwnWords(message: TurnMessage): Promise<TransactionStep<Outcome> | null> {
    const aboutAnswers = await this.options.answers.forOwnWords(message);
    return aboutAnswers ?? (await this.stepForGuess(message)) ?? this.adviceOn(message);
  }

  private async stepForPress(message: TurnMessage, press: Press): Promise<TransactionStep<Outcome>> {
    const { presses, homes, answers } = this.options;
    const { caller, place, content } = message;
    const step =
      (await answers.forPress(message, press)) ?? (await presses.prepare(actorOf(message), press, content));
    if (!content.isFromHome) return step;
    return async (tx) => {
      const outcome = await step(tx);
      tx.afterCommit(() => homes.show(caller.person.id, place, outcome.text));
      return outcome;
    };
  }

  private async stepForStaff(
    message: TurnMessage,
    command: Command,
  ): Promise<TransactionStep<Outcome> | null> {
    const { presses, deskCommands } = this.options;
    if ("ticketId" in command) return this.stepOnTicket(message, command);
    if (command.name !== "approval") return deskCommands.prepare(message, command);
    // The other words may be a condition, or not meant for the asker.
    if (command.saysMore) return async () => refuse(usageOfDecision(command));
    const step = await presses.decideApproval(actorOf(message), command);
    // Whoever types it may not have the card in view.
    return async (tx) => ({ ...(await step(tx)), quiet: false });
  }

  /** For staff's own words. They are told what was made of them, or asked when it is in doubt. */
  private async stepForGuess(message: TurnMessage): Promise<TransactionStep<Outcome> | null> {
    const { caller, content } = message;
    const isAmongStaff = isStaff(caller.person) && mayShowRecords(caller);
    const guess = isAmongStaff ? guessCommand(content.text) : null;
    const command = guess && readCommand(guess.words);
    if (!command) return null;
    // "Resolve 41 and 42" is no merge.
    const verb = attemptedCommand(content.text)?.verb;
    if (verb && verb !== attemptedCommand(guess.words)?.verb) return null;
    if (guess.changesAnything && !(await this.fits(message, command))) return null;
    const effect = command.name === "merge" ? ` Only #${command.intoId} would stay open.` : "";
    if (!guess.isSure)
      return this.options.hasModel
        ? null
        : async () =>
            refuse(`Did you mean “${guess.words}”?${effect} I've changed nothing. Say that, and I'll do it.`);
    const step = await this.stepForStaff(message, command);
    if (!step || !guess.changesAnything) return step;
    return async (tx) => {
      const outcome = await step(tx);
      return {
        ...outcome,
        text: `I took that as “${truncate(guess.words, 60)}”. ${outcome.text}`,
        quiet: false,
      };
    };
  }

  /** Staff also ask for help themselves, and "we're back in" is then no command. */
  private async fits(message: TurnMessage, command: Command): Promise<boolean> {
    const { db, skim } = this.options;
    const { acts, isSure } = skim(message.content, { ...NO_CONTEXT, fromStaff: true });
    if (isSure && acts.some(({ type, confidence }) => GRAPH_ACTS.includes(type) && confidence >= CERTAIN))
      return false;
    if (command.name === "back") return (await awayAmong(db, [message.caller.person.id])).length > 0;
    return !("ticketId" in command) || command.ticketId !== null || this.hasTicketAtHand(message);
  }

  private async stepOnTicket(
    message: TurnMessage,
    typed: TypedTicketAction,
  ): Promise<TransactionStep<Outcome> | null> {
    const { actions } = this.options;
    const { content } = message;
    // With no ticket at hand, "urgent" or "waiting on Eli" is for the graph.
    const isLoose =
      typed.ticketId === null &&
      !isExactCommand(content.text) &&
      !attemptedCommand(content.text)?.isUnmistakable;
    if (isLoose && !(await this.hasTicketAtHand(message))) return null;
    const command = completed(typed, content);
    await actions.prepare(actorOf(message), command);
    return (tx) => this.onTicket(tx, message, command);
  }

  /** In their own chat with the bot, staff's words are about a ticket only if they give its number. */
  private async hasTicketAtHand({ place, conversationId, caller }: TurnMessage): Promise<boolean> {
    const { db } = this.options;
    if ((await ticketOfCard(db, place)) !== null) return true;
    return (await openTicketsIn(db, conversationId)).some((ticket) => !takesPart(ticket, caller.person));
  }

  /** For words that are nearly a command. */
  private async adviceOn({ caller, content, place }: TurnMessage): Promise<TransactionStep<Outcome> | null> {
    const { db, hasModel } = this.options;
    const attempt = attemptedCommand(content.text);
    if (!attempt) return null;
    const cardsTicket = await ticketOfCard(db, place);
    if (!isStaff(caller.person)) return cardsTicket === null ? null : async () => refuse(ONLY_STAFF);
    const wrongCard = refuseIfOtherCard(cardsTicket, attempt.ticketId);
    if (wrongCard) return async () => wrongCard;
    if (hasModel && attempt.ticketId !== null) return null;
    const ticketId = cardsTicket ?? attempt.ticketId;
    return ticketId === null && !attempt.isUnmistakable
      ? null
      : async () => refuse(usageOf(attempt.verb, ticketId));
  }

  /** For someone who is not staff. */
  private async stepForOthers(
    message: TurnMessage,
    command: Command,
    isAddressed: boolean,
  ): Promise<TransactionStep<Outcome> | null> {
    if (!("ticketId" in command)) return null;
    if (await this.isOwnReopening(message, command)) return (tx) => this.onTicket(tx, message, command);
    const { name, ticketId } = command;
    const isOnlyForStaff =
      ticketId !== null && STAFFS_WORDS.includes(name) && isExactCommand(message.content.text);
    const isMeantAsCommand = isOnlyForStaff || (await ticketOfCard(this.options.db, message.place)) !== null;
    if (!isAddressed || !isMeantAsCommand) return null;
    const attempt = { action: name, args: ticketIds(null, ticketId) };
    return (tx) => audited(tx, actorOf(message), attempt, async () => refuse(ONLY_STAFF));
  }

  /** The one command that is for askers too. */
  private async isOwnReopening(message: TurnMessage, command: TypedTicketAction): Promise<boolean> {
    const { db } = this.options;
    if (command.name !== "reopen") return false;
    const ticketId = command.ticketId ?? (await ticketHere(db, message, command.name));
    const ticket = ticketId === null ? null : await readTicket(db, ticketId);
    if (!ticket || !isResolved(ticket)) return false;
    return takesPart(ticket, message.caller.person);
  }

  private async onTicket(
    tx: Transaction,
    message: TurnMessage,
    command: TypedTicketAction,
  ): Promise<Outcome> {
    const { place, conversationId, content } = message;
    const actor = actorOf(message);
    const cardsTicket = await ticketOfCard(tx, place);
    const ticketId = command.ticketId ?? cardsTicket ?? (await ticketHere(tx, message, command.name));
    const ticket = ticketId === null ? null : await readTicket(tx, ticketId);
    return audited(tx, actor, { action: command.name, args: ticketIds(ticket, ticketId) }, async () => {
      const endsTakeover =
        command.name === "hand_back" && command.ticketId === null && !(ticket && mayHandBack(ticket));
      if (endsTakeover && (await endTakeover(tx, conversationId))) return { text: "I'll answer here again." };
      if (ticketId === null)
        return refuse(place.thread === null ? WHICH_TICKET : `${NO_CARD_HERE} ${WHICH_TICKET}`);
      const mergesIntoCard = command.name === "merge" && command.intoId === cardsTicket;
      const wrongCard = !mergesIntoCard && refuseIfOtherCard(cardsTicket, ticketId);
      if (wrongCard) return wrongCard;
      refuseIfTooLong(content);
      const outcome = await this.options.actions.run(tx, actor, ticketId, command);
      // Under the card, its update is answer enough.
      return { ...outcome, quiet: outcome.quiet === true && ticketId === cardsTicket };
    });
  }
}
