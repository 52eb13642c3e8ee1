import type { FileLink } from "../../src/domain/files.ts";
import type { PageEntry, PagePart } from "./page-types.ts";

// What the server sends to the web chat's page.

export interface ChatEntry extends PageEntry {
  /** Of a visitor's message: the id that it was sent with. */
  sentAs?: string;
  /** Set for a reply from staff. With a name, the first part of its words only says who wrote them. */
  staff?: { name: string | null };
  files?: FileLink[];
  /** Its body only stands in for its files. */
  isOnlyFiles?: boolean;
}

/** As a site's token names one. */
export type NamedCustomer = { id: string } | { external_id: string };

/** Who has the conversation. */
export type Answerer = { is: "bot" } | { is: "team" } | { is: "person"; name: string };

/** What the conversation now consists of. */
export interface ChatState {
  ids: string[];
  /** The messages that have no outcome yet. */
  pending: string[];
  /** The posts that the visitor has not seen, on any device. */
  unseen: string[];
  /** The start of an answer that is no entry yet. */
  writing?: PagePart;
  answerer: Answerer;
  /** The replies on this guest's tickets go to their signed-in chat. */
  repliesNeedSignIn: boolean;
  botName: string;
  mayAttach: boolean;
}

/** An event of the chat's stream: each entry that the page lacks, and then the state. */
export type ChatEvent = { entry: ChatEntry } | ChatState;
