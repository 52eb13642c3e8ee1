import { accountNames } from "../../customers/naming.ts";
import { placeInWords } from "../../desk/cards/render.ts";
import { nameOfChannel } from "../../desk/channel-life/store.ts";
import { Refused } from "../../domain/errors.ts";
import { plural } from "../../domain/text.ts";
import { allWordsOf, isStopWord } from "../../domain/words.ts";
import type { Sql, Transaction } from "../../infra/postgres/database.ts";
import type { Voices } from "../../languages/voices.ts";
import { type Actor, requireLead } from "../../tickets/actor.ts";
import { recipientsOf } from "../../tickets/recipients.ts";
import { numbersOf } from "../proposals/card.ts";
import type { ReportReader } from "../reports.ts";
import { lockOpenIncident } from "../store.ts";
import { addressesFor, chooseAccounts, namesOf, type Reach } from "./audience.ts";
import { type Broadcast, insertBroadcast, type Words } from "./store.ts";
import { type Affected, affectedBy } from "./threads.ts";

/** One post on every platform. */
const LONGEST_BROADCAST = 1800;
const MOST_NAMED = 20;
const SHORTEST_NAME = 3;

/** What a lead sees before anything is sent. */
export interface Preview {
  broadcast: Broadcast;
  /** What its button will do. */
  summary: string;
  /** A line for each thread, channel or person. */
  recipients: string[];
  warnings: string[];
  label: string;
}

export interface PreviewOptions {
  voices: Voices;
  reach: Reach;
  reader: ReportReader;
}

function requireWords({ words }: Words): void {
  if (!words) throw new Refused("There are no words to send, so I've prepared nothing.");
  if (words.length > LONGEST_BROADCAST)
    throw new Refused(
      `That has ${words.length} characters, and the limit is ${LONGEST_BROADCAST}. I've prepared nothing.`,
    );
}

/** A customer may also be the supplier that is down, so this is the lead's to judge. */
function namesInWords(words: string, names: string[]): string[] {
  const spaced = (text: string): string => ` ${allWordsOf(text).join(" ")} `;
  const [text, asWritten] = [spaced(words), words.split(/[^\p{L}\p{N}]+/u)];
  // "Acme Holdings Ltd" is called Acme.
  const isNamed = (name: string): boolean => {
    const [first = ""] = name.split(" ");
    const isTelling = first.length >= SHORTEST_NAME && !isStopWord(first.toLowerCase());
    return (
      (allWordsOf(name).length > 0 && text.includes(spaced(name))) || (isTelling && asWritten.includes(first))
    );
  };
  const found = [...new Set(names)].filter(isNamed);
  return found.length > 0 ? [`These words name ${found.join(", ")}, which other customers will read.`] : [];
}

function warningsAbout(affected: Affected[], resolves: boolean): string[] {
  const unreachable = affected.flatMap(({ ticket }) => (recipientsOf(ticket).length === 0 ? ticket : []));
  const ours = affected.flatMap(({ ticket, needsOwnReply }) => (needsOwnReply ? ticket : []));
  const effect = resolves ? "They get these words, and stay open." : "This will not count as that reply.";
  return [
    ...(unreachable.length > 0
      ? [`Not raised in a chat, so nobody is told: ${numbersOf(unreachable)}.`]
      : []),
    ...(ours.length > 0 ? [`Waiting for a reply of their own: ${numbersOf(ours)}. ${effect}`] : []),
  ];
}

async function unreachableAccounts(sql: Sql, accountIds: number[]): Promise<string[]> {
  if (accountIds.length === 0) return [];
  const names = await namesOf(sql, accountIds.slice(0, MOST_NAMED));
  const more = accountIds.length > MOST_NAMED ? ` and ${accountIds.length - MOST_NAMED} more` : "";
  return [`With no channel or person that I can write to, and so left out: ${names.join(", ")}${more}.`];
}

/** Stores a lead's words, and works out who would get them. It sends nothing. */
export class Previews {
  private readonly options: PreviewOptions;

  constructor(options: PreviewOptions) {
    this.options = options;
  }

  async ofUpdate(
    tx: Transaction,
    actor: Actor,
    input: Words & { incidentId: number; resolves: boolean },
  ): Promise<Preview> {
    const { incidentId, resolves, markdown } = input;
    requireLead(actor);
    await lockOpenIncident(tx, incidentId);
    const words = input.words || (resolves ? this.options.voices.standard.wording("incident_resolved") : "");
    requireWords({ words, markdown });
    const affected = await affectedBy(tx, this.options.reader, incidentId);
    const tickets = affected.map(({ ticket }) => ticket);
    const accounts = await accountNames(
      tx,
      tickets.flatMap(({ customerId }) => customerId ?? []),
    );
    const recipients = affected.flatMap(({ ticket, recipients: threads }) => {
      const account = accounts.get(ticket.customerId ?? 0) ?? "no account";
      return threads.map((one) => `#${ticket.id} ${one.name} (${account}), ${placeInWords(one)}`);
    });
    const askers = tickets.flatMap(({ participants }) => participants.map(({ person }) => person.name));
    const warnings = [
      ...namesInWords(words, [...accounts.values(), ...askers]),
      ...warningsAbout(affected, resolves),
    ];

    const kind = resolves ? "resolution" : "update";
    const broadcast = await insertBroadcast(tx, {
      kind,
      incidentId,
      audience: null,
      accountIds: [],
      words,
      markdown,
    });
    const shown = { broadcast, recipients, warnings };
    const sends = `Send gives these words to ${plural(recipients.length, "thread")}`;
    const resolved = affected.filter(({ needsOwnReply }) => !needsOwnReply);
    const ends = `resolves incident ${incidentId} and ${plural(resolved.length, "ticket")}`;
    const nobody = `Incident ${incidentId} has no thread to write to, so nothing will be sent.`;
    if (recipients.length > 0) {
      const also = resolves ? `, and ${ends}` : ", and to whoever reports it later";
      return { ...shown, summary: `Nothing is sent yet. ${sends}${also}.`, label: "Send" };
    }
    return resolves
      ? { ...shown, summary: `${nobody} The button ${ends}.`, label: "Resolve" }
      : {
          ...shown,
          summary: `${nobody} I can keep these words for whoever reports it later.`,
          label: "Keep",
        };
  }

  async ofAnnouncement(tx: Transaction, actor: Actor, input: Words & { audience: string }): Promise<Preview> {
    const { audience, words, markdown } = input;
    requireLead(actor);
    requireWords(input);
    const chosen = await chooseAccounts(tx, audience);
    const addresses = await addressesFor(tx, this.options.reach, chosen);
    if (addresses.length === 0)
      throw new Refused(
        `That fits ${plural(chosen.length, "account")}, with no linked channel or person that I can write to. I've prepared nothing.`,
      );
    const reached = new Set(addresses.map(({ customerId }) => customerId));
    const accountIds = [...reached];
    const accounts = await accountNames(tx, accountIds);
    const recipients: string[] = [];
    for (const { customerId, address, isChannel } of addresses) {
      const where = isChannel
        ? `in ${await nameOfChannel(tx, address)}`
        : `in a direct message to ${address}`;
      recipients.push(`${accounts.get(customerId)}, ${where}`);
    }
    const leftOut = chosen.filter((id) => !reached.has(id));
    const broadcast = {
      kind: "announcement",
      incidentId: null,
      audience,
      accountIds,
      words,
      markdown,
    } as const;
    return {
      broadcast: await insertBroadcast(tx, broadcast),
      summary: `Nothing is sent yet. Send gives these words to ${plural(accountIds.length, "account")}.`,
      recipients,
      warnings: [
        ...(accountIds.length > 1 ? namesInWords(words, [...accounts.values()]) : []),
        ...(await unreachableAccounts(tx, leftOut)),
      ],
      label: "Send",
    };
  }
}
