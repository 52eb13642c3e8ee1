import { argumentsInWords, nameInWords } from "./argument-words.ts";
import { isStaff, type Person } from "./people.ts";
import { type Reply, say } from "./reply.ts";
import { type Confirmation, PLUGIN_SEPARATOR, pluginOf, pluginToolInWords } from "./tools.ts";
import { describeArguments, type Template, type Wording } from "./wording.ts";

function templateFor({ tool, args }: Confirmation): Template {
  if (tool === "create_ticket") return "confirm_ticket";
  if (tool === "add_contact") return "confirm_contact";
  if (tool === "escalate_ticket") return "confirm_escalation";
  return args.internal === false ? "confirm_comment" : "confirm_note";
}

/** A customer can change only these, and only on their own account. */
const OWN_FIELDS = ["name", "email", "phone"] as const;

function describeOwnChange({ args }: Confirmation, wording: Wording): string {
  const [first = "", ...others] = OWN_FIELDS.filter((field) => field in args).map((field) =>
    wording("own_change", { field: wording(`field_${field}`), value: String(args[field]) }),
  );
  return others.reduce((all, second) => wording("two_changes", { first: all, second }), first);
}

/** What a plug-in's tool does, by its name: "cancel order". */
function actionOf(tool: string): string {
  return nameInWords(tool.slice(tool.indexOf(PLUGIN_SEPARATOR) + PLUGIN_SEPARATOR.length));
}

// The sentences for a plug-in's call that the policy gives no words.

/** For an asker who must see what the plug-in would be told. */
export function toAnotherSystem(tool: string, wording: Wording): string {
  return wording("confirm_plugin", { tool: pluginToolInWords(tool) });
}

/** For `confirm: true`. */
export function toGoAhead(tool: string, wording: Wording): string {
  return wording("confirm_action", { action: actionOf(tool) });
}

/** For a lead, when the asker has not been asked. */
export function toRun(tool: string): string {
  return `Run “${actionOf(tool)}” in ${pluginOf(tool)}.`;
}

/** Whether this text opens with one of them, and so names no item. */
export function isBareQuestion(text: string, tool: string, wording: Wording): boolean {
  return [toAnotherSystem, toGoAhead].some((sentence) => text.startsWith(sentence(tool, wording)));
}

/** Asks about a change, and shows all of the arguments that a go-ahead will run. */
export function questionAbout(change: Confirmation, wording: Wording, asker: Person): Reply {
  const { tool, args, words } = change;
  if (words) return [say(words)];
  if (tool.includes(PLUGIN_SEPARATOR))
    return [say([toAnotherSystem(tool, wording), ...argumentsInWords(args, wording)].join("\n"))];
  if (tool === "update_customer" && !isStaff(asker))
    return [say(wording("confirm_change", { change: describeOwnChange(change, wording) }))];
  if (tool === "merge_ticket")
    return [
      say(wording("confirm_merge", { ticket: String(args.ticket_id), into: String(args.into_ticket_id) })),
    ];
  if (tool.startsWith("update_"))
    return [say(wording("confirm_change", { change: describeArguments(args) }))];

  const { ticket_id, internal: _, text, issue, reason, ...others } = args;
  return [
    say(wording(templateFor(change), { ticket: String(ticket_id) })),
    ...[text, issue, reason].flatMap((words) => (words === undefined ? [] : [say(`“${words}”`)])),
    ...Object.entries(others).map(([name, value]) => say(`${name.replace("_", " ")}: ${value}`)),
  ];
}
