import type { Adapters } from "../../domain/adapter.ts";
import { senderOfForm } from "../../domain/forms.ts";
import { channelOf, type IncomingMessage, type SendingApp } from "../../domain/message.ts";
import { type Address, splitAddress } from "../../domain/people.ts";
import type { Log } from "../../infra/log.ts";
import type { Database } from "../../infra/postgres/database.ts";
import { DAY_MS, SECOND_MS, within } from "../../infra/time.ts";
import { conversationAt, ensureConversation } from "../../messaging/conversations.ts";
import { type Admission, LOOK_UP_LIMIT_MS } from "../../messaging/inbox/admission.ts";
import { hasWrittenIn } from "../../messaging/inbox/senders.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import type { Roster } from "../../people/roster.ts";
import { placeState } from "../channels.ts";
import { isInFlood, tellOfSilence } from "./silence.ts";

/** A form needs a card even in a flood. This slows a workflow that our cards set off. */
const FLOODED_FORM_WAITS_MS = 30 * SECOND_MS;
const NOT_LISTED = "from an app that is not listed";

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
    if (await this.isFromPerson(message, app)) return this.admitViaApp(message, app);
    if (app.ids.some((id) => this.options.workflows.includes(id))) return this.admitForm(message, app);
    return message.addressee === "bot" ? this.refuse(message, app) : null;
  }

  /** A bot's own posts name a user too. It rejects when the platform will not say, which then delivers the message again. */
  private async isFromPerson({ sender }: IncomingMessage, { ids }: SendingApp): Promise<boolean> {
    const { platform, id } = splitAddress(sender);
    const adapter = this.options.adapters.get(platform);
    if (!adapter || ids.includes(sender)) return false;
    const { isBot, standing } = await within(LOOK_UP_LIMIT_MS, adapter.profile(id));
    return !isBot && standing !== "unknown";
  }

  private async admitViaApp(message: IncomingMessage, app: SendingApp): Promise<Admission> {
    const { db, admitPerson } = this.options;
    const { sender, place, content } = message;
    const admission = await admitPerson(message);
    const getsNoAnswer = "silentBecause" in admission || admission.isOverheard || admission.settled;
    if (getsNoAnswer || !(await isInFlood(db, message))) return admission;
    if ((await placeState(db, place)).mode === "off") return admission;
    const storedAs = { sender, content: { ...content, app: { ...app, isFlood: true } } };
    return { ...admission, isLeadIn: false, isQuick: false, storedAs };
  }

  private async admitForm(message: IncomingMessage, app: SendingApp): Promise<Admission | null> {
    const { db } = this.options;
    const { place, content, addressee, startsThread } = message;
    // What it adds to a thread is its own next step, or its answer to us.
    if (!startsThread && addressee !== "bot") return null;
    const sender = senderOfForm(message);
    const earlier = await conversationAt(db, place);
    if (earlier && (await hasWrittenIn(db, sender, earlier.id))) return null;
    if ((await placeState(db, place)).mode === "off") return { silentBecause: "the channel is off" };
    const isFlood = await isInFlood(db, message);
    return {
      conversationId: await ensureConversation(db, place, sender),
      place,
      addressee: "bot",
      isLeadIn: false,
      isQuick: !isFlood,
      waitMs: isFlood ? FLOODED_FORM_WAITS_MS : 0,
      storedAs: { sender, content: { ...content, app: { ...app, isForm: true, isFlood } } },
    };
  }

  /** Staff are told once a day. */
  private refuse({ sender, place }: IncomingMessage, { name, ids }: SendingApp): Admission {
    const text = `The app or workflow “${name}” wrote to me in ${channelOf(place)}, and I ignore those. To have each of its messages open a ticket, list ${ids[0]} under \`workflows\` in the policy file.`;
    return {
      silentBecause: NOT_LISTED,
      first: (tx) => tellOfSilence(tx, this.options, { sender, reason: NOT_LISTED, text, quietMs: DAY_MS }),
    };
  }
}
