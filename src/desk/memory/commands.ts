import { earlierFor, itemsOfAccount } from "../../customers/memory/items.ts";
import { accountsNamedIn, type NamedAccount } from "../../customers/memory/named-accounts.ts";
import { accountName, accountNamed } from "../../customers/naming.ts";
import { findCustomer, requireCustomer } from "../../customers/store.ts";
import { Refused } from "../../domain/errors.ts";
import { type ItemName, keyOf, type MemoryItem } from "../../domain/memory.ts";
import { sourceOf } from "../../domain/memory-words.ts";
import type { Press } from "../../domain/message.ts";
import { type Outcome, refuse } from "../../domain/outcome.ts";
import { isStaff, mayShowRecords } from "../../domain/people.ts";
import { type Reply, type ReplyPart, say } from "../../domain/reply.ts";
import { oneLine, plural, truncate } from "../../domain/text.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import type { Sql, Transaction, TransactionStep } from "../../infra/postgres/database.ts";
import { writtenIn } from "../../messaging/inbox/written-in.ts";
import { actorOf, ONLY_STAFF } from "../../tickets/actor.ts";
import { readTicket } from "../../tickets/store.ts";
import { ticketOfCard } from "../cards/store.ts";
import { audited } from "../commands/audited.ts";
import { forget, pinNote, requireItem } from "./changes.ts";
import { type MemoryCommand, readMemoryCommand } from "./read.ts";

// What staff type and press in a chat to pin, list and delete what is remembered.

const NOTES_LISTED = 10;
const MATTERS_LISTED = 8;
const MATTER_LENGTH = 160;
const LABEL_LENGTH = 40;
const CHOSEN_ACCOUNT = /^(\d{1,9})_([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/;

const OTHERS_CAN_READ =
  "Others can read this conversation, and memory is for staff. Tell me in a direct message.";

function titleOf(account: NamedAccount): string {
  return `${accountName(account)} (customer ${account.id})`;
}

function deleteButton(item: ItemName): ReplyPart {
  return { type: "buttons", buttons: [{ label: "Delete", press: { action: "forget", id: keyOf(item) } }] };
}

function listed(items: MemoryItem[], { voice }: TurnMessage): Reply {
  return items.flatMap((item) => {
    const words = item.kind === "note" ? item.words : oneLine(item.words, MATTER_LENGTH);
    return [say(`“${words}”\n${sourceOf(item)} · ${voice.formatTime(item.at)}`), deleteButton(item)];
  });
}

async function accountOfCard(sql: Sql, { place }: TurnMessage): Promise<NamedAccount | null> {
  const ticketId = await ticketOfCard(sql, place);
  const customerId = ticketId === null ? null : (await readTicket(sql, ticketId))?.customerId;
  return customerId ? findCustomer(sql, customerId) : null;
}

/** Each command is logged with its account, by which an erasure finds what was said of it. */
function onAccount(
  tx: Transaction,
  message: TurnMessage,
  action: string,
  customerId: number | null,
  run: () => Promise<Outcome>,
): Promise<Outcome> {
  return audited(
    tx,
    actorOf(message),
    { action, args: customerId === null ? {} : { customer_id: customerId } },
    run,
  );
}

function pin(tx: Transaction, message: TurnMessage, account: NamedAccount, text: string): Promise<Outcome> {
  const { caller, place } = message;
  return onAccount(tx, message, "remember", account.id, async () => {
    const note = await pinNote(tx, { customerId: account.id, text, author: caller.person, place });
    return {
      text: `I've pinned that to ${titleOf(account)}. Only staff see it.`,
      more: [deleteButton(note)],
    };
  });
}

/** A note on the wrong account would mislead whoever reads it, so any doubt is put to its writer. */
async function pinWhereMeant(tx: Transaction, message: TurnMessage, text: string): Promise<Outcome> {
  if (!text) return refuse("Put the note after the colon, as in “remember: Acme is self-hosted on 4.2”.");
  const ofCard = await accountOfCard(tx, message);
  const named = await accountsNamedIn(tx, text);
  const isCards = ofCard && (named.length === 0 || named.some(({ id }) => id === ofCard.id));
  const [only, ...others] = isCards ? [ofCard] : [...(ofCard ? [ofCard] : []), ...named];
  if (!only)
    return refuse(
      `Which account is that about? I've pinned nothing. Give its name or id, as in “remember for 5: ${oneLine(text, LABEL_LENGTH)}”.`,
    );
  if (others.length === 0) return pin(tx, message, only, text);
  const choices = [only, ...others].map(
    (account): ReplyPart => ({
      type: "buttons",
      buttons: [
        {
          label: `${truncate(accountName(account), LABEL_LENGTH)} (${account.id})`,
          press: { action: "remember", id: `${account.id}_${message.turnId}` },
        },
      ],
    }),
  );
  return { ...refuse("Which account is that about? I've pinned nothing yet."), more: choices };
}

async function listAccount(tx: Transaction, message: TurnMessage, account: NamedAccount): Promise<Outcome> {
  const notes = await itemsOfAccount(tx, account.id, ["note"]);
  const matters = await itemsOfAccount(tx, account.id, ["conversation", "ticket"]);
  if (notes.length + matters.length === 0) return { text: `I remember nothing about ${titleOf(account)}.` };
  const shown = [...notes.slice(0, NOTES_LISTED), ...matters.slice(0, MATTERS_LISTED)];
  const isCut = shown.length < notes.length + matters.length;
  return {
    text: `I remember ${plural(notes.length, "note")} and ${plural(matters.length, "earlier matter")} of ${titleOf(account)}.`,
    more: [
      ...listed(shown, message),
      ...(isCut ? [say("These are the latest. The rest are on the account's page in the console.")] : []),
    ],
  };
}

async function listFindings(sql: Sql, message: TurnMessage): Promise<Outcome> {
  const findings = (await earlierFor(sql, message.caller)).slice(0, NOTES_LISTED + MATTERS_LISTED);
  if (findings.length === 0) return { text: "I remember no findings of yours that I can show here." };
  return { text: "Your latest findings. Only you can recall them.", more: listed(findings, message) };
}

/** Other words may stand beside the name, as in "the note about discounts for Harbor Dental". */
async function accountTyped(sql: Sql, words: string): Promise<NamedAccount> {
  return accountNamed(sql, words).catch(async (error) => {
    const [only, ...others] = error instanceof Refused ? await accountsNamedIn(sql, words) : [];
    const isNamedInFull = only && words.toLowerCase().includes(accountName(only).toLowerCase());
    if (!isNamedInFull || others.length > 0) throw error;
    return only;
  });
}

async function runCommand(tx: Transaction, message: TurnMessage, command: MemoryCommand): Promise<Outcome> {
  if (command.name === "list_findings") return listFindings(tx, message);
  const typed = command.account === null ? null : await accountTyped(tx, command.account);
  if (command.name === "remember")
    return typed ? pin(tx, message, typed, command.text) : pinWhereMeant(tx, message, command.text);
  const account = typed ?? (await accountOfCard(tx, message));
  if (!account) return refuse("Which account? Ask “what do you remember about Acme?”, or give its id.");
  return onAccount(tx, message, "list_memory", account.id, () => listAccount(tx, message, account));
}

/** The button names the account, and the turn in which the note was written. */
async function pinChosen(tx: Transaction, message: TurnMessage, id: string): Promise<Outcome> {
  const [, customerId, turnId] = CHOSEN_ACCOUNT.exec(id) ?? [];
  const written = turnId && (await writtenIn(tx, turnId, message.caller.person.id));
  const command = written ? readMemoryCommand(written) : null;
  if (command?.name !== "remember")
    return refuse(
      "I have no such note of yours, so I've pinned nothing. Only its writer can choose the account.",
    );
  return pin(tx, message, await requireCustomer(tx, Number(customerId)), command.text);
}

async function runPress(tx: Transaction, message: TurnMessage, { action, id }: Press): Promise<Outcome> {
  if (action === "remember") return pinChosen(tx, message, id);
  const item = await requireItem(tx, message.caller.person, id);
  return onAccount(tx, message, "forget", item.customerId, async () => ({ text: await forget(tx, item) }));
}

function amongStaff(message: TurnMessage, step: TransactionStep<Outcome>): TransactionStep<Outcome> {
  return async (tx) => {
    if (!isStaff(message.caller.person)) return refuse(ONLY_STAFF);
    if (!mayShowRecords(message.caller)) return refuse(OTHERS_CAN_READ);
    return step(tx).catch((error) => {
      if (error instanceof Refused) return refuse(error.message);
      throw error;
    });
  };
}

/** Null for any other message. A customer's "remember: …" is no command. */
export function memoryStep(message: TurnMessage, isAddressed: boolean): TransactionStep<Outcome> | null {
  const { press, text } = message.content;
  if (press)
    return press.action === "remember" || press.action === "forget"
      ? amongStaff(message, (tx) => runPress(tx, message, press))
      : null;
  const command = isAddressed && isStaff(message.caller.person) ? readMemoryCommand(text) : null;
  return command && amongStaff(message, (tx) => runCommand(tx, message, command));
}
