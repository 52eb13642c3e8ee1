import type { Adapters } from "../../domain/adapter.ts";
import { channelOf, type IncomingMessage, type SendingApp } from "../../domain/message.ts";
import { type Address, splitAddress } from "../../domain/people.ts";
import type { Log } from "../../infra/log.ts";
import { type Database, lockKey, type Transaction } from "../../infra/postgres/database.ts";
import { HOUR_MS, MINUTE_MS, SECOND_MS, within } from "../../infra/time.ts";
import { conversationAt, ensureConversation } from "../../messaging/conversations.ts";
import type { Admission } from "../../messaging/inbox/admission.ts";
import { countSentByApp, hasWrittenIn, wasLeftUnread } from "../../messaging/inbox/senders.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import type { Roster } from "../../people/roster.ts";
import { placeState } from "../channels.ts";
import { tellStaff } from "../tell-staff.ts";

/** Inside the time that a platform allows for an acknowledgement. */
const LOOK_UP_LIMIT_MS = 2 * SECOND_MS;
/** More messages than this from one app, or through one, are taken for two programs that answer each other. */
const MOST_IN_A_STRETCH = 20;
const STRETCH_MINUTES = 10;
const STRETCH_MS = STRETCH_MINUTES * MINUTE_MS;

export interface AppAdmissionOptions {
  db: Database;
  adapters: Adapters;
  outbox: Outbox;
  roster: Roster;
  log: Log;
  /** Those whose messages open a ticket. */
  workflows: Address[];
  admitPerson(message: IncomingMessage): Promise<Admission>;
}

/** Decides on what an app has posted: a person's message, a listed workflow's form, or another bot's talk. */
export class AppAdmission {
  private readonly options: AppAdmissionOptions;

  constructor(options: AppAdmissionOptions) {
    this.options = options;
  }

  /** Null for what is not worth a record. */
  async admit(message: IncomingMessage, app: SendingApp): Promise<Admission | null> {
    const { admitPerson, workflows } = this.options;
    if (await this.isFromPerson(message, app))
      return (await this.stopLoop(message, app)) ?? admitPerson(message);
    if (app.ids.some((id) => workflows.includes(id))) return this.admitForm(message, app);
    if (message.addressee !== "bot") return null;
    const text = `The app or workflow “${app.name}” wrote to me in ${channelOf(message.place)}, and I ignore those. To have each of its messages open a ticket, list ${app.ids[0]} under \`workflows\` in the policy file.`;
    return this.refuse(message, "from an app that is not listed", text, 24 * HOUR_MS);
  }

  /** A bot's own posts name a user too. It rejects when the platform will not say, which then delivers the message again. */
  private async isFromPerson({ sender }: IncomingMessage, { ids }: SendingApp): Promise<boolean> {
    const { platform, id } = splitAddress(sender);
    const adapter = this.options.adapters.get(platform);
    if (!adapter || ids.includes(sender)) return false;
    const { isBot, standing } = await within(LOOK_UP_LIMIT_MS, adapter.profile(id));
    return !isBot && standing !== "unknown";
  }

  private async admitForm(message: IncomingMessage, app: SendingApp): Promise<Admission | null> {
    const { db } = this.options;
    const { place, sender, addressee, startsThread } = message;
    // What it adds to a thread is its own next step, or its answer to us.
    if (!startsThread && addressee !== "bot") return null;
    const earlier = place.thread === null ? null : await conversationAt(db, place);
    if (earlier && (await hasWrittenIn(db, sender, earlier.id))) return null;
    if ((await placeState(db, place)).mode === "off") return { silentBecause: "the channel is off" };
    return (
      (await this.stopLoop(message, app)) ?? {
        conversationId: await ensureConversation(db, place, sender),
        place,
        addressee: "bot",
        isLeadIn: false,
        isQuick: true,
        isForm: true,
      }
    );
  }

  private async stopLoop(message: IncomingMessage, app: SendingApp): Promise<Admission | null> {
    const { sender, key, place } = message;
    if ((await countSentByApp(this.options.db, sender, key, STRETCH_MS)) < MOST_IN_A_STRETCH) return null;
    const text = `${sender} has sent me over ${MOST_IN_A_STRETCH} messages through “${app.name}” in ${STRETCH_MINUTES} minutes. That looks like a loop, so I'm leaving further ones unread for now. Check ${channelOf(place)} for any that need a person.`;
    return this.refuse(message, "a loop between programs", text, STRETCH_MS);
  }

  /** Staff are told once in `quietMs`. */
  private refuse(
    { sender }: IncomingMessage,
    silentBecause: string,
    text: string,
    quietMs: number,
  ): Admission {
    const first = async (tx: Transaction): Promise<void> => {
      await lockKey(tx, `unread of ${sender}`);
      if (await wasLeftUnread(tx, sender, silentBecause, quietMs)) return;
      this.options.log.warn({ sender, reason: silentBecause }, "An app's message was left unread");
      await tellStaff(tx, this.options, text);
    };
    return { silentBecause, first };
  }
}
