import { ticketOfCard } from "../../desk/cards/store.ts";
import { readCommand } from "../../desk/commands/read.ts";
import { capitalised } from "../../domain/capitalised.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { openIncidents } from "../store.ts";
import { ANNOUNCE_HELP, INCIDENT_HELP, LINK_HELP, usageFor } from "./advice.ts";
import { guessIncidentWish } from "./own-words.ts";
import type { IncidentCommand } from "./read.ts";

/** For staff's words that are no command. It gives one that only shows something, or else advice. */
export async function guessCommand(
  sql: Sql,
  { content: { text }, place }: TurnMessage,
): Promise<IncidentCommand | string | null> {
  if (readCommand(text)) return null;
  const guess = guessIncidentWish(text);
  if (!guess) return usageFor(text);
  const { meaning, words } = guess;
  if (meaning === "help") return INCIDENT_HELP;
  if (meaning === "announce") return ANNOUNCE_HELP;

  const [first, ...others] = await openIncidents(sql);
  const isNamed = /incident/i.test(text);
  if (!first && !isNamed) return null;
  if (meaning === "link") return LINK_HELP;
  // Under one ticket's card, "tell everyone" and "update:" are about that ticket.
  if (!isNamed && (await ticketOfCard(sql, place)) !== null) return null;
  const typed = /incident #?(\d{1,9})\b/i.exec(text)?.[1];
  const onlyOpen = first && others.length === 0 ? first.id : null;
  const incidentId = typed ? Number(typed) : onlyOpen;
  if (meaning === "status") return { name: "incident_show", incidentId };
  if (meaning === "resolve") return { name: "incident_resolve", incidentId, words: "", markdown: null };
  return words
    ? { name: "incident_update", incidentId, words: capitalised(words), markdown: null }
    : INCIDENT_HELP;
}
