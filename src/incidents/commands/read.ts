import { firstGroups, type Groups } from "../../desk/commands/patterns.ts";
import { onlyAsks, withoutManners, withoutOpening } from "../../desk/commands/read.ts";
import { markdownAfter } from "../../domain/formatting.ts";
import type { Content } from "../../domain/message.ts";
import { ownWords, wordsToSend } from "../../domain/quotes.ts";
import type { Words } from "../broadcasts/store.ts";

// The ways to write the commands about incidents and announcements.

/** With no `incidentId` it means the one that is open, and with no `ticketIds` the ticket of the card that it is under. */
export type IncidentCommand =
  | { name: "incidents" }
  | { name: "incident_show"; incidentId: number | null }
  | { name: "incident_open"; title: string }
  | { name: "incident_rename"; incidentId: number | null; title: string }
  | { name: "incident_link" | "incident_unlink"; incidentId: number | null; ticketIds: number[] }
  | ({ name: "incident_update" | "incident_resolve"; incidentId: number | null } & Words)
  | ({ name: "announce"; audience: string } & Words);

export const ID = String.raw`(?: #?(?<id>\d{1,9}))?`;
const INCIDENT = `(?:the |this )?incident${ID}`;
const TICKETS = String.raw`(?:tickets? )?(?<tickets>#?\d{1,9}(?:(?:,? and |, ?| )(?:ticket )?#?\d{1,9})*)`;
const SOME_TICKETS = `(?: ${TICKETS}| (?:it|this|that)(?: one| ticket)?)?`;
const WORDS = " ?:(?<words>.*)";
export const OPEN = "(?:open|start|create|declare|raise|new)";
export const RESOLVE = "(?:resolved?|closed?|end)";
const SHOW = "(?:(?:show|list)(?: me)? |(?:are there |do we have )?any |what(?:'s| is) the )?";
const BEFORE_TITLE = "(?: ?:| (?:for|about|called|titled|named)(?= )| [-–—](?= ))";
const TITLE = " ?(?<title>.+)";
/** As in "open an incident for this". */
const NO_TITLE = `|${TICKETS}|(?:it|this|that|these|them)(?: one| tickets?)?`;

function idIn({ id }: Groups): number | null {
  return id ? Number(id) : null;
}

function titleIn({ title = "" }: Groups): string {
  return ownWords(title).replace(/^["“](.*)["”]$/s, "$1");
}

function wordsIn({ words = "" }: Groups, { markdown }: Content): Words {
  const formatted = markdown && words ? markdownAfter(/^[^:]*:/, markdown) : null;
  return { words: formatted?.text ?? wordsToSend(words), markdown: formatted?.markdown ?? null };
}

/** These keep their closing words and their lines. */
function readWithWords(content: Content): IncidentCommand | null {
  const text = withoutOpening(content.text);
  const update = firstGroups(
    text,
    `incident update${ID}${WORDS}`,
    `incident${ID} update${WORDS}`,
    `(?:update|(?:send|post)(?: out)? (?:an |this )?update (?:to|on|for)) ${INCIDENT}${WORDS}`,
  );
  if (update) return { name: "incident_update", incidentId: idIn(update), ...wordsIn(update, content) };
  const resolve = firstGroups(
    text,
    `incident ${RESOLVE}${ID}${WORDS}`,
    `incident${ID}(?: is)? ${RESOLVE}${WORDS}`,
    `${RESOLVE} ${INCIDENT}${WORDS}`,
  );
  if (resolve) return { name: "incident_resolve", incidentId: idIn(resolve), ...wordsIn(resolve, content) };
  const announce = firstGroups(
    text,
    `(?:announce (?:to |for )?|(?:broadcast|(?:(?:send|make|post) (?:an )?)?announcement) (?:to|for) )(?<audience>[^:\\n]{1,300}?)${WORDS}`,
  );
  if (announce) return { name: "announce", audience: announce.audience ?? "", ...wordsIn(announce, content) };
  return null;
}

function readLinking(line: string, verbs: string, preposition: string): Groups | null {
  return firstGroups(
    line,
    `incident ${verbs}${SOME_TICKETS} ${preposition}(?: incident)?${ID}`,
    `incident ${verbs}${ID}:?${SOME_TICKETS}`,
    `incident${ID} ${verbs}:?${SOME_TICKETS}`,
    `${verbs}${SOME_TICKETS} ${preposition} (?:${INCIDENT}|(?:the |this )?outage)`,
  );
}

export function readIncidentCommand(content: Content): IncidentCommand | null {
  if (!/incident|outage|announce|broadcast/i.test(content.text)) return null;
  const withWords = readWithWords(content);
  if (withWords) return withWords;

  const line = withoutManners(content.text);
  if (
    firstGroups(
      line,
      `${SHOW}(?:the |all )?(?:open |current |active |ongoing )?(?:incidents|announcements)(?: open)?`,
      "incident list",
    )
  )
    return { name: "incidents" };
  const show = firstGroups(
    line,
    `${SHOW}(?:status of )?incident(?: status| show)?${ID}(?: status)?`,
    String.raw`open incident #?(?<id>\d{1,9})`,
  );
  if (show) return { name: "incident_show", incidentId: idIn(show) };
  return onlyAsks(content.text) ? null : readChange(line);
}

function readChange(line: string): IncidentCommand | null {
  const resolve = firstGroups(
    line,
    `incident ${RESOLVE}${ID}`,
    `(?:mark )?${INCIDENT}(?: is| as)? (?:${RESOLVE}|over|fixed)`,
    `${RESOLVE} ${INCIDENT}`,
  );
  if (resolve) return { name: "incident_resolve", incidentId: idIn(resolve), words: "", markdown: null };
  const link = readLinking(line, "(?:link|add|attach|put|move)", "(?:to|with|on|in|into|under)");
  const linking = link ?? readLinking(line, "(?:unlink|remove|detach|take|drop)", "(?:from|off|out of)");
  if (linking) {
    const ticketIds = (linking.tickets?.match(/\d+/g) ?? []).map(Number);
    return { name: link ? "incident_link" : "incident_unlink", incidentId: idIn(linking), ticketIds };
  }
  const rename = firstGroups(
    line,
    `incident (?:rename|title)${ID}(?: ?:| to)? (?<title>.+)`,
    `rename ${INCIDENT}(?: ?:| to)? (?<title>.+)`,
  );
  if (rename) return { name: "incident_rename", incidentId: idIn(rename), title: titleIn(rename) };
  const open = firstGroups(
    line,
    `incident ${OPEN}\\b${BEFORE_TITLE}?${TITLE}`,
    `${OPEN} (?:an? )?(?:new )?incident${BEFORE_TITLE}${TITLE}`,
  );
  const title = open ? titleIn(open) : "";
  return firstGroups(title, NO_TITLE) ? null : { name: "incident_open", title };
}
