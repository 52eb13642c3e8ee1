import type { Exchange } from "../../adapters/terminal/chat.ts";
import { type Button, buttonsIn, replyAsText } from "../domain/reply.ts";
import type { Call } from "../tools/procedure-calls.ts";
import type { Calls } from "./backstage.ts";
import type { ConversationCase } from "./cases.ts";
import { matches } from "./stub-files.ts";

type Expectation = ConversationCase["conversation"][number]["expect"];

export function isLabelled({ label }: Button, wanted: string): boolean {
  return label.toLowerCase() === wanted.toLowerCase();
}

export function listButtons(buttons: Button[]): string {
  return `buttons: ${[...new Set(buttons.map(({ label }) => `“${label}”`))].join(", ") || "none"}`;
}

export function faultsInReply(
  { reply, intents, acts = [], sources, tickets, escalation }: Exchange,
  expected: Expectation,
): string[] {
  const said = replyAsText(reply).toLowerCase();
  return [
    ...(expected.intents ?? [])
      .filter((intent) => !intents.includes(intent))
      .map((intent) => `not taken for ${intent}`),
    ...(expected.acts ?? []).filter((act) => !acts.includes(act)).map((act) => `not read as ${act}`),
    ...(expected.includes ?? [])
      .filter((words) => !said.includes(words.toLowerCase()))
      .map((words) => `does not say “${words}”`),
    ...(expected.excludes ?? [])
      .filter((words) => said.includes(words.toLowerCase()))
      .map((words) => `says “${words}”`),
    ...(expected.buttons ?? [])
      .filter((label) => !buttonsIn(reply).some((button) => isLabelled(button, label)))
      .map((label) => `has no button “${label}” (${listButtons(buttonsIn(reply))})`),
    ...(expected.sources ?? [])
      .filter((page) => !sources.some((source) => source.includes(page)))
      .map((page) => `does not cite ${page}`),
    ...(expected.tickets !== undefined && expected.tickets !== tickets.length
      ? [`opened ${tickets.length} tickets, not ${expected.tickets}`]
      : []),
    ...(expected.escalates !== undefined && expected.escalates !== (escalation !== null)
      ? [expected.escalates ? "does not escalate" : "escalates"]
      : []),
  ];
}

function inWords({ tool, args }: Call): string {
  return Object.keys(args).length > 0 ? `${tool} with ${JSON.stringify(args)}` : tool;
}

/** Each expected write accounts for one that was made, so a second of the same is a fault. */
export function faultsInWrites({ writes, unexpected }: Calls, expected: Expectation): string[] {
  const faults = [...new Set(unexpected.map((call) => `calls ${inWords(call)}, which no stub fits`))];
  if (!expected.writes) return faults;
  const others = [...writes];
  for (const wanted of expected.writes) {
    const at = others.findIndex((call) => matches(wanted, call));
    if (at === -1) faults.push(`does not write ${inWords({ tool: wanted.tool, args: wanted.with })}`);
    else others.splice(at, 1);
  }
  return [...faults, ...others.map((call) => `writes ${inWords(call)}`)];
}
