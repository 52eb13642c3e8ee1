import { ticketOfCard } from "../../desk/cards/store.ts";
import { onlyAsks, readCommand } from "../../desk/commands/read.ts";
import { capitalised } from "../../domain/capitalised.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { type Incident, openIncidents } from "../store.ts";
import { ANNOUNCE_HELP, INCIDENT_HELP, LINK_HELP, usageFor } from "./advice.ts";
import { guessIncidentWish, speaksOfIncident } from "./own-words.ts";
import type { IncidentCommand } from "./read.ts";

function incidentIn(text: string, [first, ...others]: Incident[]): number | null {
  const typed = /incident #?(\d{1,9})\b/i.exec(text)?.[1];
  if (typed) return Number(typed);
  return first && others.length === 0 ? first.id : null;
}

/** Read like any other message, words about an open incident would list every ticket, or open one. */
async function lastResort(sql: Sql, text: string): Promise<IncidentCommand | string | null> {
  const open = speaksOfIncident(text) ? await openIncidents(sql) : [];
  if (open.length === 0) return null;
  return onlyAsks(text) ? { name: "incident_show", incidentId: incidentIn(text, open) } : INCIDENT_HELP;
}

/** For staff's words that are no command. It gives one that only shows something, or else advice. */
export async function guessCommand(
  sql: Sql,
  { content: { text }, place }: TurnMessage,
): Promise<IncidentCommand | string | null> {
  if (readCommand(text)) return null;
  const guess = guessIncidentWish(text);
  if (!guess) return usageFor(text) ?? lastResort(sql, text);
  const { meaning, words } = guess;
  if (meaning === "help") return INCIDENT_HELP;
  if (meaning === "announce") return ANNOUNCE_HELP;

  const open = await openIncidents(sql);
  const isNamed = /incident/i.test(text);
  if (open.length === 0 && !isNamed) return null;
  if (meaning === "link") return LINK_HELP;
  // Under one ticket's card, "tell everyone" and "update:" are about that ticket.
  if (!isNamed && (await ticketOfCard(sql, place)) !== null) return null;
  const incidentId = incidentIn(text, open);
  if (meaning === "status") return { name: "incident_show", incidentId };
  if (meaning === "resolve") return { name: "incident_resolve", incidentId, words: "", markdown: null };
  return words
    ? { name: "incident_update", incidentId, words: capitalised(words), markdown: null }
    : INCIDENT_HELP;
}
