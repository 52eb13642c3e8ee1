import type { HandlingCommands } from "./handling.ts";
import type { ReplyCommands } from "./replies.ts";
import type { RequestCommands } from "./requests.ts";

/** Every change to a ticket is one of these, given a transaction, an actor and its input. */
export interface TicketCommands {
  requests: RequestCommands;
  handling: HandlingCommands;
  replies: ReplyCommands;
}
