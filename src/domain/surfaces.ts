import type { Content, Mark, MarkedMessage, Place, Press } from "./message.ts";
import { MAX_MESSAGE_LENGTH } from "./message.ts";
import type { Address } from "./people.ts";
import type { Button } from "./reply.ts";
import { maskSecrets } from "./secrets.ts";
import { cleanText, truncate } from "./text.ts";

// What a chat platform may offer beside messages: a home page for each person, forms, and marks on a message.

export interface HomeButton extends Button {
  /** A question that must be answered before the press counts. */
  confirm?: string;
}

/** Every string is shown exactly as it is. */
export interface HomeItem {
  title: string;
  url: string | null;
  /** Beside the title. */
  facts: string;
  words: string;
  buttons: HomeButton[];
}

export interface HomeSection {
  title: string | null;
  items: HomeItem[];
  /** After the items: that there are none, or more. */
  note: string | null;
}

/** A page that only one person sees. */
export interface Home {
  /** What came of their last press. */
  notice: string | null;
  sections: HomeSection[];
  refreshLabel: string;
}

export interface FoundMessage {
  /** The bot itself wrote it. */
  isOwn: boolean;
  /** Where an answer to it goes. Null when the bot cannot post there. */
  place: Place | null;
  /** As `storableContent` gives it. */
  content: Content;
}

/** A marked message's words reach the database by another way than a message's own, and are masked all the same. */
export function storableContent({ text, files, mentions }: Content): Content {
  const masked = truncate(maskSecrets(cleanText(text).trim()), MAX_MESSAGE_LENGTH);
  return { text: masked, ...(files && { files }), ...(mentions && { mentions }) };
}

/** An adapter's part. Its look-ups reject with `PlatformUnavailable` when they are worth another try. */
export interface Surfaces {
  /** `chat` is the person's direct chat with the bot, where a press on the page is answered. */
  showHome(person: Address, chat: Place, home: Home): Promise<void>;
  /** Null when the marked message is gone, or may not be read. */
  findMessage(mark: Mark): Promise<FoundMessage | null>;
  /** Null when the bot may not write to this person. */
  directChat(person: Address): Promise<Place | null>;
}

/** The desk's part. None of these stores or changes anything. */
export interface DeskQueries {
  /** Never rejects. */
  openHome(person: Address, chat: Place): Promise<void>;
  /** The whole text that a button's form starts with, of which the button may hold only the beginning. */
  formText(person: Address, press: Press, onButton: string): Promise<string>;
  /** Whether it is an open ticket's card, or the message that raised one. */
  standsForOpenTicket(message: MarkedMessage): Promise<boolean>;
}
