/** By first word, the right form of each command on a ticket. */
const USAGE: Record<string, string> = {
  reply: "“reply 41: your words”, with the colon",
  claim: "“claim 41”",
  unclaim: "“hand back 41”",
  "hand back": "“hand back 41”",
  assign: "“assign 41 to me”. A colleague can take it in the same way",
  resolve: "“resolve 41”, for one ticket at a time",
  close: "“resolve 41”, for one ticket at a time",
  reopen: "“reopen 41”",
  waiting: "“waiting 41 on us”, “on the customer” or “on someone else”",
  snooze: "“snooze 41 2d”, in minutes, hours, days or weeks",
};

const OPENING = new RegExp(
  String.raw`^(?:please )?(${Object.keys(USAGE).join("|")})\b( (?:to )?(?:ticket )?#?\d+\b)?`,
);

/** Words that begin as a command on a ticket does. */
export interface AttemptedCommand {
  verb: string;
  namesTicket: boolean;
  /** What to tell someone whose words are not quite that command. */
  advice: string;
}

export function attemptedCommand(text: string): AttemptedCommand | null {
  const [, verb, number] = OPENING.exec(text.trim().toLowerCase()) ?? [];
  if (!verb) return null;
  const advice = `I couldn't read that as a command, so I've sent and changed nothing. Write ${USAGE[verb]}.`;
  return { verb, namesTicket: number !== undefined, advice };
}
