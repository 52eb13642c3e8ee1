import { isStaff, type Person } from "./people.ts";
import { type Reply, say } from "./reply.ts";
import { type Confirmation, PLUGIN_SEPARATOR, pluginToolInWords } from "./tools.ts";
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

/** Asks about a change, and shows all of the arguments that a go-ahead will run. */
export function questionAbout(change: Confirmation, wording: Wording, asker: Person): Reply {
  const { tool, args, words } = change;
  if (words) return [say(words)];
  if (tool.includes(PLUGIN_SEPARATOR))
    return [
      say(wording("confirm_plugin", { tool: pluginToolInWords(tool) })),
      say(JSON.stringify(args, null, 2)),
    ];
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
