import type { Transaction } from "../infra/postgres/database.ts";
import type { Actor } from "./actor.ts";
import type { EngineeringCommands } from "./engineering.ts";
import type { HandlingCommands } from "./handling.ts";
import type { Merge } from "./merging.ts";
import type { ReplyCommands } from "./replies.ts";
import type { RequestCommands } from "./requests.ts";
import type { TicketState } from "./ticket.ts";

/** Every change to a ticket is one of these, given a transaction, an actor and its input. */
export interface TicketCommands {
  requests: RequestCommands;
  handling: HandlingCommands;
  replies: ReplyCommands;
  engineering: EngineeringCommands;
  merge(tx: Transaction, actor: Actor, input: Merge): Promise<TicketState>;
}
