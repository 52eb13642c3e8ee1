/** By first word, the right form of each command on a ticket. */
const USAGE: Record<string, string> = {
  reply: "“reply {ticket}: your words”, with the colon",
  claim: "“claim {ticket}”",
  "hand back": "“hand back {ticket}”",
  assign: "“assign {ticket} to me”. A colleague can take it in the same way",
  resolve: "“resolve {ticket}”, for one ticket at a time",
  reopen: "“reopen {ticket}”",
  waiting: "“waiting {ticket} on us”, “on the customer” or “on someone else”",
  snooze: "“snooze {ticket} 2d”, in minutes, hours, days or weeks",
};

/** Words that people type for a command's first. */
const SPELLINGS: Record<string, string> = {
  "replay:": "reply",
  close: "resolve",
  unclaim: "hand back",
  handback: "hand back",
  unsnooze: "waiting",
};

const FIRST_WORDS = [...Object.keys(USAGE), ...Object.keys(SPELLINGS)].join("|");
/** As in a reply, "to this" or "to that" makes it talk. */
const OPENING = new RegExp(
  String.raw`^(?:please )?(${FIRST_WORDS})(?![a-z])(?! to (?:this|that)\b)(?: (?:to )?(?:ticket )?#?(\d{1,10})\b)?`,
);

/** Words that begin as a command on a ticket does. */
export interface AttemptedCommand {
  verb: string;
  ticketId: number | null;
}

export function attemptedCommand(text: string): AttemptedCommand | null {
  const [, word, number] = OPENING.exec(text.trim().toLowerCase()) ?? [];
  return word ? { verb: SPELLINGS[word] ?? word, ticketId: number ? Number(number) : null } : null;
}

/** What to tell someone whose words are not quite that command. */
export function usageOf(verb: string, ticketId: number): string {
  const form = USAGE[verb]?.replace("{ticket}", String(ticketId));
  return `I couldn't read that as a command, so I've sent and changed nothing. Write ${form}.`;
}
