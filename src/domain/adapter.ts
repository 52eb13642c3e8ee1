import type { ChannelChange } from "./channel-change.ts";
import type { Attachment, IncomingMessage, Place, StoredFile } from "./message.ts";
import { type Address, type Person, splitAddress } from "./people.ts";
import type { Reply } from "./reply.ts";
import type { DeskQueries, Surfaces } from "./surfaces.ts";
import type { Entry } from "./web.ts";

/** The platform whose "users" are email addresses. It only sends. */
export const MAIL = "mail";

/** The platform whose "channels" are outgoing webhooks. */
export const WEBHOOK = "webhook";

/** The platform of whoever runs a command. */
export const TERMINAL = "terminal";

export interface Profile {
  name: string;
  /** `member` is a full member of the operator's own workspace; `unknown` gives no rights at all. */
  standing: "member" | "outsider" | "unknown";
  /** The outside organisation that the person belongs to, if any. */
  organisation: string | null;
  isBot: boolean;
  /** Only an address that the platform has checked to be theirs. */
  email?: string;
  /** Set by an adapter that has itself established who this is. */
  vouched?: Pick<Person, "role" | "customerId">;
}

export interface Readers {
  /** The platform's ids of the channel's members. */
  members: string[];
  /** The channel is shared, or about to be, with an outside organisation. */
  shared: boolean;
  name?: string | undefined;
  /** The members' profiles by id, from a platform that has a cheaper way than asking for each. */
  profiles?(): Promise<Map<string, Profile>>;
}

export type Destination =
  { platform: string; channel: string; thread: string | null } | { platform: string; user: string };

export type SendResult =
  | { outcome: "sent"; postId: string }
  /** Certainly not posted, and worth another try. `afterMs` is set by a rate limit. */
  | { outcome: "retry"; reason: string; afterMs?: number }
  | { outcome: "refused"; reason: string }
  /** It may have been posted: look before posting again. */
  | { outcome: "unknown"; reason: string };

export type SendFailure = Exclude<SendResult, { outcome: "sent" }>;

export interface SendAttempt {
  /** The same in every attempt at a post. It is what `findSent` looks for. */
  marker: string;
  /** An earlier attempt may have got through. */
  isRepeat: boolean;
}

export interface FileAttempt extends SendAttempt {
  /** Its sender will be told that it was delivered, so an excerpt will not do. */
  mustBeWhole?: boolean;
}

/** A message that was shown while its turn still ran, as it is stored until the outbox has turned it into the reply. */
export interface Stream {
  /** Null when the platform's answer to its start was lost, so that it may or may not be there. */
  id: string | null;
  /** Its own, and never that of the reply. */
  marker: string;
  /** In ISO 8601. */
  startedAt: string;
  /** Markdown. The platform shows this, or a start of it. Empty after an erasure. */
  text: string;
}

export interface StartedStream {
  outcome: "sent";
  postId: string;
  /** Shows `text`, which begins with all that was shown before. After it rejects, it is not called again. */
  extend(text: string): Promise<void>;
}

/** How a platform shows a message that is still being written. Each call makes one attempt. */
export interface Streaming {
  /** The answer's `words` as they come, or one line that is a sign of `progress`, or nothing. */
  showsIn(place: Place): "words" | "progress" | null;
  start(place: Place, text: string, marker: string): Promise<StartedStream | SendFailure>;
  /**
   * Takes the place of `send`, in any process and at any later time: afterwards `page` stands there once, and the
   * stream's own words do not. `page` need not begin with them. Doing so twice does no harm.
   */
  finish(to: Destination, stream: Stream, page: Reply, attempt: SendAttempt): Promise<SendResult>;
}

export interface Finding {
  what: string;
  /** With its remedy; null when all is well. */
  problem: string | null;
  /** Something optional is off, which fails nothing. */
  warning?: string;
}

/** A look-up failed for now. A platform's definite "no" is an ordinary result instead. */
export class PlatformUnavailable extends Error {}

/** A look-up was over the platform's rate limit. */
export class RateLimited extends PlatformUnavailable {
  readonly afterMs: number;

  constructor(message: string, afterMs: number) {
    super(message);
    this.afterMs = afterMs;
  }
}

/** What the desk and the outbox need from a chat platform. */
export interface Adapter {
  readonly platform: string;
  profile(user: string): Promise<Profile>;
  /** Null when the platform will not say. A preliminary look is repeated before anything is sent, and may reuse all but the members. */
  readers(channel: string, options?: { isPreliminary: boolean }): Promise<Readers | null>;
  /** Null when `id` does not name a group. */
  groupMembers(id: string): Promise<string[] | null>;
  /** A link that takes staff to the place, where there is one. */
  linkTo(place: Place): string | null;
  /** Splits a reply into posts that the platform accepts. The same reply always splits the same way. */
  paginate(reply: Reply): Reply[];
  /** Makes one attempt. */
  send(to: Destination, page: Reply, attempt: SendAttempt): Promise<SendResult>;
  /** The id of an earlier post with this marker; null when there is none, or no way to look. */
  findSent(to: Destination, marker: string, since: Date): Promise<string | null>;
  /** Rewrites an earlier post. Doing so twice does no harm. */
  update?(to: Destination, postId: string, page: Reply): Promise<SendResult>;
  sendFile?(to: Destination, file: StoredFile, attempt: FileAttempt): Promise<SendResult>;
  /** `sendFile` takes any file, and shows all of it. */
  readonly uploadsWholeFiles?: boolean;
  /** Rejects with the reason when the file cannot be had. */
  download?(attachment: Attachment): Promise<StoredFile>;
  /** Marks the message with this inbox key as seen. */
  react?(messageKey: string): Promise<void>;
  /** The channels that the bot is in. */
  channels?(): Promise<{ id: string; name: string }[]>;
  /** Marks the message with this inbox key as being worked on, until what this returns is called. */
  showBusy?(messageKey: string, place: Place): Promise<() => Promise<void>>;
  /** Why the platform refuses the bot's token, with the remedy, or null. It rejects when the platform cannot be asked. */
  tokenProblem?(): Promise<string | null>;
  /** Tries its credentials, and posts nothing. */
  diagnose?(): Promise<Finding[]>;
  /** Why the bot cannot work in this channel, with the remedy, or null. */
  channelProblem?(channel: string): Promise<string | null>;
  /** What a reader of this channel can do so that the bot can list its readers, or null. It makes no call to the platform. */
  readersRemedy?(channel: string): Promise<string | null>;
  /** Shows for a few seconds that an answer is coming. */
  showTyping?(place: Place): Promise<void>;
  readonly streaming?: Streaming;
  readonly surfaces?: Surfaces;
}

/** What an adapter must remember between processes, such as where a conversation's replies go. */
export interface AdapterStore {
  get<Value>(key: string): Promise<Value | null>;
  /** Sets these fields, and keeps the others. Retention deletes a value by its `postedAt` or `expiresAt`, if it has one. */
  merge(key: string, fields: object): Promise<void>;
  /** Every value whose key starts with `prefix`, by the rest of its key. */
  list<Value>(prefix: string): Promise<[string, Value][]>;
}

/** Where an adapter puts what arrives. It acknowledges only after the call has resolved. */
export interface Intake {
  /** With `atOnce`, it waits for no rest of a burst and no flood limit. */
  accept(message: IncomingMessage, options?: { atOnce: boolean }): Promise<unknown>;
  /** Corrects a message that the bot has not started on. */
  edit(key: string, text: string, markdown?: string): Promise<void>;
  /** Withdraws a message that the bot has not started on. */
  retract(key: string): Promise<void>;
  /** The bot has been added to this channel. */
  joined(channel: Address): Promise<void>;
  /** Hearing of one change twice does no harm. */
  channelChanged(channel: Address, change: ChannelChange): Promise<void>;
}

export interface MessageOutcome {
  /** Pending until its reply can be read too. */
  status: "pending" | "answered" | "silent" | "failed";
  text: string;
  reply: Reply;
  /** What the desk has said in the conversation since. */
  notices: Reply[];
  at: Date;
}

/** What has been said, for an adapter whose clients fetch their replies. */
export interface Transcripts {
  outcomeOf(messageKey: string): Promise<MessageOutcome | null>;
  /** The latest of a conversation, by its key or id, oldest first. */
  entriesOf(conversation: string): Promise<Entry[]>;
}

export interface WebhookRequest {
  headers: Record<string, string | string[] | undefined>;
  body: Buffer;
}

export interface WebhookResponse {
  status: number;
  body?: string | object;
}

export type Webhook = (request: WebhookRequest) => Promise<WebhookResponse>;

/** The receiving half of a platform. */
export interface Listener {
  /** POST handlers by path. */
  readonly webhooks: Record<string, Webhook>;
  start(): Promise<void>;
  stop(): Promise<void>;
  /** Why messages cannot arrive right now, or null. */
  problem(): string | null;
}

export interface Platform {
  adapter: Adapter;
  listen(intake: Intake & DeskQueries): Listener;
}

export type Adapters = ReadonlyMap<string, Adapter>;

export function directTo(person: Address): Destination {
  const { platform, id } = splitAddress(person);
  return { platform, user: id };
}

export function inPlace({ platform, channel, thread }: Place): Destination {
  return { platform, channel, thread };
}

export interface ManifestOptions {
  name: string;
  description: string;
  version: string;
  /** Where the platform can reach this service, without a final slash. */
  publicUrl: string | undefined;
}

/** What a platform's admin uploads: text to paste, or a file. */
export type Manifest = { content: string } | { content: Uint8Array; fileName: string };
